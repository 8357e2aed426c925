"""An import stores schemas, and nothing else of the importer's."""

import io
import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from gzip import decompress
from pathlib import Path

import psycopg
import pytest

from explorer.catalog import job_runs, jobs, sources
from explorer.catalog.backups.restoring import restore_backup
from explorer.catalog.backups.writing import write_backup
from explorer.catalog.importing import Request
from explorer.catalog.redaction import Redactor
from explorer.cli.main import run
from explorer.models import Kind
from tests import postgres
from tests.catalog.servers import web_server
from tests.catalog.stored import as_text, everything_stored
from tests.catalog.test_first_release import as_before
from tests.environment import wait_for
from tests.product import command, environment, serving
from tests.samples import STRING, WIDGET, as_bytes, codes, crd, crd_yaml, inputs, obj, tarred

OLD = Path(__file__).parent / "fixtures/before_trimming"
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n"
LISTED = {"apiVersion": "v1", "kind": "Secret", "stringData": {"password": "hunter2"}}
FILES = {
    "all.yaml": f"{SECRET}---\n{WIDGET}",
    "joined.yaml": SECRET + crd_yaml("Joined"),
    "list.json": {"kind": "List", "items": [LISTED, crd("Listed")]},
    "chart.tgz": tarred({"a.yaml": f"{crd_yaml('Packed')}---\n{SECRET}", "secret.yaml": SECRET}),
    "cut.tgz": tarred({"secret.yaml": SECRET})[:-30],
}


