"""Runs git, kubectl and helm, with a time limit and without passwords in their errors."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from explorer.catalog.fetching.remote import without_passwords
from explorer.codes import FETCH_FAILED
from schemas.findings import InputError

_SECONDS = 600
_POLL_SECONDS = 0.25
# Inside a git hook these name the user's repository, and would redirect ours into it.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")

# Called while something slow goes on, with the bytes that it has given so far. It may raise.
Watch = Callable[[int], None]


def output_of(
    *command: str,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    watch: Watch | None = None,
) -> bytes:
    """Runs git or kubectl, by default with the user's own credentials and settings."""
    if environment is None:
        environment = {k: v for k, v in os.environ.items() if k not in _HOOK_VARIABLES}
    # A watched program has no terminal to ask for a password on, and is ended with its children.
    has_own_session = watch is not None and hasattr(os, "killpg")
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL if watch else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=has_own_session,
        )
    except FileNotFoundError:
        raise InputError(FETCH_FAILED.at(f"{command[0]} is needed, and is not on PATH.")) from None
    with process:
        try:
            output, errors = _wait(process, command[0], watch)
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL) if has_own_session else process.kill()
            raise
    if process.returncode:
        said = " ".join(errors.decode(errors="replace").strip().splitlines()[-5:])
        raise InputError(FETCH_FAILED.at(f"{command[0]} failed: {without_passwords(said)[-2000:]}"))
    return output


def _wait(
    process: subprocess.Popen[bytes], program: str, watch: Watch | None
) -> tuple[bytes, bytes]:
    deadline = time.monotonic() + _SECONDS
    while time.monotonic() < deadline:
        try:
            return process.communicate(timeout=_POLL_SECONDS if watch else _SECONDS)
        except subprocess.TimeoutExpired as waiting:
            if watch:
                watch(len(waiting.stdout or b"") + len(waiting.stderr or b""))
    raise InputError(FETCH_FAILED.at(f"{program} gave no answer in {_SECONDS} s."))
