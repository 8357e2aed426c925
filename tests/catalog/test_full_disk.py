"""A bound on the size of the database's own files stands in for a full disk."""

import json
import random
from contextlib import ExitStack

import pytest

from tests import postgres
from tests.environment import wait_for
from tests.product import command, serving, started
from tests.samples import STRING, codes, crd

ROOM = 2_000_000
NOISE = random.Random(0).randbytes(ROOM).hex()


@pytest.fixture(params=["sqlite", "postgresql"])
def cramped(request):
    """What to start a process with so that its catalog has little room."""
    if request.param == "sqlite":
        yield {"file_bytes": ROOM}
    else:
        with postgres.running(file_bytes=ROOM) as url:
            yield {"DATABASE_URL": url}


def small(field):
    return json.dumps(crd(**{field: STRING}))


def large(noise=NOISE):
    return json.dumps(crd(new={"type": "string", "description": noise}))


def test_the_command_says_so_and_keeps_the_old_release(cramped, tmp_path):
    def run(*arguments, stdin=None):
        done = command(tmp_path, *arguments, "--json", stdin=stdin, **cramped)
        assert "Traceback" not in done.stderr
        return done.returncode, json.loads(done.stdout)

    run("import", "-", "--name", "demo", stdin=small("old"))
    status, told = run("import", "-", "--name", "demo", stdin=large())
    assert (status, codes(told["findings"])) == (2, ["catalog-unavailable"])
    assert "disk is full" in told["findings"][0]["message"]
    assert [row["path"] for row in run("fields")[1]["results"]] == ["old"]


def test_a_job_says_so_and_its_worker_goes_on(new_home):
    def outcome(text):
        job = site.json("/api/v1/sources/", {"name": "demo", "text": text, "background": True})
        return wait_for(lambda: site.json(f"/api/v1/jobs/{job['id']}/")["result"], "the job")

    home = new_home()
    with ExitStack() as stack:
        site = stack.enter_context(serving(home, worker=False))
        used = sum(file.stat().st_size for file in home.glob("catalog.sqlite3*"))
        # The upload fits, and its copies in the release do not.
        stack.enter_context(started(home, "worker", file_bytes=used + 2 * ROOM))
        assert outcome(small("old"))["kinds"] == 1
        (finding,) = outcome(large(random.Random(1).randbytes(used + ROOM).hex()))["findings"]
        assert "disk is full" in finding["message"]
        assert [row["path"] for row in site.json("/api/v1/fields/?source=demo")["results"]] == [
            "old"
        ]
        assert outcome(small("next"))["kinds"] == 1
