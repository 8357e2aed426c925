"""Runs kustomize and helm with plugins off, away from any cluster, within limits."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from explorer.catalog.fetching.remote import without_passwords
from schemas.limits import MIB
from schemas.rendering.tasks import Job, Output

SECONDS = 120
OUTPUT_BYTES = 128 * MIB
_MOST_AT_ONCE = 8
_POLL_SECONDS = 0.05
# Each way to run a job, the best first: the program, its arguments, and those for its version.
_COMMANDS = {
    "kustomize": (
        ("kustomize", "build", ("version",)),
        ("kubectl", "kustomize", ("version", "--client")),
    ),
    "helm": (("helm", "template", ("version", "--short")),),
}
# They name a cluster or plugins, or, inside a git hook, the user's repository.
_DROPPED = re.compile("HELM_|KUBE|KUSTOMIZE_|GIT_(DIR|WORK_TREE|INDEX_FILE)$")
_EMPTY = (
    "KUBECONFIG",
    "KUSTOMIZE_PLUGIN_HOME",
    "HELM_PLUGINS",
    "HELM_CACHE_HOME",
    "HELM_CONFIG_HOME",
    "HELM_DATA_HOME",
)


class Programs:
    """Runs each distinct job once."""

    def __init__(self) -> None:
        self._outputs: dict[Job, Output] = {}
        self._stopped = threading.Event()

    def run(self, jobs: Sequence[Job]) -> list[Output]:
        fresh = [job for job in dict.fromkeys(jobs) if job not in self._outputs]
        workers = min(os.cpu_count() or 1, _MOST_AT_ONCE)
        with _orderly_exit(), ThreadPoolExecutor(workers) as pool:
            try:
                self._outputs.update(zip(fresh, pool.map(self._output, fresh), strict=True))
            except BaseException:
                self._stopped.set()
                raise
        return [self._outputs[job] for job in jobs]

    def versions(self) -> list[str]:
        """Of the programs that were run, as "kustomize 5.8.1"."""
        found = []
        for name in dict.fromkeys(job.program for job in self._outputs):
            if command := _command(name):
                said = self._ran([command[0], *command[2]], ()).text
                # kubectl gives its own version first.
                found.append(" ".join((name, *re.findall(r"v(\d+\.\d+\.\d+)", said)[-1:])))
        return found

    def _output(self, job: Job) -> Output:
        if not (command := _command(job.program)):
            return Output("absent")
        return self._ran([*command[:2], *job.arguments], job.files)

    def _ran(self, command: list[str], files: Sequence[tuple[str, bytes]]) -> Output:
        with tempfile.TemporaryDirectory(
            prefix="crd-explorer-", ignore_cleanup_errors=True
        ) as name:
            top = Path(name).resolve()
            folder, streams = top / "job", (top / "output", top / "errors")
            try:
                for each in (folder, top / "temporary"):
                    each.mkdir()
                for path, content in files:
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(content)
                with streams[0].open("wb") as output, streams[1].open("wb") as errors:
                    process = subprocess.Popen(
                        command,
                        cwd=folder,
                        env=_environment(top),
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=errors,
                        start_new_session=True,
                    )
            except (OSError, ValueError) as error:
                return Output("refused", f"It could not be started: {error}")
            if limit := self._limit_passed(process, streams):
                return Output("limit", f"{Path(command[0]).name} {limit}.")
            text = streams[bool(process.returncode)].read_bytes().decode(errors="replace")
        if process.returncode:
            return Output("refused", without_passwords(text).replace(f"{folder}/", ""))
        return Output("built", text)

    def _limit_passed(self, process: subprocess.Popen[bytes], streams: Sequence[Path]) -> str:
        """Waits for the process, and ends it with its children if it passes a limit."""
        deadline = time.monotonic() + SECONDS
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                if sum(each.stat().st_size for each in streams) > OUTPUT_BYTES:
                    return f"wrote more than {OUTPUT_BYTES // MIB} MiB"
                if process.returncode is not None:
                    return ""
                if time.monotonic() > deadline or self._stopped.is_set():
                    return f"did not end in {SECONDS} s"
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    has_groups = hasattr(os, "killpg")
                    os.killpg(process.pid, signal.SIGKILL) if has_groups else process.kill()
                process.wait()


@contextmanager
def _orderly_exit() -> Iterator[None]:
    """The programs have sessions of their own, so they would outlive us after a signal."""
    is_main = threading.current_thread() is threading.main_thread()
    ending = (x for x in signal.Signals if is_main and x.name in ("SIGTERM", "SIGHUP"))
    taken = [each for each in ending if signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)


def _command(program: str) -> tuple[str, str, tuple[str, ...]] | None:
    for name, verb, version in _COMMANDS[program]:
        if path := shutil.which(name):
            return str(Path(path).absolute()), verb, version
    return None


def _environment(top: Path) -> dict[str, str]:
    """git keeps the user's credentials, for remote bases, but asks for none."""
    kept = {name: value for name, value in os.environ.items() if not _DROPPED.match(name)}
    own = {"KUBERC": "off", "GIT_TERMINAL_PROMPT": "0", "TMPDIR": str(top / "temporary")}
    return kept | own | {name: str(top / "none" / name) for name in _EMPTY}
