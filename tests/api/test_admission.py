import io
import json
import zipfile

import jsonschema
import pytest
from django.template.loader import render_to_string
from django.test.client import MULTIPART_CONTENT

from schemas.documents import read_documents, write_yaml
from tests.samples import STRING, WIDGET, codes, crd, obj

MANIFEST = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  sise: 2\n"
KEYLESS = WIDGET.replace("required: [port, protocol]", "required: [port]")
IMMUTABLE = crd(a=STRING | {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]})


def gadget(**fields):
    return {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "a"}, **fields}


@pytest.mark.parametrize("body", [{"text": WIDGET}, {"files": {"a": WIDGET}}, {"files": [crd()]}])
def test_a_crd_is_checked_however_it_is_given(api, body):
    assert [each["accepted"] for each in api("post", "check/", body)["results"]] == [True]


def test_an_imported_crd_has_the_findings_of_its_file_with_their_lines(api, store):
    files = {"bundle.yaml": f"kind: Service\n---\n{KEYLESS}"}
    store(files)
    stored = api("post", "check/", {"source": "demo"})["results"]
    assert stored == api("post", "check/", {"files": files})["results"]
    (error,) = (each for each in stored[0]["findings"] if each["severity"] == "error")
    assert (error["path"], error["line"]) == ("spec.ports[].protocol", 57)


@pytest.mark.parametrize("schemas", [{}, {"source": "demo"}, {"schema": WIDGET}])
def test_a_dry_run_prunes_and_defaults(api, widgets, schemas):
    (result,) = api("post", "dry-run/", {"text": MANIFEST, "strict": False, **schemas})["results"]
    assert (result["valid"], result["pruned"], result["defaulted"]) == (
        True,
        ["spec.sise"],
        ["spec.size"],
    )
    assert not api("post", "dry-run/", {"text": MANIFEST, **schemas})["results"][0]["valid"]


def test_given_schemas_stand_alone_unless_a_source_is_named(api, widgets):
    body = {"text": MANIFEST, "schema": crd(), "strict": False}
    assert not api("post", "dry-run/", body)["results"][0]["valid"]
    assert api("post", "dry-run/", body | {"source": "demo"})["results"][0]["valid"]


def test_an_update(api):
    def is_valid(old):
        body = {"files": gadget(a="x"), "old": gadget(a=old), "schema": IMMUTABLE}
        return api("post", "dry-run/", body)["results"][0]["valid"]

    assert (is_valid("x"), is_valid("z")) == (True, False)


def test_a_crd_among_the_manifests_serves_for_its_kind(api):
    *_, result = api("post", "dry-run/", {"files": [crd(a=STRING), gadget(a=1)]})["results"]
    assert [each["path"] for each in result["findings"] if each["severity"] == "error"] == ["a"]


def test_a_json_schema_named_in_lower_case_serves_for_its_kind(api, store):
    store({"example.com/gadget_v1.json": obj(a=STRING)})
    results = api("post", "dry-run/", {"files": [gadget(a="x"), gadget(a=1)]})["results"]
    assert [each["valid"] for each in results] == [True, False]


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("check/", {}),
        ("check/", {"text": "kind: Pod"}),
        ("check/", {"text": 3}),
        ("dry-run/", {}),
        ("dry-run/", {"text": "a: ["}),
        ("dry-run/", {"text": MANIFEST, "old": "a: ["}),
        ("dry-run/", {"text": MANIFEST, "old": "# nothing"}),
        ("dry-run/", {"text": MANIFEST, "schema": "kind: Pod"}),
        ("exports/sample/", {}),
    ],
)
def test_nothing_to_work_on(api, route, body):
    assert api("post", route, body, status=400)["findings"]


def test_findings_for_ci(client, db):
    def reply(form):
        body = {"files": {"a.yaml": KEYLESS}, "format": form}
        return client.post("/api/v1/check/", body, content_type="application/json")

    assert b"::error file=a.yaml,line=55," in reply("github").content
    assert "error" in [each["level"] for each in reply("sarif").json()["runs"][0]["results"]]


