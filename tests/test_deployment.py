"""The container's set-up, as far as it can be tried without a Docker engine."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import postgres
from tests.environment import ROOT, free_port, tool, wait_for
from tests.product import command, environment, serving
from tests.samples import STRING, WIDGET, crd

DOCKERFILE = (ROOT / "Dockerfile").read_text()
NUL = crd("Odd", **{"a\0b": {"description": "c\0d", "x-kubernetes-e": "\0"}})


@pytest.fixture(scope="module")
def compose():
    arguments = [tool("docker-compose"), "config", "--format", "json"]
    return json.loads(subprocess.check_output(arguments, cwd=ROOT))["services"]


@pytest.fixture(scope="module")
def database_url():
    with postgres.running() as url:
        yield url


def test_compose_publishes_only_the_app_and_only_on_loopback(compose):
    assert [port["host_ip"] for port in compose["app"]["ports"]] == ["127.0.0.1"]
    assert (
        "ports" not in compose["database"] and compose["database"]["volumes"][0]["type"] == "volume"
    )
    assert compose["app"]["user"] == re.search(r"^USER (\d+)", DOCKERFILE, re.M)[1] != "0"


def test_the_images_start_command_and_health_check_against_postgresql(
    compose, database_url, tmp_path
):
    port = free_port()
    program, *arguments = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1])
    _, _, *check = compose["app"]["healthcheck"]["test"]
    check = [sys.executable, *(each.replace("8000", str(port)) for each in check)]
    variables = compose["app"]["environment"] | {"DATABASE_URL": database_url}
    assert program == "crd-explorer"
    assert subprocess.run(check, capture_output=True).returncode != 0
    with serving(tmp_path, [*arguments, "--port", str(port)], port, **variables) as site:
        assert subprocess.run(check).returncode == 0
        assert b"Deployment" in site.fetch("/sources/kubernetes/")
        assert b"containers" in site.fetch("/fields/?search=deploy&marker=patch-merge-key")
        job = site.json("/api/v1/sources/", {"text": WIDGET, "background": True})
        result = wait_for(lambda: site.json(f"/api/v1/jobs/{job['id']}/")["result"], "the worker")
        assert result["kinds"] == 2
    assert not (tmp_path / "catalog.sqlite3").exists()


def test_postgresql_and_sqlite_give_the_same_answers(database_url, tmp_path):
    (tmp_path / "a.yaml").write_text(f"{WIDGET}---\n{json.dumps(NUL)}", encoding="utf-8")
    for line in (
        "import a.yaml --name same",
        "fields --source same",
        "fields --source same --search SIZE --type integer",
        "fields --source same --key port --marker list-type=map",
        "explain Odd --source same",
        "reindex same",
    ):
        on_sqlite, on_postgresql = (
            command(tmp_path, *line.split(), "--json", cwd=tmp_path, check=True, **variables).stdout
            for variables in ({}, {"DATABASE_URL": database_url})
        )
        assert on_sqlite == on_postgresql


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_imports_of_one_name_at_once_leave_one_whole_release(request, tmp_path, database):
    variables = (
        {} if database == "sqlite" else {"DATABASE_URL": request.getfixturevalue("database_url")}
    )

    def run(*arguments, **more):
        return json.loads(
            command(tmp_path, *arguments, "--json", check=True, **variables, **more).stdout
        )

    def import_kind(kind):
        return run("import", "-", "--name", "race", stdin=json.dumps(crd(kind, a=STRING, b=STRING)))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(import_kind, "ABC"))
    first, second = run("fields", "--source", "race")["results"]
    assert first["kind"] == second["kind"]


def test_serving_beyond_loopback_must_be_asked_for(tmp_path):
    done = command(tmp_path, "serve", "--host", "0.0.0.0")
    assert (done.returncode, "CRD_EXPLORER_OPEN" in done.stderr) == (2, True)


def test_the_default_release_is_loaded_once_and_a_busy_port_is_a_finding(tmp_path):
    with serving(tmp_path) as site:
        assert [each["release"] for each in site.json("/api/v1/sources/")["results"]] == ["1.36"]
        command(tmp_path, "remove", "kubernetes", check=True)
        second = command(tmp_path, "serve", "--port", site.url.rpartition(":")[2])
        assert (second.returncode, "Cannot listen" in second.stderr) == (2, True)
        assert site.json("/api/v1/sources/")["count"] == 0


def test_manage_py_works_as_in_any_django_project(tmp_path):
    for arguments in (["check"], ["migrate"], ["migrate", "--check"]):
        manage = [sys.executable, ROOT / "manage.py", *arguments]
        assert (
            subprocess.run(manage, env=environment(tmp_path), capture_output=True).returncode == 0
        )
