"""What a command lends the engine: the machine's cores, and the user's cache."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from explorer.cache import FolderCache
from schemas import caching, parallel
from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

_Result = TypeVar("_Result")

# With more, the time goes to the first process, which takes in all the results.
_MOST_BY_DEFAULT = 8
_OBJECTS_A_COLLECTION = 2_000_000


@contextmanager
def every_core() -> Iterator[None]:
    """For commands only: a server has threads, which a fork would lose, and strangers' files."""
    cores, later = _cores(), ExitStack()

    def forked(task: Callable[[int], _Result], count: int, most: int) -> list[_Result]:
        from explorer.workers.forks import run_tasks

        return run_tasks(task, count, min(most, cores), later)

    cache = FolderCache()
    # Nearly all that a run makes stays alive to its end, so a collection would free nothing.
    gc.set_threshold(max(gc.get_threshold()[0], _OBJECTS_A_COLLECTION))
    with later, parallel.lending(forked if cores > 1 else None), caching.lending(cache):
        yield
    cache.trim()


def _cores() -> int:
    if given := os.environ.get("CRD_EXPLORER_PROCESSES"):
        if not (given.isdecimal() and len(given) < 4 and int(given)):
            raise InputError(BAD_ARGUMENT.at("CRD_EXPLORER_PROCESSES must be from 1 to 999."))
        return int(given)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, _MOST_BY_DEFAULT)