def test_a_sample_is_valid(client, api, widgets):
    for query in ("source=demo", "kind=wd&all=true", "kind=deploy"):
        text = client.get(f"/api/v1/exports/sample/?{query}").content.decode()
        assert [each["valid"] for each in api("post", "dry-run/", {"text": text})["results"]] == [
            True
        ]


def test_a_json_schema_has_a_stable_url_that_follows_the_current_release(client, store):
    url = "/api/v1/exports/jsonschema/{}/example.com/widget_v1.json"
    manifest = read_documents(MANIFEST, "")[0].value
    store({"a": WIDGET}, release="1")
    store({"a": WIDGET.replace("mode:", "sise: {type: integer}\n              mode:")}, release="2")
    jsonschema.validate(
        manifest, client.get(url.format("demo"), headers={"Accept": "text/plain"}).json()
    )
    with pytest.raises(jsonschema.ValidationError, match="sise"):
        jsonschema.validate(manifest, client.get(url.format("demo@1")).json())
    assert codes(client.get(url.format("demo").replace("_v1", "_v9")).json()["findings"]) == [
        "not-found"
    ]


def test_several_kinds_come_as_a_zip(client, store):
    store({"a": WIDGET, "b": crd()})
    archive = zipfile.ZipFile(
        io.BytesIO(client.get("/api/v1/exports/jsonschema/?source=demo").content)
    )
    names = ("gadget_v1", "widget_v1", "widget_v1beta1")
    assert sorted(archive.namelist()) == [f"example.com/{name}.json" for name in names]


@pytest.mark.parametrize("content_type", ["application/json", MULTIPART_CONTENT])
def test_both_are_strict_unless_told_otherwise(client, db, content_type):
    def passed(route, **body):
        return client.post(f"/api/v1/{route}/", body, content_type=content_type).json()["passed"]

    misspelt = WIDGET.replace("minimum", "minimun")
    for route, body in (
        ("check", {"text": misspelt}),
        ("dry-run", {"text": MANIFEST, "schema": WIDGET}),
    ):
        assert (passed(route, **body), passed(route, **body, strict=False)) == (False, True)


def test_a_crd_among_the_manifests_comes_before_a_source_that_was_not_named(api, store):
    store({"a": crd(a=STRING)})
    body = {"files": [crd(a={"type": "integer"}), gadget(a=1)]}
    for source, origin in (("", "files[0]"), ("demo", "demo@default")):
        reply = api("post", "dry-run/", body | {"source": source})
        assert reply["results"][1]["schema"] == origin
        assert codes(reply["findings"]) == ["schema-rival"]


@pytest.mark.parametrize("given", [crd(group="exmaple.com"), crd("Gagdet")])
def test_a_given_schema_that_went_unused_is_reported(api, store, given):
    store({"a": crd()})
    reply = api("post", "dry-run/", {"files": gadget(), "schema": given, "source": "demo"})
    (finding,) = reply["findings"]
    assert (finding["code"], finding["file"]) == ("schema-unused", "schema")
    assert "demo@default" in finding["message"]


@pytest.mark.parametrize("edit", ["", "# Mine.\n"])
def test_the_page_warns_of_its_examples_schema_only_once_it_is_edited(client, store, edit):
    store({"a": crd()})
    schema = {"schema.yaml": render_to_string("dry_run/example_crd.yaml") + edit}
    state = {"text": write_yaml(gadget()), "schema": schema}
    page = client.post("/dry-run/result/", {"state": json.dumps(state)})
    assert (page.status_code, b"went unused" in page.content) == (200, bool(edit))


def test_an_uploaded_kustomization_patches_its_crds(api):
    remove = "[{op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/a}]"
    patches = [{"target": {"kind": "CustomResourceDefinition"}, "patch": remove}]
    schema = {
        "crd.yaml": write_yaml(crd(a=STRING)),
        "kustomization.yaml": write_yaml({"resources": ["crd.yaml"], "patches": patches}),
    }
    reply = api("post", "dry-run/", {"files": gadget(a="x"), "schema": schema})
    assert reply["results"][0]["pruned"] == ["a"]
