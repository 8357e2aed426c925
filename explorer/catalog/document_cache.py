"""Stored CRDs and OpenAPI documents, parsed. A process keeps those that it used last."""

import zlib
from collections.abc import Mapping

import orjson

from explorer.models import Document
from schemas.codes import NOT_FOUND
from schemas.findings import NotFound
from schemas.json_types import JsonObject

_KEPT = 32
# Under SQLite's limit on a statement's parameters.
_IDS_PER_QUERY = 30_000
# By id and digest, which keeps it right when a restored database uses an id again.
_recent: dict[tuple[int, str], JsonObject] = {}


def read_documents(digests: Mapping[int, str]) -> dict[int, JsonObject]:
    """The parsed documents by id, given each one's digest by id."""
    global _recent
    recent = _recent
    found = {pk: recent[pk, digest] for pk, digest in digests.items() if (pk, digest) in recent}
    missing = [pk for pk in digests if pk not in found]
    for start in range(0, len(missing), _IDS_PER_QUERY):
        rows = Document.objects.filter(pk__in=missing[start : start + _IDS_PER_QUERY])
        for pk, content in rows.values_list("pk", "content"):
            found[pk] = orjson.loads(zlib.decompress(content))
    if len(found) < len(digests):
        raise NotFound(NOT_FOUND.at("The release has just been replaced or removed."))
    older = [(key, document) for key, document in recent.items() if key[0] not in found]
    used = [((pk, digests[pk]), document) for pk, document in found.items()]
    # Other threads may be using the old dictionary, so it is not changed.
    _recent = dict([*older, *used][-_KEPT:])
    return found
