"""Processes that answer one request at a time.

Unlike a thread, a process can be stopped at any point of its work, and does not hold the
interpreter's lock against the pages.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, Any, NamedTuple
from wsgiref.types import WSGIEnvironment

from explorer.children import SECONDS_TO_CLEAN_UP, end_with_parent
from schemas.limits import MIB

_KEPT_IDLE = 3
_POLL_SECONDS = 0.1
# A fork of a process that has Django loaded starts at once. It is safe only on Linux, and is asked
# for through a socket in the temporary folder, whose path has room for 107 bytes.
_CAN_FORK = sys.platform == "linux" and len(os.fsencode(gettempdir())) <= 75
_CONTEXT = (
    multiprocessing.get_context("forkserver") if _CAN_FORK else multiprocessing.get_context("spawn")
)


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: IO[bytes]


class Processes:
    """A pool that starts as many processes as are needed, and keeps a few with warm caches."""

    def __init__(self) -> None:
        _CONTEXT.set_forkserver_preload(["explorer.wsgi", "explorer.urls"])
        self._lock = threading.Lock()
        self._idle = [_Process()]

    def answer(self, environ: WSGIEnvironment, check: Callable[[], None]) -> Reply:
        """`check` stops the work by raising. Raises `EOFError` if the process dies."""
        process = self._take()
        try:
            reply = process.answer(environ, check)
        except BaseException:
            process.stop()
            raise
        with self._lock:
            self._idle.append(process)
            spare = self._idle.pop(0) if len(self._idle) > _KEPT_IDLE else None
        if spare:
            spare.stop()
        return reply

    def _take(self) -> "_Process":
        with self._lock:
            while self._idle:
                if (process := self._idle.pop()).child.is_alive():
                    return process
        return _Process()


class _Process:
    def __init__(self) -> None:
        self._pipe, theirs = _CONTEXT.Pipe()
        with theirs:
            self.child = _CONTEXT.Process(target=_answer_requests, args=[theirs], daemon=True)
            self.child.start()

    def answer(self, environ: WSGIEnvironment, check: Callable[[], None]) -> Reply:
        def next_part() -> None:
            check()
            while not self._pipe.poll(_POLL_SECONDS):
                check()

        self._pipe.send({name: value for name, value in environ.items() if isinstance(value, str)})
        _send(self._pipe, iter(partial(environ["wsgi.input"].read, MIB), b""))
        body = _received(self._pipe, next_part)
        status, headers = self._pipe.recv()
        return Reply(status, headers, body)

    def stop(self) -> None:
        for end in (self.child.terminate, self.child.kill):
            end()
            self.child.join(SECONDS_TO_CLEAN_UP)
        self._pipe.close()


def _send(pipe: Connection, parts: Iterable[bytes]) -> None:
    pending = bytearray()
    for part in parts:
        pending += part
        if len(pending) >= MIB:
            pipe.send_bytes(pending)
            pending.clear()
    if pending:
        pipe.send_bytes(pending)
    pipe.send_bytes(b"")


def _received(pipe: Connection, before_each_part: Callable[[], object] = str) -> IO[bytes]:
    body = SpooledTemporaryFile(64 * MIB)  # noqa: SIM115 (the reader closes it)
    while True:
        before_each_part()
        if not body.write(pipe.recv_bytes()):
            body.seek(0)
            return body


def _answer_requests(pipe: Connection) -> None:
    from django.conf import settings

    from explorer.wsgi import django_application

    end_with_parent()
    if sys.platform != "win32":
        os.nice(5)
    # The server has counted the request already.
    settings.REQUESTS_PER_MINUTE = 0
    gc.freeze()
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(EOFError, ConnectionError):
        while True:
            _answer_one(pipe, django_application)


def _answer_one(pipe: Connection, application: Any) -> None:
    environ, head = pipe.recv(), []

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        head.append((int(status[:3]), headers))

    with _received(pipe) as body:
        environ |= {"wsgi.input": body, "wsgi.errors": sys.stderr}
        with closing(application(environ, start_response)) as parts:
            _send(pipe, parts)
    pipe.send(head[0])
