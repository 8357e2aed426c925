"""Catalogs that the first release made must open whole, with no step by hand."""

import gzip
import json
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest

from tests import postgres
from tests.product import command, environment, serving

FIXTURE = Path(__file__).parent / "fixtures/first_release"
FOLDERS = {"widgets@1.0": "widgets-1.0", "widgets@1.1": "widgets-1.1", "fleet@default": "fleet"}
# Dies when the second of a release's parts has been inserted, but not committed.
KILLED_SEARCH = """
import os, signal
from explorer.startup import open_catalog
with open_catalog():
    from django.db.models.signals import post_save
    from explorer.catalog.index import building
    from explorer.catalog.search import FieldSearch
    from explorer.models import IndexPart
    from schemas.index.query import FieldQuery

    def die(**_):
        if IndexPart.objects.count() == 2:
            os.kill(os.getpid(), signal.SIGKILL)

    building.FIELDS_PER_PART = 0
    post_save.connect(die, IndexPart)
    FieldSearch(FieldQuery(), ["widgets@1.1"])
"""


def unpacked(name):
    return gzip.decompress((FIXTURE / f"{name}.gz").read_bytes())


@dataclass
class Catalog:
    home: Path
    variables: dict
    answers: dict

    def fields(self, *arguments):
        done = command(self.home, "fields", "--json", *arguments, **self.variables)
        return json.loads(done.stdout)["results"]

    def query(self, sql):
        url = self.variables.get("DATABASE_URL")
        database = psycopg.connect(url) if url else sqlite3.connect(self.home / "catalog.sqlite3")
        with closing(database):
            return database.execute(sql).fetchall()

    def indexed_releases(self):
        return sorted(self.query("SELECT release_id FROM explorer_indexpart"))


@pytest.fixture(params=["sqlite", "postgresql"])
def catalog(request, tmp_path):
    answers = json.loads(unpacked(f"{request.param}.answers.json"))
    if request.param == "sqlite":
        (tmp_path / "catalog.sqlite3").write_bytes(unpacked("catalog.sqlite3"))
        return Catalog(tmp_path, {}, answers)
    url = postgres.new_database(request.getfixturevalue("postgresql"))
    with psycopg.connect(url) as database:
        database.execute(unpacked("postgresql.sql"))
    return Catalog(tmp_path, {"DATABASE_URL": url}, answers)


def as_before(now, before):
    """Today's answer without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: as_before(now[key], before[key]) for key in before if key in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(as_before, now, before))
    return now


def test_it_answers_as_it_did_and_has_verdicts(catalog):
    with serving(catalog.home, worker=False, **catalog.variables) as site:
        for route, before in catalog.answers.items():
            assert as_before(site.json(f"/api/v1/{route}"), before) == before, route
        assert len(catalog.indexed_releases()) == 4
        for reference, folder in FOLDERS.items():
            source, release = reference.split("@")
            assert site.json(f"/api/v1/fields/?source={reference}")["results"] == [
                row | {"source": source, "release": release}
                for row in catalog.fields("--schema", FIXTURE / "files" / folder)
            ]
        found = site.json("/api/v1/fields/?source=widgets&merge=disagree&facets=true")
        assert [row["path"] for row in found["results"]][:2] == ["sizes", "spec.ports"]
        assert {"value": "disagree", "count": found["count"]} in found["facets"]["merge"]
        assert b"Took the place" in site.fetch("/fields/?search=pace")
        assert b"ports" in site.fetch("/kinds/widgets/1.0/example.com/v1/Widget/")


def test_an_upgrade_that_is_killed_is_finished_by_the_next_processes_at_once(catalog):
    releases = "SELECT id, name, imported_at, field_count FROM explorer_release ORDER BY id"
    before = catalog.query(releases)
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_SEARCH], env=environment(catalog.home, **catalog.variables)
    )
    assert (killed.returncode, catalog.indexed_releases()) == (-signal.SIGKILL, [])
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: catalog.fields(), range(3))
    assert others == [first, first]
    assert len(first) == sum(release[3] for release in before)
    assert catalog.query(releases) == before
    assert catalog.indexed_releases() == [release[:1] for release in before]
