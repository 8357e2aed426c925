import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.merge.test_engines import TCP, UDP, widget
from tests.samples import WIDGET, codes

PAIR = {"base": widget(ports=[TCP, UDP]), "patch": widget(ports=[UDP])}


def test_one_engine_and_all(api, widgets):
    assert api("post", "merge/", PAIR | {"engine": "kustomize"})["lost"] == ["spec.ports[0]"]
    assert len(api("post", "merge/", PAIR)["results"]) == 5


@pytest.mark.parametrize(
    ("engine", "patch"),
    [
        ("merge-patch", {"spec": {"size": 2}}),
        ("merge-patch", "spec: {size: 2}"),
        ("merge-patch", {"patch.yaml": "spec: {size: 2}"}),
        ("json-patch", [{"op": "replace", "path": "/spec/size", "value": 2}]),
    ],
)
def test_a_patch_is_json_or_text(api, engine, patch):
    reply = api("post", "merge/", {"base": widget(), "patch": patch, "engine": engine})
    assert reply["object"]["spec"] == {"size": 2}


def test_uploads(api):
    files = {
        name: SimpleUploadedFile(name, json.dumps(each).encode()) for name, each in PAIR.items()
    }
    reply = api("post", "merge/", files | {"schema": WIDGET, "engine": "apply"}, multipart=True)
    assert reply["object"]["spec"]["ports"] == [TCP, UDP]


def test_steps(api):
    steps = [{"manager": name, "object": widget(size=size)} for name, size in (("a", 1), ("b", 2))]
    reply = api("post", "merge/", {"steps": steps, "schema": WIDGET})
    assert reply["results"][1]["conflicts"][0]["manager"] == "a"
    assert reply["object"]["spec"]["size"] == 1


@pytest.mark.parametrize("body", [{}, {"base": widget()}, PAIR | {"engine": "helm"}])
def test_refusals(api, body):
    assert api("post", "merge/", body, status=400)["findings"]


def test_fields_by_verdict(api, widgets):
    reply = api("get", "fields/", {"merge": ["disagree", "apply=merge"], "facets": True})
    assert reply["results"][0]["merge"] == {
        "strategic": "unsupported",
        "kustomize": "replace",
        "apply": "merge",
    }
    assert {"value": "disagree", "count": reply["count"]} in reply["facets"]["merge"]
    api("get", "fields/", {"merge": "helm=merge"}, status=400)


def test_the_file_for_kustomize(api, widgets):
    document = api("get", "exports/kustomize/", {"source": "demo"})
    merged = api("post", "merge/", PAIR | {"engine": "kustomize", "openapi": document})
    assert merged["lost"] == []
    summary = api("post", "exports/kustomize/", {"schema": WIDGET, "summary": True})
    assert [each["path"] for each in summary["lists"]] == ["spec.ports"]
    api("post", "exports/kustomize/", {"schema": WIDGET, "merge_key": "Widget"}, status=400)


def test_the_patch_table(api, client, widgets):
    table = api("get", "exports/patch-table/", {"source": "demo"})
    assert api("post", "exports/patch-table/", {"source": "demo", "table": json.dumps(table)})[
        "verified"
    ]
    broken = json.dumps(table).replace('"protocol"', '"other"')
    reply = api("post", "exports/patch-table/", {"source": "demo", "table": broken})
    assert not reply["verified"]
    assert codes(reply["findings"])
    source = client.get("/api/v1/exports/patch-table/?source=demo&format=go&package=merging")
    assert "\npackage merging\n" in source.text
    api("get", "exports/patch-table/", status=400)


def test_a_merge_and_its_steps_carry_the_account(api, widgets):
    steps = {"steps": [{"manager": "a", "object": widget()}]}
    for body in (PAIR, PAIR | {"engine": "apply"}, steps):
        reply = api("post", "merge/", body)
        assert reply["passed"]
        assert [each["origin"] for each in reply["coverage"]["schemas"]] == ["demo@default"]
    assert api("post", "merge/", PAIR | {"openapi": ""}, status=400)["findings"]
    api("post", "merge/", steps | {"merge_key": "Widget:spec.tags"}, status=400)


@pytest.mark.parametrize("name", ["kustomize", "patch-table", "sample", "jsonschema"])
def test_a_failed_export_is_no_file(api, name):
    assert api("post", f"exports/{name}/", {"schema": WIDGET, "summary": True})["passed"]
    broken = {"schema": {"a.yaml": WIDGET, "b.yaml": "kind: CustomResourceDefinition\na: ["}}
    assert api("post", f"exports/{name}/", broken, status=400)["coverage"]["unread"]
    assert not api("post", f"exports/{name}/", broken | {"summary": True})["passed"]


def test_an_unserved_version_has_no_schema_url(client, store):
    store({"w.yaml": WIDGET.replace("true\n    storage: false", "false\n    storage: false")})
    url = "/api/v1/exports/jsonschema/demo/example.com/widget_{}.json"
    assert [client.get(url.format(each)).status_code for each in ("v1", "v1beta1")] == [200, 404]


@pytest.mark.parametrize("edit", ["", "# Mine.\n"])
def test_the_page_warns_of_an_examples_schema_only_once_it_is_edited(client, widgets, edit):
    example, *_ = client.get("/merge/").context["examples"].values()
    state = PAIR | {"schema": {"schema.yaml": example["schema"] + edit}}
    page = client.post("/merge/result/", {"state": json.dumps(state)})
    assert (page.status_code, b"went unused" in page.content) == (200, bool(edit))
