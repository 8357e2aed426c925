"""Real processes are killed, cancelled and set against each other, on both databases."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.catalog.killing import KINDS
from tests.environment import ROOT
from tests.product import command, environment, started
from tests.samples import STRING, codes, crd


@pytest.mark.parametrize("way", ["command", "worker"])
def test_a_killed_import_leaves_the_whole_old_or_the_whole_new_release(database, way, tmp_path):
    (tmp_path / "files").mkdir()
    killing = [sys.executable, "-m", "tests.catalog.killing", way, tmp_path / "files", "7"]
    printed = subprocess.check_output(killing, cwd=ROOT, env=environment(tmp_path, **database))
    *attempts, swept = map(json.loads, printed.splitlines())
    held = None
    for attempt in attempts:
        has_landed = attempt["edition"] in attempt["paths"]
        held = attempt["edition"] if has_landed else held
        assert (attempt["paths"], attempt["kinds"]) == ([held] * KINDS, [KINDS]), attempt
        assert has_landed or attempt["killed"]
        if (job := attempt["job"]) and job["state"] != "queued":
            told = job["state"], codes(job["result"]["findings"])
            assert told == (("done", []) if has_landed else ("failed", ["import-interrupted"]))
    assert sum(attempt["killed"] for attempt in attempts) > 10
    assert swept == {"left": [1, KINDS, 0], "running": 0}


def test_a_reader_or_a_backup_sees_one_release_whenever_it_is_replaced(database, tmp_path):
    variables = environment(tmp_path, CRD_EXPLORER_LOGIN=1, CRD_EXPLORER_READS="public", **database)
    meddling = [sys.executable, "-m", "tests.catalog.meddling"]
    seen = json.loads(subprocess.check_output(meddling, cwd=ROOT, env=variables))
    assert seen["torn"] == [] and seen["tried"] > 15


def held_open(stack, home, kind, database):
    """An import that is under way, and the pipe that it is waiting to read its last file from."""
    os.mkfifo(home / f"{kind}-last.json")
    (home / f"{kind}-read.json").write_text(json.dumps(crd(f"{kind}1", a=STRING)))
    paths = (home / f"{kind}-last.json", home / f"{kind}-read.json")
    process = stack.enter_context(
        started(home, "import", *paths, "--name", "demo", "--json", **database)
    )
    return process, stack.enter_context(paths[0].open("w"))


def test_of_three_imports_of_one_name_one_is_cancelled_and_one_wins_whole(database, tmp_path):
    with ExitStack() as stack:
        imports = {kind: held_open(stack, tmp_path, kind, database) for kind in "ABC"}
        cancelled, unread = imports.pop("C")
        cancelled.send_signal(signal.SIGINT)
        # A signal that comes just before Python's read is handled only once the read returns.
        unread.close()
        assert codes(json.load(cancelled.stdout)["findings"]) == ["import-cancelled"]
        assert cancelled.wait() == 130
        for kind, (_, pipe) in imports.items():
            with pipe:
                json.dump(crd(f"{kind}2", a=STRING), pipe)
        assert [process.wait() for process, _ in imports.values()] == [0, 0]
    rows = json.loads(command(tmp_path, "fields", "--json", **database).stdout)["results"]
    assert [row["kind"] for row in rows] in (["A1", "A2"], ["B1", "B2"])


KILLED_WHILE_MIGRATING = """
import os, signal
os.environ["DJANGO_SETTINGS_MODULE"] = "explorer.settings"
from django.db import connection
from explorer.cli.main import run

def die_before_recording(execute, sql, *rest):
    if sql.startswith('INSERT INTO "django_migrations"'):
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(sql, *rest)

with connection.execute_wrapper(die_before_recording):
    run(["sources"])
"""


def test_a_first_command_that_is_killed_while_migrating_spoils_nothing(database, tmp_path):
    variables = environment(tmp_path, **database)
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING], env=variables)
    assert killed.returncode == -signal.SIGKILL
    assert json.loads(command(tmp_path, "sources", "--json", **database).stdout) == {"results": []}
