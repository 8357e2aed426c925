"""Keeps what was worked out from a CRD for the next run, where the caller has a cache to lend."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

# A smaller CRD is read and checked again about as soon as it is found in a cache.
FEWEST_BYTES = 16_384


class Cache(Protocol):
    """Bytes, by the `content` from which they were worked out and the `purpose` of that work."""

    def get(self, purpose: str, content: bytes) -> bytes | None: ...

    def put(self, purpose: str, content: bytes, result: bytes) -> None: ...


_lent: ContextVar[Cache | None] = ContextVar("cache", default=None)
lent_cache = _lent.get


@contextmanager
def lending(cache: Cache | None) -> Iterator[None]:
    """Within it, `lent_cache` gives this cache."""
    token = _lent.set(cache)
    try:
        yield
    finally:
        _lent.reset(token)
