"""The sizes at which the API server, or etcd behind it, refuses an object."""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.crd.size import as_go_writes, compact
from schemas.json_types import JsonValue
from schemas.problems import Problem
from schemas.server_limits import ANNOTATION_BYTES, API_REQUEST_BYTES, ETCD_REQUEST_BYTES


def size_problems(sent: JsonValue, stored: JsonValue) -> Iterator[Problem]:
    """The worst limit that a request's body or the stored object is past, if any."""
    sent_bytes, stored_bytes = (as_go_writes(compact(each)) for each in (sent, stored))
    for code, size, limit in (
        (codes.TOO_LARGE, sent_bytes, API_REQUEST_BYTES),
        (codes.TOO_LARGE_FOR_ETCD, stored_bytes, ETCD_REQUEST_BYTES),
        (codes.NEEDS_SERVER_SIDE, sent_bytes, ANNOTATION_BYTES),
    ):
        if size > limit:
            yield Problem(code, f"The object is {size:,} bytes as JSON. {code.explanation}", ())
            return
