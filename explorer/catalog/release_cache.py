"""A cache of values by release. A release never changes, so nothing in it goes stale."""

import threading
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Generic, TypeVar

from explorer.catalog.sources import published
from explorer.models import Release

T = TypeVar("T")


class ReleaseCache(Generic[T]):
    """Keeps one value for each published release in this process.

    `read` gives releases' values by id, less the deleted. Each read forgets unpublished ones.
    """

    def __init__(self, read: Callable[[list[Release]], Mapping[int, T]]) -> None:
        self._read, self._reading = read, threading.Lock()
        # The time keeps the cache right when a restored database uses an id again.
        self._values: dict[tuple[int, datetime], T] = {}

    def of(self, releases: Sequence[Release]) -> dict[Release, T]:
        keys, values = {each: (each.pk, each.imported_at) for each in releases}, self._values
        if not all(key in values for key in keys.values()):
            with self._reading:
                wanted = {*keys.values(), *published().values_list("pk", "imported_at")}
                # Other threads may be using the old dictionary, so it is not changed.
                values = {key: value for key, value in self._values.items() if key in wanted}
                # What is forgotten goes before the new is read, so that memory never holds both.
                self._values = dict(values)
                read = self._read([each for each in releases if keys[each] not in values])
                values.update((keys[each], read[each.pk]) for each in releases if each.pk in read)
                self._values = values
        return {release: values[key] for release, key in keys.items() if key in values}