def test_a_secret_is_in_neither_the_database_nor_a_backup(store):
    store(FILES)
    write_backup(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as backup:
        saved = as_text([map(backup.read, backup.namelist())])
    assert "Widget" in saved and "hunter2" not in saved + everything_stored()
    assert {kind.line for kind in Kind.objects.filter(name="Widget")} == {6}


def test_a_secret_does_not_wait_in_the_queue_and_the_result_is_the_same(store, settings):
    settings.HAS_WORKER = True
    job = jobs.start_import(Request(inputs(FILES), "queued", "default"))
    assert "Packed" in everything_stored() and "hunter2" not in everything_stored()
    job_runs.run(job.pk)
    queued, direct = jobs.find_job(job.pk).result, store(FILES)
    assert queued["kinds"] == direct["kinds"] == 5
    assert sorted(codes(queued["findings"])) == sorted(codes(direct["findings"]))


def test_paths_start_at_the_imports_own_root(db, client, tmp_path, capsys):
    files = {
        "crds/widget.yaml": WIDGET,
        "crds/again/widget.yaml": WIDGET.replace("size", "length"),
        "crds/bad.yaml": "a: [",
        "shop.io/cart_v1.json": obj(total=STRING),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(as_bytes(content))
    run(["import", f"{tmp_path}//crds/", str(tmp_path / "shop.io/cart_v1.json")])
    assert f"{tmp_path}/crds/bad.yaml:2" in capsys.readouterr().err
    assert tmp_path.name not in everything_stored()
    assert b"crds/bad.yaml" in client.get("/sources/crds/").content
    assert run(["reindex"]) == 0
    assert set(Kind.objects.filter(release__current=True).values_list("group", "file")) == {
        ("example.com", "crds/widget.yaml"),
        ("shop.io", "shop.io/cart_v1.json"),
    }


def test_a_token_in_a_urls_fragment_is_not_stored(db):
    with web_server() as remote:
        assert run(["import", f"{remote.url}/widget.yaml#token=hunter2"]) == 0
    assert "/widget.yaml" in everything_stored() and "hunter2" not in everything_stored()


@pytest.mark.parametrize(
    ("origin", "files", "shown"),
    [
        ("config/crd", ["config/crd/a.yaml"], ["config/crd", "config/crd/a.yaml"]),
        ("/home/al ice/my crds/", ["/home/al ice/my crds/a"], ["my crds/", "my crds/a"]),
        ("../../alice/crds", ["../../alice/crds/a"], ["crds", "crds/a"]),
        ("/h/1/c /h/2/c", ["/h/1/c/a", "/h/2/c/a"], ["1/c 2/c", "1/c/a", "2/c/a"]),
        ("/home/a/x.tgz /home/a/empty", ["/home/a/x.tgz/b"], ["x.tgz empty", "x.tgz/b"]),
        ("/home/a/c/templates", ["/home/a/c/templates/a"], ["templates", "templates/a"]),
        ("file:///home/a/r.git//crds@v1", ["crds/a"], ["r.git//crds@v1", "crds/a"]),
        (
            "https://h/a.tgz#t=1",
            ["https://h/a.tgz#t=1/b"],
            ["https://h/a.tgz", "https://h/a.tgz/b"],
        ),
        ("https://h/a.yaml#secret", [], ["https://h/a.yaml"]),
        ("https://h/r.git#t=1", [], ["https://h/r.git"]),
        ("https://h/r.git#v1.0", [], ["https://h/r.git#v1.0"]),
    ],
)
def test_what_is_shown_of_a_place(origin, files, shown):
    redactor = Redactor(origin, files)
    assert [redactor.origin, *map(redactor.shown, files)] == shown


def test_a_name_that_was_made_from_a_fragment_loses_it():
    redactor = Redactor("https://h/widget.yaml#token=hunter2", [])
    assert redactor.source_name("widget.yaml-token-hunter2", ["widget"]) == "widget-2"
    assert redactor.source_name("chosen", []) == "chosen"


def test_an_older_backup_is_restored_whole_and_without_them(db):
    with (OLD / "backup.zip").open("rb") as stream:
        results = restore_backup(stream)["results"]
    assert [(each["source"], each["kinds"]) for each in results] == [
        ("shop", 5),
        ("lists", 1),
        ("lists", 1),
        ("fetched", 2),
    ]
    assert codes(sources.find_release("shop").findings) == ["skipped", "syntax", *["skipped"] * 2]
    assert not any(word in everything_stored() for word in ("hunter2", "alice"))


def test_an_upgrade_that_is_killed_before_its_vacuum_is_finished_by_the_next_start(tmp_path):
    file = tmp_path / "catalog.sqlite3"
    file.write_bytes(decompress((OLD / "catalog.sqlite3.gz").read_bytes()))
    killed = (
        "import os; from explorer import startup; from explorer.catalog import vacuum; "
        "vacuum.run = lambda _: os._exit(9); startup.open_catalog().__enter__()"
    )
    assert subprocess.run([sys.executable, "-c", killed], env=environment(tmp_path)).returncode == 9
    command(tmp_path, "sources")
    assert b"hunter2" not in b"".join(map(Path.read_bytes, tmp_path.glob("catalog.sqlite3*")))
    with closing(sqlite3.connect(file)) as database:
        assert not database.execute(
            "SELECT 1 FROM django_migrations WHERE name = 'vacuum'"
        ).fetchall()


@pytest.mark.parametrize("vendor", ["sqlite", "postgresql"])
def test_an_upgrade_keeps_all_kinds_and_queued_jobs_and_clears_the_rest(vendor, request, tmp_path):
    file, variables = tmp_path / "catalog.sqlite3", {}
    if vendor == "sqlite":
        file.write_bytes(decompress((OLD / "catalog.sqlite3.gz").read_bytes()))
        assert b"hunter2" in file.read_bytes()
    else:
        url = variables["DATABASE_URL"] = postgres.new_database(request.getfixturevalue(vendor))
        with psycopg.connect(url) as database:
            database.execute(decompress((OLD / "postgresql.sql.gz").read_bytes()))

    def query(sql):
        with closing(psycopg.connect(url) if variables else sqlite3.connect(file)) as database:
            return database.execute(sql).fetchall()

    def stored():
        tables = ("original", "upload", "release", "kind", "job")
        return as_text(row for table in tables for row in query(f"SELECT * FROM explorer_{table}"))

    def files_of_tables():
        return query("SELECT pg_relation_filenode('explorer_original')") if variables else []

    assert "hunter2" in stored() and "alice" in stored()
    before = files_of_tables()
    listed = json.loads(command(tmp_path, "sources", "--json", **variables).stdout)["results"]
    assert [(each["name"], each["release"]) for each in listed] == [
        ("fetched", "default"),
        ("lists", "v2.0.0-rc.2"),
        ("shop", "default"),
    ]
    assert listed[2]["releases"][0]["errors"] == 1
    assert "hunter2" not in stored() and "alice" not in stored()
    assert not query("SELECT 1 FROM django_migrations WHERE app LIKE '%tasks%'")
    if variables:
        assert files_of_tables() != before
    else:
        held = b"".join(each.read_bytes() for each in tmp_path.glob("catalog.sqlite3*"))
        assert b"hunter2" not in held and b"alice" not in held

    answers = json.loads(decompress((OLD / f"{vendor}.answers.json.gz").read_bytes()))
    with serving(tmp_path, **variables) as site:
        wait_for(lambda: query("SELECT 1 FROM explorer_job WHERE state = 'done'"), "the queued job")
        assert site.json("/api/v1/sources/queued/", method="DELETE")["results"][0]["kinds"] == 2
        for route in ("kinds/", "fields/?page_size=1000"):
            old = answers[route]["results"]
            old = [{key: row[key] for key in row if key != "file"} for row in old]
            new = site.json(f"/api/v1/{route}")["results"]
            assert sorted(map(str, as_before(new, old))) == sorted(map(str, old))
    checked = command(tmp_path, "check", "--source", "shop", "--json", **variables).stdout
    places = {(each["file"], each["line"]) for each in json.loads(checked)["results"]}
    assert ("crds/all.yaml", 6) in places
