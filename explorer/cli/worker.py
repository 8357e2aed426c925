"""The `worker` command, which runs the imports that are queued."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from explorer.children import end_with_parent
from explorer.startup import open_catalog
from schemas.findings import InputError

_SECONDS_BETWEEN_LOOKS = 0.25
_LONGEST_PAUSE = 30
_SECONDS_TO_STOP = 5


@click.command()
def worker() -> None:
    """Run the imports that `serve --no-worker` queues."""
    _work(is_alone=True)


def _work(is_alone: bool) -> None:
    is_stopped = threading.Event()

    def stop(*_: object) -> None:
        # Python drops the exception if a finalizer is running, so the loop is told as well.
        is_stopped.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, stop)
    with suppress(KeyboardInterrupt), open_catalog(every_app=is_alone):
        from explorer.catalog.jobs import work

        if is_alone:
            click.echo("Waiting for imports (Ctrl+C stops it)")
        work(is_stopped)


@contextmanager
def kept_worker() -> Iterator[None]:
    """A server's own worker: a process, so that pages stay quick while an import runs."""
    is_over = threading.Event()
    keeper = threading.Thread(target=_keep_working, args=[is_over], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        is_over.set()
        keeper.join()


def _keep_working(is_over: threading.Event) -> None:
    pause = 1
    while not is_over.is_set():
        started_at = time.monotonic()
        try:
            ending = f"ended with status {_run_worker(is_over)}"
        except OSError as error:
            ending = f"could not start ({error.strerror})"
        if is_over.is_set():
            return
        if time.monotonic() - started_at > _LONGEST_PAUSE:
            pause = 1
        click.echo(f"The worker {ending}. Another starts in {pause} s.", err=True)
        is_over.wait(pause)
        # One that cannot start at all must not take the processor from the pages.
        pause = min(2 * pause, _LONGEST_PAUSE)


def _run_worker(is_over: threading.Event) -> int | None:
    process = multiprocessing.get_context("spawn").Process(target=_work_for_server, daemon=True)
    process.start()
    while process.is_alive() and not is_over.wait(_SECONDS_BETWEEN_LOOKS):
        pass
    for stop in (process.terminate, process.kill):
        stop()
        process.join(_SECONDS_TO_STOP)
    return process.exitcode


def _work_for_server() -> None:
    end_with_parent()
    try:
        _work(is_alone=False)
    except InputError as refusal:
        raise SystemExit(str(refusal)) from None
