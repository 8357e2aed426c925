import io
import json
import os
import shlex
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from explorer.cli.main import run
from tests.repository.objects import CONFIG_MAP
from tests.services.faces import written

SCHEMA = json.dumps(
    {"type": "object", "properties": {"spec": {"properties": {"size": {"type": "integer"}}}}}
)
GADGET = "apiVersion: shop.example.com/v1\nkind: Gadget\nmetadata: {name: a}\nspec: {size: big}\n"
CATALOG = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
IN_CATALOG = "schemas/shop.example.com/gadget_v1.json"
WRONG = [("value-type", "a.yaml", "spec.size")]


@pytest.mark.parametrize(
    ("options", "name"),
    [
        (f"--schema-location=none --schema-location schemas/{CATALOG}", IN_CATALOG),
        (
            "-schema-location default -schema-location schemas",
            "schemas/master-standalone-strict/gadget-shop-v1.json",
        ),
        (
            "-kubernetes-version 1.33.2 -schema-location=schemas",
            "schemas/v1.33.2-standalone/gadget-shop-v1.json",
        ),
    ],
)
def test_a_local_location(repository, options, name):
    answer = repository({"a.yaml": GADGET, "b.yaml": CONFIG_MAP, name: SCHEMA}, options)
    assert (answer.errors, answer.result("a.yaml")["schema"]) == (WRONG, name)
    assert answer.result("b.yaml")["checked"] == "full"


def test_a_manifest_cannot_lead_out_of_a_location(repository):
    files = {
        "a.yaml": GADGET.replace("shop.example.com", ".."),
        "gadget_v1.json": SCHEMA,
        "s/a.json": "1",
    }
    assert repository(files, f"--schema-location s/{CATALOG}").errors[0][0] == "no-schema"


def test_bad_templates_and_schemas_are_refused(repository):
    assert repository({"a.yaml": GADGET}, "--schema-location {{.Kind}}.json").status == 2
    options = f"--schema-location schemas/{CATALOG} --ignore-missing-schemas"
    assert repository({IN_CATALOG: "{}"}, options).errors == [("nothing-found", IN_CATALOG, None)]


def test_a_url_is_fetched_once_and_an_outage_is_no_pass(repository, tmp_path):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code, *_):
            asked.append(int(code))

    files = {"a.yaml": GADGET, "b.yaml": GADGET.replace("Gadget", "Gizmo"), IN_CATALOG: SCHEMA}
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/schemas/{CATALOG}"
        options = f"--ignore-missing-schemas --schema-location {url} --cache"
        assert [repository(files, f"{options} .kept").errors for _ in range(2)] == [WRONG] * 2
        server.shutdown()
    assert sorted(asked) == [200, 404]
    for entry in Path(".kept").iterdir():
        os.utime(entry, (0, 0))
    answer = repository(files, f"{options} .kept")
    assert (answer.errors, answer.found("warning")[0]["code"]) == (WRONG, "schema-stale")
    assert {each[0] for each in repository(files, f"{options} .new").errors} == {"fetch-failed"}


def test_kubeconforms_command_line(cli, monkeypatch, capsys):
    written({IN_CATALOG: SCHEMA})
    piped = f"{GADGET}---\n{CONFIG_MAP}---\napiVersion: v1\nkind: Secret\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    location = "'schemas/{{ .Group }}/{{ .ResourceKind }}_{{ .ResourceAPIVersion }}.json'"
    line = f"dry-run -skip=Secret -strict -summary -n 8 -output text -schema-location {location}"
    assert run(shlex.split(line)) == 1
    assert capsys.readouterr().out.startswith("2 objects: 1 not valid, 1 valid\n")


@pytest.mark.parametrize(
    ("flags", "files"),
    [
        ("--strict --summary", {}),
        ("--n 4 --exit-on-error --verbose=false", {}),
        ("-summary", {"crd-explorer.toml": "", "a.yaml": CONFIG_MAP}),
    ],
)
def test_a_pipe_is_read_with_two_dashes_and_in_a_project(cli, monkeypatch, flags, files):
    written(files)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(GADGET.encode())))
    assert run(["dry-run", *flags.split()]) == 1


def test_kubeconforms_filters(repository, cli):
    files = {"a.yaml": CONFIG_MAP, "b.yaml": "a: ["}
    answer = repository(files, r"-ignore-filename-pattern b\.ya?ml -reject v1/ConfigMap")
    assert answer.errors == [("kind-rejected", "a.yaml", None)]
    assert [cli(f"dry-run a.yaml {x}").status for x in ("-output tap", "-skip")] == [2, 2]
