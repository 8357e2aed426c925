"""The installed command and its server, as separate processes."""

import json
import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.environment import free_port, wait_for

EXECUTABLE = Path(sys.executable).with_name("crd-explorer")
_OPENER = build_opener(ProxyHandler({}))


def environment(home, **variables):
    """A user's environment, with none of the settings of the tests or of whoever runs them."""
    own = ("DJANGO_", "CRD_EXPLORER_", "DATABASE_URL", "KUBECONFIG")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return kept | {"CRD_EXPLORER_HOME": str(home)} | {k: str(v) for k, v in variables.items()}


def file_size_limit(size):
    """For `preexec_fn`: the process can write no file past that size, as if the disk were full."""
    return size and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))


@contextmanager
def started(home, *arguments, file_bytes=None, output=subprocess.PIPE, **variables):
    """A command that runs on while the test does, and no longer."""
    with subprocess.Popen(
        [EXECUTABLE, *arguments],
        env=environment(home, **variables),
        stdout=output,
        text=True,
        preexec_fn=file_size_limit(file_bytes),
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def command(home, *arguments, check=False, stdin=None, cwd=None, file_bytes=None, **variables):
    return subprocess.run(
        [EXECUTABLE, *arguments],
        env=environment(home, **variables),
        input=stdin,
        cwd=cwd,
        capture_output=True,
        text=True,
        check=check,
        timeout=300,
        preexec_fn=file_size_limit(file_bytes),
    )


@dataclass
class Site:
    url: str
    process: subprocess.Popen

    def fetch(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            self.url + path, data, {"Content-Type": "application/json"}, method=method
        )
        with _OPENER.open(request, timeout=60) as reply:
            return reply.read()

    def json(self, path, body=None, method=None):
        return json.loads(self.fetch(path, body, method))


@contextmanager
def serving(home, arguments=None, port=None, worker=True, **variables):
    port = port or free_port()
    arguments = arguments or ["serve", "--port", str(port), *([] if worker else ["--no-worker"])]
    with started(home, *arguments, output=subprocess.DEVNULL, **variables) as process:
        site = Site(f"http://127.0.0.1:{port}", process)
        wait_for(lambda: process.poll() is not None or site.fetch("/healthz"), "the server")
        assert process.poll() is None, "the server stopped"
        yield site
