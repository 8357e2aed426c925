"""Writes and deletes the rows of one release."""

import hashlib
import zlib
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from typing import Any

import orjson
from django.db import transaction
from django.utils import timezone

from explorer import models
from explorer.catalog.index.building import PartBuilder
from explorer.catalog.index.layout import VERSION
from explorer.catalog.redaction import Redactor
from explorer.codes import IMPORT_INTERRUPTED
from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.index.fields import index_kind
from schemas.loaders.batch import LoadedFile
from schemas.loaders.trimming import only_definitions, without_secret_keys
from schemas.model import Kind

_NUL = ("\0", "\ufffd")
_ID_BLOCK = 2**32
_ROWS_PER_TRANSACTION = 200
_BYTES_PER_TRANSACTION = 8 * limits.MIB


def id_range(release_id: int) -> tuple[int, int]:
    return release_id * _ID_BLOCK, (release_id + 1) * _ID_BLOCK - 1


def without_nul(value: Any) -> Any:
    """The value without NUL characters, which PostgreSQL cannot hold as text or JSON."""
    if isinstance(value, str):
        return value.replace(*_NUL)
    if isinstance(value, dict):
        return {without_nul(key): without_nul(item) for key, item in value.items()}
    return [without_nul(item) for item in value] if isinstance(value, list | tuple) else value


class ReleaseWriter:
    """Fills a release that nobody can see yet, in short transactions that block no other writer."""

    def __init__(self, release: models.Release, redactor: Redactor) -> None:
        self.release, self._redactor = release, redactor
        self.findings: list[Finding] = []
        self._ids = count(id_range(release.pk)[0])
        self._index = PartBuilder()
        # zlib and hashlib let go of the interpreter, so another core does their work meanwhile.
        self._compressor = ThreadPoolExecutor(1)
        self._originals: list[Future[models.Original]] = []
        self._documents: list[Future[models.Document]] = []
        self._kinds: list[models.Kind] = []
        self._pending_bytes = 0

    def add(self, file: LoadedFile) -> None:
        if not file.kinds:
            return
        name = self._redactor.shown(file.name)
        data = only_definitions(file.name, file.data, file.kinds)
        self._originals.append(self._compressor.submit(_original, self.release.pk, name, data))
        self._pending_bytes += len(file.data)
        document_ids: dict[int, int] = {}
        for kind in file.kinds:
            if id(kind.document) not in document_ids:
                document_ids[id(kind.document)] = self._add_document(kind)
            self._add_kind(kind, document_ids[id(kind.document)])
            if self._index.is_full:
                self.flush()
            elif len(self._kinds) > _ROWS_PER_TRANSACTION:
                self._write()
        if self._pending_bytes > _BYTES_PER_TRANSACTION:
            self._write()

    def _add_document(self, kind: Kind) -> int:
        document = without_secret_keys(kind.document) if kind.format == "crd" else kind.document
        document_id, content = next(self._ids), orjson.dumps(document)
        self._documents.append(self._compressor.submit(_document, document_id, content))
        return document_id

    def _add_kind(self, kind: Kind, document_id: int) -> None:
        fields, findings = index_kind(kind)
        self.findings += findings
        self.release.kind_count += 1
        self.release.field_count += len(fields)
        if self.release.field_count > limits.FIELDS_PER_IMPORT:
            message = f"The import expands to more than {limits.FIELDS_PER_IMPORT:,} fields."
            raise InputError(LIMIT_EXCEEDED.at(message, file=kind.file))
        self._index.add(kind, fields)
        copied = "pointer format group version name line plural singular short_names served"
        copied += " storage deprecated deprecation_warning prunes auxiliary sort_key"
        values = {name: getattr(kind, name) for name in copied.split()} | {
            "file": self._redactor.shown(kind.file),
            "scope": kind.scope or "",
            "aliases": f" {' '.join(sorted(kind.aliases))} ",
            "description": kind.node.description,
            "field_count": len(fields),
            "marker_counts": Counter(name for field in fields for name in field.node.markers),
        }
        self._kinds.append(
            models.Kind(
                next(self._ids),
                release=self.release,
                document_id=document_id,
                **without_nul(values),
            )
        )

    def flush(self) -> None:
        """Writes all that was added. Each call ends a part of the index, so call it seldom."""
        index, self._index = self._index, PartBuilder()
        self._write(index.packed() if index else None)

    @transaction.atomic
    def _write(self, index_part: bytes | None = None) -> None:
        # Touching the release keeps it from being swept away as abandoned.
        if not models.Release.objects.filter(pk=self.release.pk).update(imported_at=timezone.now()):
            raise InputError(IMPORT_INTERRUPTED.at("The import stalled for too long."))
        models.Original.objects.bulk_create(each.result() for each in self._originals)
        models.Document.objects.bulk_create(each.result() for each in self._documents)
        models.Kind.objects.bulk_create(self._kinds, batch_size=500)
        if index_part:
            self.release.index_parts.create(version=VERSION, content=index_part)
        self._originals, self._documents, self._kinds = [], [], []
        self._pending_bytes = 0


def _original(release_id: int, name: str, data: bytes) -> models.Original:
    return models.Original(release_id=release_id, name=name, content=zlib.compress(data, 1))


def _document(document_id: int, content: bytes) -> models.Document:
    digest = hashlib.sha256(content).hexdigest()
    return models.Document(document_id, digest, zlib.compress(content, 1))


@transaction.atomic
def delete_release(release_id: int) -> None:
    # The release goes first: its lock makes a writer that is still at work wait, and then stop.
    models.Release.objects.filter(pk=release_id).delete()
    for table in (models.Kind, models.Document):
        table._default_manager.filter(id__range=id_range(release_id)).delete()
