"""Replaces a release many times over, and SIGKILLs each attempt at another point.

Run as `killing.py command|worker FOLDER SEED`, it prints what the catalog holds after each. It
forks, so that Django loads only once.
"""

import json
import os
import random
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path

from explorer.cli.main import run
from explorer.startup import open_catalog

KINDS = 4


def main(way, folder, seed):
    from django.db import connection
    from django.utils import timezone

    from explorer.catalog import expiry, job_runs, job_states, jobs, release_writer, sources
    from explorer.catalog.importing import Request
    from explorer.catalog.search import FieldSearch
    from explorer.models import Job, Kind, Release, Upload
    from schemas.index.query import FieldQuery
    from schemas.loaders import files_at
    from tests.samples import STRING, crd

    # Several transactions for a small import, and no waiting for a heartbeat.
    release_writer._ROWS_PER_TRANSACTION = job_states._SECONDS_FOR_A_LATE_BEAT = 0
    job_states.DEAD_AFTER = timedelta(milliseconds=-1)

    def attempt(edition, statements=None, seconds=None):
        for n in range(KINDS):
            (folder / f"{n}.json").write_text(json.dumps(crd(f"K{n}", **{edition: STRING})))
        if way == "worker":
            job = jobs.start_import(Request(files_at([folder]), "demo", "default"))
        connection.close()
        (reading, writing), started = os.pipe(), time.monotonic()
        if not (child := os.fork()):
            done = []

            def count(execute, *query):
                done.append(execute(*query))
                os.write(writing, b".")
                if len(done) == statements:
                    os.kill(os.getpid(), signal.SIGKILL)
                return done[-1]

            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            with connection.execute_wrapper(count):
                if way == "worker":
                    job_runs.run(job.pk)
                else:
                    run(["import", str(folder), "--name", "demo"])
            os._exit(0)
        os.close(writing)
        if seconds is not None:
            time.sleep(seconds)
            os.kill(child, signal.SIGKILL)
        with os.fdopen(reading) as dots:
            ran = len(dots.read())
        was_killed = os.waitpid(child, 0)[1] != 0
        took = time.monotonic() - started
        if way == "worker":
            job = jobs.find_job(job.pk)
            jobs.cancel(job.pk)
        seen = {
            "edition": edition,
            "killed": was_killed,
            "paths": [row["path"] for row in FieldSearch(FieldQuery())],
            "kinds": [release.kinds.count() for release in sources.published()],
            "job": way == "worker" and jobs.job_json(job),
        }
        print(json.dumps(seen), flush=True)
        return ran, took

    attempt("first")
    total, took = attempt("second")
    chance = random.Random(seed)
    # The last statements publish the release, so each of them is tried.
    for point in (*chance.sample(range(1, total - 10), 6), *range(total - 10, total + 1)):
        attempt(f"statement{point}", statements=point)
    for n in range(6):
        attempt(f"moment{n}", seconds=chance.uniform(0, took))
    attempt("last")
    Release.objects.filter(source=None).update(expires_at=timezone.now() - expiry.GRACE)
    jobs.tidy()
    left = [table.objects.count() for table in (Release, Kind, Upload)]
    print(json.dumps({"left": left, "running": Job.objects.filter(state="running").count()}))


if __name__ == "__main__":
    os.environ["CRD_EXPLORER_WORKER"] = "1"
    with open_catalog(every_app=True):
        main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
