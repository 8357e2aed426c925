"""What tests need from the machine. Each function skips, with the reason, where it is absent."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("CRD_EXPLORER_SHARED", ROOT.parent / "shared"))


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"{path} is absent: point CRD_EXPLORER_SHARED at the folder that holds it")
    return SHARED / path


def tool(name):
    found = shutil.which(name)
    if not found:
        pytest.skip(f"{name} is not on PATH")
    return found


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_for(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := condition():
                return result
        except OSError:
            pass
        time.sleep(0.05)
    raise TimeoutError(f"waited {seconds} s for {what}")
