"""Writes and deletes the rows of one release."""

import hashlib
import zlib
from collections import Counter
from itertools import count
from typing import Any

import orjson
from django.db import connection, transaction
from django.utils import timezone

from explorer import models
from explorer.codes import IMPORT_INTERRUPTED
from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, Unusable
from schemas.index.fields import Field, index_kind
from schemas.index.query import depth
from schemas.loaders.batch import LoadedFile
from schemas.markers import value_terms
from schemas.model import Kind

_NUL = ("\0", "\ufffd")
_ID_BLOCK = 2**32
_ROWS_A_TRANSACTION = 20_000
_BYTES_A_TRANSACTION = 32 * limits.MIB
_IN_BULK = (models.Description, models.Field, models.Marker)


def id_range(release_id: int) -> tuple[int, int]:
    return release_id * _ID_BLOCK, (release_id + 1) * _ID_BLOCK - 1


def storable(value: Any) -> Any:
    """The value without NUL characters, which PostgreSQL cannot hold as text or JSON."""
    if isinstance(value, str):
        return value.replace(*_NUL)
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return [storable(item) for item in value] if isinstance(value, list | tuple) else value


class ReleaseWriter:
    """Fills a release that nobody can see yet, in short transactions that block no other writer."""

    def __init__(self, release: models.Release) -> None:
        self.release = release
        self.findings: list[Finding] = []
        self._ids = count(id_range(release.pk)[0])
        self._descriptions: dict[str, int] = {}
        self._rows: dict[type[models.IndexRow], list[tuple[Any, ...]]] = {t: [] for t in _IN_BULK}
        self._originals: list[models.Original] = []
        self._documents: list[models.Document] = []
        self._kinds: list[models.Kind] = []
        self._pending_bytes = 0

    def add(self, file: LoadedFile) -> None:
        content = zlib.compress(file.data, 1)
        self._originals.append(
            models.Original(release=self.release, name=file.name, content=content)
        )
        self._pending_bytes += len(file.data)
        document_ids: dict[int, int] = {}
        for kind in file.kinds:
            if id(kind.document) not in document_ids:
                document_ids[id(kind.document)] = self._add_document(kind)
            self._add_kind(kind, document_ids[id(kind.document)])
            if len(self._rows[models.Field]) > _ROWS_A_TRANSACTION:
                self.flush()
        if self._pending_bytes > _BYTES_A_TRANSACTION:
            self.flush()

    def _add_document(self, kind: Kind) -> int:
        content = orjson.dumps(kind.document)
        digest = hashlib.sha256(content).hexdigest()
        document = models.Document(next(self._ids), digest, zlib.compress(content, 1))
        self._documents.append(document)
        return document.id

    def _add_kind(self, kind: Kind, document_id: int) -> None:
        fields, findings = index_kind(kind)
        self.findings += findings
        self.release.kind_count += 1
        self.release.field_count += len(fields)
        if self.release.field_count > limits.FIELDS_PER_IMPORT:
            message = f"The import expands to more than {limits.FIELDS_PER_IMPORT:,} fields."
            raise Unusable(LIMIT_EXCEEDED.at(message, file=kind.file))
        kind_id = next(self._ids)
        for field in fields:
            self._add_field(field, kind_id)
        copied = "pointer format group version name file line plural singular short_names served"
        copied += " storage deprecated deprecation_warning prunes auxiliary sort_key"
        values = {name: getattr(kind, name) for name in copied.split()} | {
            "scope": kind.scope or "",
            "aliases": f" {' '.join(sorted(kind.aliases))} ",
            "description": kind.schema.description,
            "field_count": len(fields),
            "marker_counts": Counter(name for field in fields for name in field.schema.markers),
        }
        self._kinds.append(
            models.Kind(kind_id, release=self.release, document_id=document_id, **storable(values))
        )

    def _add_field(self, field: Field, kind_id: int) -> None:
        field_id, schema, implied = next(self._ids), field.schema, field.implied
        description = schema.description
        if description not in self._descriptions:
            self._descriptions[description] = next(self._ids)
            row = (self._descriptions[description], storable(description))
            self._rows[models.Description].append(row)
        self._rows[models.Field].append(
            (
                field_id,
                kind_id,
                self._descriptions[description],
                field.path.replace(*_NUL),
                field.search_name.lower().replace(*_NUL),
                depth(field.path),
                schema.type.replace(*_NUL),
                field.type_label.replace(*_NUL),
                field.required,
                field.recursive,
                orjson.dumps(schema.markers).decode() if schema.markers else "{}",
                orjson.dumps(implied).decode() if implied else "{}",
            )
        )
        for name, value in schema.markers.items():
            self._add_marker(field_id, False, name, value)
        for name, each in implied.items():
            self._add_marker(field_id, True, name, each["value"])

    def _add_marker(self, field_id: int, implied: bool, name: str, value: Any) -> None:
        self._rows[models.Marker] += [
            (next(self._ids), field_id, implied, storable(name), storable(term))
            for term in value_terms(name, value)
        ]

    @transaction.atomic
    def flush(self) -> None:
        # Touching the release keeps it from being swept away as abandoned.
        if not models.Release.objects.filter(pk=self.release.pk).update(imported_at=timezone.now()):
            raise Unusable(IMPORT_INTERRUPTED.at("The import stalled for too long."))
        models.Original.objects.bulk_create(self._originals)
        models.Document.objects.bulk_create(self._documents)
        models.Kind.objects.bulk_create(self._kinds, batch_size=500)
        for table, rows in self._rows.items():
            _insert(table, rows)
            rows.clear()
        self._originals, self._documents, self._kinds = [], [], []
        self._pending_bytes = 0


def _insert(table: type[models.IndexRow], rows: list[tuple[Any, ...]]) -> None:
    """Far faster than `bulk_create`. A row has its values in the order of the model's fields."""
    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in table._meta.fields]
    target = f"{quote(table._meta.db_table)} ({', '.join(columns)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows
            )


@transaction.atomic
def delete_release(release_id: int) -> None:
    # The release goes first: its lock makes a writer that is still at work wait, and then stop.
    models.Release.objects.filter(pk=release_id).delete()
    for table in (*_IN_BULK, models.Kind, models.Document):
        table._default_manager.filter(id__range=id_range(release_id)).delete()
