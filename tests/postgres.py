"""A real PostgreSQL on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.environment import free_port


def _program(name):
    # Debian keeps the server's programs off PATH.
    found = shutil.which(name) or max(
        Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None
    )
    return found or pytest.skip(f"PostgreSQL's {name} is not installed")


@contextmanager
def running():
    """Yields a DATABASE_URL."""
    initdb, pg_ctl, port = _program("initdb"), _program("pg_ctl"), free_port()
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(
            initdb,
            "-D",
            "data",
            "-U",
            "explorer",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        )
        options = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        run(pg_ctl, "start", "-D", "data", "-w", "-l", "log", "-o", options)
        try:
            yield f"postgres://explorer@127.0.0.1:{port}/postgres"
        finally:
            run(pg_ctl, "stop", "-D", "data", "-m", "immediate")
