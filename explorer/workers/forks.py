"""Runs tasks in this process and in forks of it, which start with all that it has read.

A process pool would leave this process idle, and copy every result. Here it does its share.
"""

import gc
import os
import select
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn, TypeVar

from explorer.workers.messages import packed, receive

_Result = TypeVar("_Result")
_NUMBER_BYTES = 2


def run_tasks(
    task: Callable[[int], _Result], count: int, processes: int, later: ExitStack
) -> list[_Result]:
    """The results of the tasks from 0 to `count`, in order. Their numbers must fit in a pipe.

    What a fork leaves undone, as it raised an error or was killed, is done here. So the results,
    and the first error, are those of a plain loop. The forks are killed here, and waited for
    `later`, as it takes a while to free their memory.
    """
    done: dict[int, _Result] = {}
    if hasattr(os, "fork") and threading.active_count() == 1:
        with suppress(Exception), ExitStack() as cleanup:
            waiting = _queue_of(count)
            cleanup.callback(os.close, waiting)
            # The collector writes to each object that it visits, and so would copy its page.
            gc.freeze()
            pipes: list[BinaryIO] = []
            for _ in range(min(processes, count) - 1):
                pipes.append(_fork(task, waiting, pipes, cleanup, later))
            for number in _taken_from(waiting):
                done[number] = task(number)
                while _collect(pipes, done, timeout=0):
                    pass
            while pipes:
                _collect(pipes, done, timeout=None)
    return [done[number] if number in done else task(number) for number in range(count)]


def _queue_of(count: int) -> int:
    """A pipe that holds the tasks' numbers. Each process takes the next one when it is free."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(b"".join(number.to_bytes(_NUMBER_BYTES) for number in range(count)))
    return reading


def _taken_from(waiting: int) -> Iterator[int]:
    while number := os.read(waiting, _NUMBER_BYTES):
        yield int.from_bytes(number)


def _collect(pipes: list[BinaryIO], done: dict[int, _Result], timeout: float | None) -> bool:
    """Takes a result from each fork that has one, and forgets those that have ended."""
    ready = select.select(pipes, [], [], timeout)[0]
    for pipe in ready:
        try:
            receive(pipe, done)
        except EOFError:
            pipes.remove(pipe)
    return bool(ready)


def _fork(
    task: Callable[[int], object],
    waiting: int,
    others: list[BinaryIO],
    cleanup: ExitStack,
    later: ExitStack,
) -> BinaryIO:
    """Starts a worker, and gives the pipe that its results come through."""
    reading, writing = os.pipe()
    pipe = cleanup.enter_context(os.fdopen(reading, "rb", buffering=0))
    # The fork keeps Ctrl+C blocked, and is ended by this process, which by then knows of it.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        if (pid := os.fork()) == 0:
            _work(task, waiting, writing, [pipe, *others])
        cleanup.callback(_kill, pid)
        later.callback(_wait_for, pid)
    finally:
        os.close(writing)
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    return pipe


def _kill(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


def _wait_for(pid: int) -> None:
    with suppress(OSError):
        os.waitpid(pid, 0)


def _work(
    task: Callable[[int], object], waiting: int, writing: int, inherited: list[BinaryIO]
) -> NoReturn:
    """A worker's whole life. A thread sends, so that it works on while its parent is busy."""
    try:
        # With no reader left here, a write fails once the parent is gone.
        for pipe in inherited:
            pipe.close()
        outbox: SimpleQueue[bytes] = SimpleQueue()
        sender = threading.Thread(target=_send, args=(outbox, writing))
        sender.start()
        for number in _taken_from(waiting):
            outbox.put(packed({number: task(number)}))
        outbox.put(b"")
        sender.join()
    finally:
        os._exit(0)


def _send(outbox: SimpleQueue[bytes], writing: int) -> NoReturn:
    try:
        with os.fdopen(writing, "wb") as pipe:
            while message := outbox.get():
                pipe.write(message)
                pipe.flush()
    finally:
        os._exit(0)
