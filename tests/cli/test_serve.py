"""`serve` and the worker that it keeps."""

import os
import signal
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.catalog.servers import web_server
from tests.environment import tool, wait_for
from tests.product import serving
from tests.samples import WIDGET, codes

needs_proc = pytest.mark.skipif(
    not Path("/proc/thread-self/children").exists(), reason="needs Linux's /proc"
)


def descendants(pid):
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in file.read_text().split():
            yield from [int(child), *descendants(child)]


def command_line(pid):
    """Empty once the process has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return b""


def workers_of(site):
    return [pid for pid in descendants(site.process.pid) if b"spawn_main" in command_line(pid)]


def reached(site, job, state):
    def if_reached():
        now = site.json(f"/api/v1/jobs/{job['id']}/")
        return now["state"] == state and now

    return wait_for(if_reached, f"the job to be {state}", 60)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@needs_proc
def test_a_dead_worker_is_replaced_and_a_stopped_server_fails_its_job_at_once(home):
    with web_server() as remote, serving(home, CRD_EXPLORER_IMPORT_HOSTS=remote.host) as site:

        def start(**body):
            return site.json("/api/v1/sources/", body | {"background": True})

        slow = start(url=f"{remote.url}/slow", name="killed")
        reached(site, slow, "running")
        (first,) = workers_of(site)
        os.kill(first, signal.SIGKILL)
        assert reached(site, start(text=WIDGET), "done")["result"]["kinds"] == 2
        assert codes(reached(site, slow, "failed")["result"]["findings"]) == ["import-interrupted"]

        reached(site, start(url=f"{remote.url}/slow", name="stopped"), "running")
        (second,) = workers_of(site)
        site.process.terminate()
        assert site.process.wait(30) == 0
    assert not Path(f"/proc/{second}").exists()
    with closing(sqlite3.connect(home / "catalog.sqlite3")) as database:
        states = database.execute("SELECT state FROM explorer_job WHERE source = 'stopped'")
        assert states.fetchall() == [("failed",)]


@needs_proc
def test_a_killed_server_leaves_no_process_and_no_checkout(home, tmp_path):
    tool("git")
    with web_server() as remote:
        variables = {"CRD_EXPLORER_IMPORT_HOSTS": remote.host, "TMPDIR": tmp_path}
        with serving(home, **variables) as site:
            site.json("/api/v1/sources/", {"url": f"{remote.url}/slow/a.git", "background": True})
            wait_for(lambda: remote.asked, "git to fetch")
            left = list(descendants(site.process.pid))
            assert any(line.startswith(b"git") for line in map(command_line, left))
            site.process.kill()
        wait_for(lambda: not any(map(command_line, left)), "the server's processes to end", 20)
    assert not list(tmp_path.glob("*/.git"))


def test_a_host_may_be_given_with_its_port_as_the_refusal_names_it(home):
    with serving(home, CRD_EXPLORER_HOSTS="crds.test:8000", CRD_EXPLORER_OPEN=1) as site:

        def ask(host):
            request = Request(f"{site.url}/healthz", headers={"Host": host})
            with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
                return reply.status

        assert ask("crds.test:8000") == 200
        with pytest.raises(HTTPError, match="400") as refusal:
            ask("other.test:8000")
        refusal.value.close()
