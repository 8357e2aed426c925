import json

import pytest

from tests.samples import WIDGET, crd_yaml

TIGHTER = WIDGET.replace("enum: [fast, slow]", "enum: [fast]").replace(
    "list-type: atomic", "list-type: set"
)
SLOW = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {mode: slow}\n"


@pytest.fixture
def releases(store):
    store({"widget.yaml": WIDGET}, release="1")
    store({"widget.yaml": TIGHTER}, release="2")


def found(reply):
    return {(each["code"], each["path"]) for each in reply["changes"]}


def test_files_and_releases_give_the_same_changes(api, releases):
    expected = {("enum-narrowed", "spec.mode"), ("list-type-changed", "spec.args")}
    assert found(api("post", "diff/", {"old": WIDGET, "new": TIGHTER})) == expected
    assert found(api("get", "diff/", {"old": "demo@1", "new": "demo"})) == expected
    assert found(api("post", "diff/", {"old": "demo@1", "new": {"a.yaml": TIGHTER}})) == expected


def test_examples_manifests_and_accepted_changes(api, releases):
    body = {"old": "demo@1", "new": "demo@2", "only": "validation", "examples": True}
    reply = api(
        "post",
        "diff/",
        body | {"manifests": SLOW, "accept": "- {code: enum-narrowed, path: spec.mode}"},
    )
    (change,) = reply["changes"]
    assert change["accepted"]
    assert change["example"]["object"]["spec"]["mode"] == "slow"
    assert [each["outcome"] for each in reply["manifests"]] == ["refused"]


def test_two_versions_of_one_side(api, widgets):
    reply = api("get", "diff/", {"old": "demo", "versions": ["v1beta1", "v1"]})
    assert ("type-changed", "spec.size") in found(reply)


def test_models_against_the_catalog(api, store):
    model = "from typing import TypedDict\nclass ToySpec(TypedDict):\n    n: {}\n"
    crds = api("post", "preview/", {"language": "python", "files": {"m.py": model.format("int")}})[
        "crds"
    ]
    store({"toy.json": crds[0]})
    reply = api("post", "diff/", {"old": "demo", "new": {"m.py": model.format("str")}})
    assert [(each["code"], each["line"]) for each in reply["changes"]] == [("type-changed", 3)]


def test_built_in_releases_need_no_import(api):
    reply = api("get", "diff/", {"old": "1.28", "new": "kubernetes@1.36", "only": "merge"})
    assert {each["category"] for each in reply["changes"]} == {"merge"}


@pytest.mark.parametrize(
    ("form", "part"),
    [
        ("markdown", "### Breaking"),
        ("github", "::error"),
        ("sarif", '"ruleId"'),
        ("accept", "code:"),
    ],
)
def test_formats(client, releases, form, part):
    assert (
        part in client.get("/api/v1/diff/", {"old": "demo@1", "new": "demo", "format": form}).text
    )


def test_refusals(api, releases):
    api("get", "diff/", {"old": "demo"}, status=400)
    api("get", "diff/", {"old": "demo@1", "new": "demo@9"}, status=404)
    api("get", "diff/", {"old": "demo", "versions": "v1"}, status=400)


def test_a_fields_history(api, client, releases):
    history = api("get", "explain/", {"target": "wd.spec.args"})["history"]
    assert [(each["release"], each["event"], each["after"]) for each in history] == [
        ("1", "present", None),
        ("2", "marker", "set"),
    ]
    page = client.get("/kinds/demo/2/example.com/v1/Widget/?path=spec.args").text
    assert "/kinds/demo/1/example.com/v1/Widget/?path=spec.args" in page


def test_unknown_types_are_no_pass_in_the_api_or_on_the_page(api, client):
    model = "from pydantic import BaseModel\nfrom far import A, B\nclass ToySpec(BaseModel):\n  x: "
    sides = {"old": f"{model}A\n", "new": f"{model}B\n"}
    reply = api("post", "diff/", sides)
    assert (reply["passed"], len(reply["coverage"]["unjudged"])) == (False, 2)
    assert {each.get("side") for each in reply["findings"]} >= {"old", "new"}
    assert "No verdict" in client.post("/compare/result/", {"state": json.dumps(sides)}).text


def test_history_does_not_take_an_unread_file_for_a_removal(api, store):
    store({"w.yaml": WIDGET}, release="1")
    store({"w.yaml": "spec: [\n", "g.yaml": crd_yaml()}, release="2")
    store({"w.yaml": WIDGET}, release="3")
    history = api("get", "explain/", {"target": "wd.spec.args"})["history"]
    assert [each["event"] for each in history] == ["present", "unknown"]


def test_the_page_proves_a_removed_field_in_a_strict_dry_run(client, db):
    sides = {"old": crd_yaml(a={"type": "string"}), "new": crd_yaml()}
    reply = client.post("/compare/example/", {"state": json.dumps(sides), "changes": "0"})
    assert '"strict": true' in reply.text
