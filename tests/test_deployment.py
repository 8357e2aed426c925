"""The container's set-up, as far as it can be tried without a Docker engine."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.parse import quote

import psycopg
import pytest

from tests import postgres
from tests.environment import ROOT, free_port, tool, wait_for
from tests.product import EXECUTABLE, command, environment, serving
from tests.samples import STRING, WIDGET, crd

DOCKERFILE = (ROOT / "Dockerfile").read_text()
SOCKETS = "/var/run/postgresql"
NUL = crd("Odd", **{"a\0b": {"description": "c\0d", "x-kubernetes-e": "\0"}})


@pytest.fixture(scope="module")
def compose():
    return services()


def services(**variables):
    arguments = [tool("docker-compose"), "config", "--format", "json"]
    output = subprocess.check_output(arguments, cwd=ROOT, env=environment("", **variables))
    return json.loads(output)["services"]


def variables_of(service, database_url):
    given = {name: value for name, value in service["environment"].items() if value is not None}
    with psycopg.connect(database_url, autocommit=True) as server:
        (folder,) = server.execute("SHOW unix_socket_directories").fetchone()
        with suppress(psycopg.errors.DuplicateDatabase):
            server.execute("CREATE DATABASE explorer")
        here = f"{quote(folder, safe='')}:{server.info.port}"
    return given | {"DATABASE_URL": given["DATABASE_URL"].replace(quote(SOCKETS, safe=""), here)}


@pytest.fixture(scope="module")
def database_url(postgresql):
    return postgres.new_database(postgresql)


def test_compose_publishes_only_the_app_and_only_on_loopback(compose):
    assert [port["host_ip"] for port in compose["app"]["ports"]] == ["127.0.0.1"]
    assert "ports" not in compose["database"] | compose["worker"]
    assert compose["database"]["volumes"][0]["type"] == "volume"
    assert compose["worker"]["user"] == compose["app"]["user"]
    assert compose["app"]["user"] == re.search(r"^USER (\d+)", DOCKERFILE, re.M)[1] != "0"


def test_compose_passes_settings_on_and_has_a_port_for_each_copy(compose):
    app = services(PORT="8000-8001", CRD_EXPLORER_LOGIN=1)["app"]
    assert (app["ports"][0]["published"], app["ports"][0]["target"]) == ("8000-8001", 8000)
    assert app["environment"]["CRD_EXPLORER_LOGIN"] == "1"
    # An empty list would allow no host, where an unset one allows the usual ones.
    assert compose["app"]["environment"].get("CRD_EXPLORER_IMPORT_HOSTS") is None


def test_the_database_is_reached_by_its_socket_alone_and_no_password_is_known(compose, tmp_path):
    assert services(POSTGRES_PASSWORD="a/b#c%41") == compose
    assert compose["database"]["network_mode"] == "none"
    for service in compose.values():
        assert ("socket", SOCKETS) in [(v["source"], v["target"]) for v in service["volumes"]]
    entrypoint = tmp_path / "docker-entrypoint.sh"
    entrypoint.write_text('#!/bin/sh\necho "$1" "$POSTGRES_PASSWORD"\n')
    entrypoint.chmod(0o755)
    start = [each.replace("$$", "$") for each in compose["database"]["command"]]
    variables = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    first, second = (subprocess.check_output(start, env=variables).split() for _ in range(2))
    assert (first[0], len(first[1])) == (b"postgres", 32) and first != second


def test_compose_with_a_public_name_and_no_login_does_not_start(tmp_path):
    app = services(CRD_EXPLORER_HOSTS="crds.test")["app"]
    variables = {name: value for name, value in app["environment"].items() if value is not None}
    done = command(tmp_path, *app["command"][1:], **variables | {"DATABASE_URL": ""})
    assert (done.returncode, "There is no login" in done.stderr) == (2, True)


@contextmanager
def working(home, service, database_url):
    variables = environment(home, **variables_of(service, database_url))
    arguments = [EXECUTABLE, *service["command"][1:]]
    with subprocess.Popen(arguments, env=variables, stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


def test_the_services_commands_and_health_check_against_postgresql(compose, database_url, tmp_path):
    port = free_port()
    image = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1])
    assert compose["app"]["command"] == [*image, "--no-worker"]
    program, *arguments = compose["app"]["command"]
    _, _, *check = compose["app"]["healthcheck"]["test"]
    check = [sys.executable, *(each.replace("8000", str(port)) for each in check)]
    variables = variables_of(compose["app"], database_url)
    assert program == "crd-explorer"
    assert subprocess.run(check, capture_output=True).returncode != 0
    with serving(tmp_path, [*arguments, "--port", str(port)], port, **variables) as site:
        assert subprocess.run(check).returncode == 0
        assert b"Deployment" in site.fetch("/sources/kubernetes/")
        assert b"containers" in site.fetch("/fields/?search=deploy&marker=patch-merge-key")
        job = site.json("/api/v1/sources/", {"text": WIDGET, "background": True})
        assert job["state"] == "queued"
        with working(tmp_path / "worker", compose["worker"], database_url):
            result = wait_for(lambda: site.json(f"/api/v1/jobs/{job['id']}/")["result"], "the job")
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
        assert json.loads(on_sqlite) == json.loads(on_postgresql)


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


@pytest.mark.parametrize(("tls", "login", "status"), [(1, 1, 0), (1, 0, 0), (0, 1, 1)])
def test_the_deployment_check_passes_behind_tls(tmp_path, tls, login, status):
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    variables = environment(tmp_path, CRD_EXPLORER_TLS=tls, CRD_EXPLORER_LOGIN=login)
    done = subprocess.run(check, env=variables, capture_output=True, text=True)
    assert done.returncode == status, done.stderr


def test_the_secret_key_is_generated_once_and_only_its_owner_can_read_it(tmp_path):
    show = [sys.executable, "-c", "import explorer.settings as s; print(s.DEBUG, s.SECRET_KEY)"]
    first, again, other = (
        subprocess.check_output(show, env=environment(tmp_path / home)).split() for home in "aab"
    )
    assert first == again != other and first[0] == b"False"
    assert (tmp_path / "a" / "secret-key").stat().st_mode & 0o077 == 0
