from dataclasses import replace

import pytest
from django.test import Client

from explorer.catalog.importing import Request, import_files
from explorer.services.dry_run import DryRunRequest
from tests.samples import STRING, crd_yaml, obj
from tests.services.faces import Job, written

JOB = Job(
    DryRunRequest,
    "dry-run",
    "dry-run/",
    ("/dry-run/",),
    "/dry-run/result/",
    shown=lambda answer: [f"{each['kind']} {each['name']}" for each in answer["results"]],
    own_machine={"beside", "hidden"},
    sent_as={"files": "text"},
    offers_sarif=True,
)


def manifest(kind):
    return f"apiVersion: example.com/v1\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{a: x}}\n"


FILES = {"files": {"a.yaml": manifest("Gadget"), "b.yaml": manifest("Gizmo")}}
SCHEMA = {"schema": {"crd.yaml": crd_yaml(spec=obj(b=STRING))}}
# `hostnameOverride` came with 1.34.
POD = """apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  hostnameOverride: b
  containers: [{name: a, image: a}]
"""
CASES = [
    {"files": {"pod.yaml": POD}, "kubernetes": ["1.32-1.33", "1.36"]},
    FILES | SCHEMA | {"source": "demo"},
    FILES | SCHEMA | {"all_sources": True, "strict": False},
    FILES | {"all_sources": False},
    FILES | {"source": "demo", "old": {"old.yaml": manifest("Gizmo")}},
    FILES | SCHEMA | {"ignore_missing_schemas": True, "all_sources": False},
    {"files": {"pod.yaml": POD.replace("name: a", 'name: "${A}"')}, "allow_variables": True},
    FILES | SCHEMA | {"exclude": "b.*", "reject": "Gadget"},
    FILES | SCHEMA | {"skip": "Secret,example.com/v1/Gizmo"},
]
FOLDER = {
    "files": {
        "app/a.yaml": manifest("Gadget"),
        "app/b.yaml": manifest("Gadget"),
        "app/kustomization.yaml": "resources: [a.yaml, b.yaml]\n",
        "app/settings.yaml": "colour: blue\n",
    },
    "objects": False,
} | SCHEMA

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    store({f"{kind}.yaml": crd_yaml(kind, spec=obj(a=STRING)) for kind in ("Gadget", "Gizmo")})


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    JOB.assert_every_field_is_reachable([*CASES, FOLDER])


def test_one_answer_for_a_folder():
    lines = [
        "2 objects: 2 not valid",
        "4 files: 2 checked, 2 skipped",
        "1 overlay",
        "1 more like it",
    ]
    words = {"files": lambda files: written(files) and ["app"]}
    answer = replace(JOB, words=words, shown=lambda _: lines).assert_one_answer(FOLDER)
    assert [each["object"] for each in answer["results"]] == [None, None]


@pytest.mark.parametrize("name", ["render", "schema_location", "cache"])
def test_the_server_runs_no_program_and_reads_no_location(name):
    answer = JOB.by_api(FOLDER | {name: "true"})
    assert answer["findings"][0]["code"] == "parameter-ignored"
    assert answer["summary"] == JOB.by_api(FOLDER)["summary"]


def test_uploads_with_the_same_name_stay_apart():
    def sent(*names):
        parts = (
            f'--b\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'
            f"{manifest(kind)}\r\n"
            for name, kind in zip(names, ("Gadget", "Gizmo"), strict=True)
        )
        body = "".join(parts) + "--b--\r\n"
        reply = Client().post("/api/v1/dry-run/", body, "multipart/form-data; boundary=b").json()
        assert [each["status"] for each in reply["summary"]["files"]] == ["checked"] * 2
        return [(each["file"], each["kind"]) for each in reply["results"]]

    assert sent("x.yaml", "x.yaml") == [("x.yaml", "Gadget"), ("x (2).yaml", "Gizmo")]
    assert sent("a/x.yaml", "../b/x.yaml") == [("a/x.yaml", "Gadget"), ("b/x.yaml", "Gizmo")]


def test_like_findings_are_told_once_with_their_releases():
    answer = JOB.by_api(CASES[0])
    (result,) = answer["results"]
    assert result["releases"] == answer["releases"] == {"1.32": False, "1.33": False, "1.36": True}
    assert (result["valid"], result["shown_release"], result["checked"]) == (False, "1.33", "full")
    (error,) = (each for each in result["findings"] if each["severity"] == "error")
    assert error["message"].startswith("On 1.32 to 1.33: ")
    assert len(answer["coverage"]["answers_as"]) == len(answer["kubernetes"]) == 3


def test_findings_that_name_their_own_release_are_alike():
    lease = "apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: a}\n"
    (result,) = JOB.by_api({"files": {"a.yaml": lease}, "kubernetes": "1.32-1.33"})["results"]
    (note,) = result["findings"]
    assert (result["checked"], "Kubernetes 1.32 to 1.33" in note["message"]) == ("schema", True)


def test_a_release_in_the_catalog_judges_only_if_it_is_asked_for():
    import_files(Request.for_kubernetes("1.33"))
    for case, schema in (
        ({}, "Kubernetes 1.36"),
        ({"kubernetes": "1.32"}, "Kubernetes 1.32"),
        ({"kubernetes": "1.33"}, "kubernetes@1.33"),
        ({"source": "kubernetes"}, "kubernetes@1.33"),
    ):
        assert JOB.by_api({"files": {"pod.yaml": POD}} | case)["results"][0]["schema"] == schema
