"""Lets a long loop use several cores, where the caller has workers to lend. The engine has none."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Less work than this is done sooner than a worker starts and answers.
SECONDS_A_WORKER = 0.025
_SECONDS_A_TASK = 0.002
# Each task is this share of the work that is left, so the first are long and the last short.
_SHARE = 0.1


class Workers(Protocol):
    def __call__(self, task: Callable[[int], _Result], count: int, most: int) -> list[_Result]:
        """The results of the tasks from 0 to `count`, in order, from at most `most` processes."""


_lent: ContextVar[Workers | None] = ContextVar("workers", default=None)
_chores: ContextVar[list[Callable[[], object]] | None] = ContextVar("chores", default=None)


@contextmanager
def lending(workers: Workers | None) -> Iterator[None]:
    """Within it, `spread` uses these workers."""
    token = _lent.set(workers)
    try:
        yield
    finally:
        _lent.reset(token)


@contextmanager
def meanwhile(chore: Callable[[], object]) -> Iterator[None]:
    """Has this process do a chore once workers have started within it, and not if none do.

    It is for filling a cache that is soon needed, which would later keep the other cores waiting.
    """
    token = _chores.set([chore])
    try:
        yield
    finally:
        _chores.reset(token)


def spread(
    function: Callable[[_Item], _Result],
    items: Sequence[_Item],
    seconds: Callable[[_Item], float] = lambda _: 0.001,
) -> list[_Result]:
    """`function` of each item, in order. `seconds` is a guess at what an item takes.

    Another process may do the work, and neighbours mostly go to the same one. So what `function`
    changes may be lost, it may not use the catalog, and its result must be fit to pickle.
    """
    workers = _lent.get()
    costs = list(map(seconds, items)) if workers else []
    most = min(int(sum(costs) / SECONDS_A_WORKER), len(items))
    if workers is None or most < 2:
        return list(map(function, items))
    tasks, chores, first = list(_tasks(costs)), _chores.get(), os.getpid()

    def task(at: int) -> list[_Result]:
        if chores and os.getpid() == first:
            chores.pop()()
        return list(map(function, items[tasks[at]]))

    with lending(None):
        done = workers(task, len(tasks), most)
    return [result for results in done for result in results]


def _tasks(costs: list[float]) -> Iterator[slice]:
    start, spent, left = 0, 0.0, sum(costs)
    for end, cost in enumerate(costs, 1):
        spent += cost
        if spent >= max(_SECONDS_A_TASK, left * _SHARE) or end == len(costs):
            yield slice(start, end)
            start, spent, left = end, 0.0, left - spent
