"""Runs jobs that pause between their stages: one by itself, or many in step.

The code of one stage fits in the processor's caches, and that of all stages does not. So objects
that pass each stage together take a fifth less time than those that pass them all in turn.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import wraps
from itertools import islice
from time import perf_counter
from typing import ParamSpec, TypeAlias, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
Staged: TypeAlias = Generator[None, None, _Result]

JOBS_IN_STEP = 48
# A job with a slower stage waits for no other. So each that waits holds only what is quickly made.
_SECONDS_A_STAGE = 0.002


def finished(job: Staged[_Result]) -> _Result:
    """The result of a job, with no pause."""
    try:
        while True:
            next(job)
    except StopIteration as end:
        result: _Result = end.value
        return result


def without_pauses(staged: Callable[_Arguments, Staged[_Result]]) -> Callable[_Arguments, _Result]:
    """The plain function that a staged one stands for."""
    return wraps(staged)(lambda *args, **kwargs: finished(staged(*args, **kwargs)))


def in_step(jobs: Iterable[Staged[_Result]]) -> Iterator[tuple[int, _Result]]:
    """Each job's number and result, as it ends. No job may depend on another."""
    waiting = enumerate(jobs)
    while paused := list(islice(waiting, JOBS_IN_STEP)):
        while paused:
            running, paused = paused, []
            for number, job in running:
                start = perf_counter()
                try:
                    next(job)
                    # Not by `finished`: with one more frame, the clock could decide a recursion.
                    while perf_counter() - start > _SECONDS_A_STAGE:
                        next(job)
                except StopIteration as end:
                    yield number, end.value
                else:
                    paused.append((number, job))
