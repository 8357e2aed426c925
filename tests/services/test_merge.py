import pytest

from explorer.services.merge import MergeRequest
from schemas.merge.engines import ENGINES
from tests.overlays import folders
from tests.samples import STRING, crd_yaml, obj
from tests.services.faces import Job, written


def shown(answer):
    if "kustomizations" in answer:
        return [f"{each['file']}:{each['line']}" for each in folders.losses_in(answer)]
    results = [answer] if "engine" in answer else answer["results"]
    return [each.get("manager") or ENGINES[each["engine"]] for each in results]


JOB = Job(
    MergeRequest,
    "merge",
    "merge/",
    ("/merge/", "/merge/managers/", "/merge/overlays/"),
    "/merge/result/",
    shown,
    words={
        "steps": lambda steps: [f"--step={x['manager']}={written(x['object'])[0]}" for x in steps]
    },
    offers_sarif=True,
)


def gadget(item, name="a"):
    head = f"apiVersion: example.com/v1\nkind: Gadget\nmetadata: {{name: {name}}}\n"
    return f"{head}spec: {{items: [{{name: {item}}}]}}\n"


CRD = {"crd.yaml": crd_yaml(spec=obj(items={"type": "array", "items": obj(name=STRING)}))}
PAIR = {"base": {"base.yaml": gadget("x")}, "patch": {"patch.yaml": gadget("z")}}
TWO = {name: {f"{name}.yaml": f"{gadget(name)}---\n{gadget(name, 'b')}"} for name in PAIR}
STEPS = [{"manager": name, "object": {f"{name}.yaml": gadget(name)}} for name in ("flux", "helm")]
POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}\n"
# `hostnameOverride` came with 1.34.
NEWER_POD = {"new.yaml": POD.replace("spec: {", "spec: {hostnameOverride: b, ")}
ACROSS = {"kubernetes": ["1.33", "1.36"]}
ON_RELEASES = [
    ACROSS | {"base": {"base.yaml": POD}, "patch": NEWER_POD, "engine": ["kustomize"]},
    ACROSS | {"steps": [{"manager": "flux", "object": NEWER_POD}]},
]
EMPTIED = folders.base() | folders.overlay(folders.gadget(items=[]))
OUTSIDE = EMPTIED | folders.overlay(folders.gadget(tags=["two"]), resources=["../base/gadget.yaml"])
CASES = [
    {"kustomization": EMPTIED | folders.overlay(folder="old"), "exclude": ["old"], "schema": CRD},
    {"kustomization": EMPTIED, "objects": True, "source": "demo"},
    {"kustomization": OUTSIDE, "load_restrictor": "LoadRestrictionsNone", "schema": CRD},
    *ON_RELEASES,
    PAIR | {"schema": CRD},
    PAIR | {"all_sources": False},
    PAIR | {"schema": CRD, "engine": ["kustomize-export"], "merge_key": ["Gadget:spec.items=name"]},
    PAIR | {"source": "demo", "last_applied": {"last.yaml": gadget("x")}},
    PAIR | {"schema": CRD, "openapi": {"openapi.yaml": "definitions: {}"}},
    TWO | {"all_sources": True, "object": "Gadget/b"},
    {"steps": STEPS, "source": "demo"},
    {"steps": STEPS, "source": "other"},
]

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    for name in ("demo", "other"):
        store(CRD, name)


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    JOB.assert_every_field_is_reachable(CASES)


@pytest.mark.parametrize("case", ON_RELEASES)
def test_the_release_that_refuses_is_the_one_shown(case):
    answer = JOB.by_api(case)
    assert answer["releases"] == {"1.33": False, "1.36": True}
    assert (answer["shown_release"], answer["passed"]) == ("1.33", False)
    assert {"kube-apiserver 1.33", "kube-apiserver 1.36"} <= set(answer["coverage"]["answers_as"])


def test_steps_fail_on_a_release_that_lacks_their_kind():
    claim = "apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata: {name: a}\nspec: {}\n"
    answer = JOB.by_api(ACROSS | {"steps": [{"manager": "flux", "object": {"a.yaml": claim}}]})
    assert (answer["passed"], answer["releases"]["1.36"]) == (False, True)
    assert not answer["releases"]["1.33"]


@pytest.mark.parametrize("title", ["Containers merge, tolerations do not", "A JSON patch"])
def test_the_server_takes_the_pages_examples_of_workloads(client, title):
    example = client.get("/merge/").context["examples"][title]
    assert JOB.by_api(example)["passed"]


@pytest.mark.django_db
def test_an_upload_reads_no_base_from_the_servers_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(EMPTIED)
    paths = ["../base", f"{tmp_path}/base", f"{tmp_path}/base/gadget.yaml"]
    files = folders.overlay(resources=paths) | {"apps.yaml": folders.flux(path="./base")}
    answer = JOB.by_api({"kustomization": files, "objects": True})
    assert [each["objects"] for each in answer["kustomizations"]] == [[]] and not answer["passed"]
