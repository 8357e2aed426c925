"""Two web and two worker processes, each with a home of its own, share one catalog."""

import json
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle

import pytest

from tests import postgres
from tests.catalog.servers import web_server
from tests.environment import wait_for
from tests.product import serving, started
from tests.samples import STRING, codes, crd

KINDS = 12


@dataclass
class Team:
    sites: list
    workers: list
    remote: object

    def start(self, **body):
        return self.sites[0].json("/api/v1/sources/", body | {"background": True})["id"]

    def wait(self, job, *states, seconds=90):
        """Asks the server that did not take the job."""

        def if_reached():
            now = self.sites[1].json(f"/api/v1/jobs/{job}/")
            return now["state"] in states and now

        return wait_for(if_reached, f"the job to be {states}", seconds)


@contextmanager
def running_team(folder, database_url):
    """All four start at once, on an empty database."""
    with ExitStack() as stack:
        remote = stack.enter_context(web_server())
        shared = {"DATABASE_URL": database_url, "CRD_EXPLORER_IMPORT_HOSTS": remote.host}
        workers = [stack.enter_context(started(folder / n, "worker", **shared)) for n in "ab"]

        def serve(name):
            return stack.enter_context(serving(folder / name, worker=False, **shared))

        with ThreadPoolExecutor() as pool:
            sites = list(pool.map(serve, "cd"))
        assert all(worker.stdout.readline().startswith("Waiting") for worker in workers)
        yield Team(sites, workers, remote)


@pytest.fixture(scope="module", params=["postgresql", "sqlite"])
def team(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    url = f"sqlite:///{folder}/shared.sqlite3"
    if request.param == "postgresql":
        url = postgres.new_database(request.getfixturevalue("postgresql"))
    with running_team(folder, url) as running:
        yield running


def edition(number):
    """Every kind has the field eN, and odd editions have one kind more."""
    count = KINDS + number % 2
    return {f"{n}.json": json.dumps(crd(f"K{n}", **{f"e{number}": STRING})) for n in range(count)}


def read_whole(site):
    """Reads pages and the API, holds each reply to one whole edition, and returns which."""

    def whole(paths, *counts):
        number = int(paths[0][1:])
        assert {len(paths), *counts} == {KINDS + number % 2} and set(paths) == {paths[0]}
        return number

    fields = site.json("/api/v1/fields/?source=demo")
    assert {row["source"] for row in fields["results"]} == {"demo"}
    kinds = site.json("/api/v1/kinds/?source=demo")
    assert kinds["count"] == len(kinds["results"]) >= KINDS
    assert {row["source"] for row in kinds["results"]} == {"demo"}
    assert site.json("/api/v1/explain/?target=K0&source=demo")["source"] == "demo"
    grid = site.fetch("/sources/demo/").decode()
    assert len(set(re.findall(r"/kinds/demo/default/\S+/(K\d+)/", grid))) >= KINDS
    assert re.search(rb'data-path="e\d+"', site.fetch("/kinds/demo/default/example.com/v1/K0/"))
    return whole([row["path"] for row in fields["results"]], fields["count"])


def test_the_default_release_is_loaded_once(team):
    first, second = (site.json("/api/v1/sources/kubernetes/") for site in team.sites)
    assert first == second and len(first["releases"]) == 1


def test_ten_readers_see_only_whole_releases_while_two_workers_replace_them(team):
    is_over, seen = threading.Event(), set()

    def read(site):
        while not is_over.is_set():
            seen.add(read_whole(site))

    team.wait(team.start(name="demo", files=edition(0)), "done")
    with ThreadPoolExecutor(10) as pool:
        readers = [
            pool.submit(read, site) for site, _ in zip(cycle(team.sites), range(10), strict=False)
        ]
        try:
            for number in range(1, 7, 2):
                pair = [team.start(name="demo", files=edition(number + n)) for n in (0, 1)]
                assert [team.wait(job, "done", "failed")["state"] for job in pair] == ["done"] * 2
        finally:
            is_over.set()
    for reader in readers:
        reader.result()
    assert len(seen) > 1


@pytest.mark.parametrize("team", ["postgresql"], indirect=True)
def test_cancelling_frees_a_worker_and_a_stopped_or_killed_one_is_noticed(team):
    slow = [team.start(name=f"slow{n}", url=f"{team.remote.url}/slow") for n in range(3)]
    for job in slow[:2]:
        team.wait(job, "running")
    assert team.wait(slow[2], "queued", seconds=1)
    assert team.sites[1].json(f"/api/v1/jobs/{slow[0]}/", method="DELETE")["state"] == "cancelled"
    team.wait(slow[2], "running")

    team.workers[0].send_signal(signal.SIGTERM)
    team.workers[1].send_signal(signal.SIGKILL)
    findings = [team.wait(job, "failed", seconds=30)["result"]["findings"] for job in slow[1:]]
    assert [codes(each) for each in findings] == [["import-interrupted"]] * 2
    assert len({each[0]["message"] for each in findings}) == 2
    assert team.workers[0].wait() == 0
    assert team.sites[0].fetch("/").count(b"stopped during the import") == 2
