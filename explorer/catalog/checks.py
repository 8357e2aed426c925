"""The API server's verdict on stored CRDs.

It is worked out when asked for, from the original file: an import stays quick, findings have their
lines, and they are always those of the running version.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from django.db.models import QuerySet

from explorer import models
from explorer.catalog.kinds import KIND_ORDER, engine_kind, with_digest
from explorer.services.catalog import StoredCheck
from schemas.apiserver.crd.claims import Claims
from schemas.apiserver.strictness import with_repeated_keys
from schemas.check.codes import NOT_INSTALLED
from schemas.check.crds import check_crd
from schemas.check.installed import installed_crds
from schemas.check.verdict import Checked
from schemas.documents import Document, Pointer
from schemas.json_types import text, value_at
from schemas.loaders.detect import file_documents
from schemas.loaders.items import items_in
from schemas.model import Kind


def stored_crds(kinds: QuerySet[models.Kind]) -> list[models.Kind]:
    """One row for each CRD that some kinds come from."""
    rows = with_digest(kinds.filter(format="crd")).order_by(*KIND_ORDER)
    return list({row.document_id: row for row in list(rows)[::-1]}.values())[::-1]


def check_stored(
    rows: Sequence[models.Kind], request: StoredCheck, earlier: Sequence[models.Kind] = ()
) -> Checked:
    """Takes rows of `stored_crds`. The CRDs of one release compete for names, `earlier` first."""
    installed, unread = installed_crds(request.old) if request.old else ({}, [])

    def held() -> Claims:
        claims = Claims()
        for each in installed.values():
            claims.hold(text(each.spec.get("group")), each.accepted_names)
        return claims

    claims: dict[int, Claims] = defaultdict(held)
    for row in earlier:
        names = {"kind": row.name, "plural": row.plural, "singular": row.singular}
        claims[row.release_id].take(row.group, names | {"shortNames": row.short_names})
    verdicts = []
    for row in rows:
        document, base = _original(row)
        old = installed.get(text(value_at(document.value, (*base, "metadata", "name"))))
        verdicts.append(
            check_crd(
                document,
                base,
                request.strict,
                claims[row.release_id],
                releases=request.releases,
                old=old,
                with_oldest=True,
            )
        )
        if installed and not old:
            message = f"No old CRD is named {verdicts[-1].name}, so it was judged as a new CRD."
            verdicts[-1].findings.append(NOT_INSTALLED.at(message, file=row.file, line=row.line))
    return Checked(verdicts, unread, [str(row.release) for row in rows], request.releases)


def is_refused(row: models.Kind) -> bool:
    """Whether the default release refuses the CRD of a row of `stored_crds`."""
    return check_crd(*_original(row)).refused


def _original(row: models.Kind) -> tuple[Document, Pointer]:
    # There is none if the release was replaced meanwhile, or this version reads the file otherwise.
    documents = _documents(row.release_id, row.release.imported_at, row.file)
    at_line = (each for each in documents if each.line == row.line)
    return as_written(engine_kind(row), at_line)


def as_written(kind: Kind, documents: Iterable[Document]) -> tuple[Document, Pointer]:
    """Finds a kind's CRD among documents, which know its lines. Failing that, it has no lines."""
    for document in documents:
        for item in items_in(document.value):
            if value_at(document.value, item.pointer) == kind.document:
                return document, item.pointer
    return Document(kind.document, kind.file), ()


@lru_cache(maxsize=4)
def _documents(release_id: int, imported_at: object, file: str) -> list[Document]:
    """`imported_at` keeps the cache right when a restored database uses an id again."""
    originals = models.Original.objects.filter(release=release_id, name=file)
    return [
        with_repeated_keys(document)
        for content in originals.values_list("content", flat=True)
        for document in file_documents(file, zlib.decompress(content))[0]
    ]
