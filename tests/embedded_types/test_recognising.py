import subprocess

import pytest

from schemas.builtin.releases import RELEASES
from schemas.documents import read_documents, write_yaml
from schemas.embedded_types.describing import why_lacked
from schemas.embedded_types.recognising import copies_in, recognise
from schemas.embedded_types.table import TABLE
from schemas.exports.kustomize import kustomize_export
from schemas.extensions import LIST_TYPE
from schemas.index.explain import explain, find_field
from schemas.loaders import files_at, load
from schemas.structural.node import Node
from scripts.embedded_types import table_text
from tests.dry_run.trying import tried
from tests.embedded_types.copying import copy_of
from tests.environment import shared, tool
from tests.samples import PRESERVE, STRING, crd, loaded, obj


def name_of(schema, field=""):
    copy = recognise(Node(schema), field)
    return copy and copy.type.name


def kind_with(pod):
    return loaded(crd(spec=obj(pod=pod))).kinds[0]


def explained(pod, path="spec.pod"):
    return explain(find_field(kind_with(pod), path))


def test_the_table_is_up_to_date():
    assert TABLE.read_text() == table_text()


@pytest.mark.parametrize("release", RELEASES)
def test_a_pod_spec_tells_its_release(release):
    copy = explained(copy_of("PodSpec", release))["copy"]
    assert (copy["type"], copy["releases"]) == ("PodSpec", [release])


@pytest.mark.parametrize("descriptions", [False, True])
@pytest.mark.parametrize(
    ("name", "field"),
    [
        *((each, "x") for each in ("Container", "LabelSelector", "Condition", "Toleration")),
        ("ResourceRequirements", "x"),
        ("SecretKeySelector", "passwordSecret"),
        ("ConfigMapKeySelector", "configMap"),
        ("PodAffinity", "podAffinity"),
        ("PodAntiAffinity", "podAntiAffinity"),
    ],
)
def test_types_are_known_with_and_without_descriptions(name, field, descriptions):
    assert name_of(copy_of(name, descriptions=descriptions), field) == name


def test_a_small_type_needs_its_descriptions():
    assert name_of(copy_of("LocalObjectReference", descriptions=True)) == "LocalObjectReference"
    assert name_of(copy_of("LocalObjectReference"), "localObjectReference") is None
    assert name_of(copy_of("SecretKeySelector"), "password") is None


def test_types_of_ones_own_are_not_taken_for_kubernetes():
    condition = copy_of("Condition", descriptions=True)
    for number, field in enumerate(condition["properties"].values()):
        field["description"] = f"Our own words, number {number}."
    pod = copy_of("PodSpec")["properties"]
    some = {name: pod[name] for name in ("affinity", "tolerations", "nodeSelector", "volumes")}
    template = obj(metadata={"type": "object"}, spec=obj(**some))
    counts = obj(limits=STRING, requests=STRING)
    assert [name_of(each) for each in (condition, obj(**some), template, counts)] == [None] * 4
    found = {path: copy.type.name for path, copy in copies_in(Node(template))}
    assert found == {
        "spec.affinity": "Affinity",
        "spec.tolerations[]": "Toleration",
        "spec.volumes[]": "Volume",
    }


def test_newer_fields_are_named_with_their_release():
    lacks = {x["path"]: x["since"] for x in explained(copy_of("PodSpec", "1.26"))["copy"]["lacks"]}
    assert (lacks["containers[].restartPolicy"], lacks["volumes[].image"]) == ("1.28", "1.31")
    assert explained(copy_of("PodSpec"))["copy"]["lacks"] == []
    why = why_lacked(Node(copy_of("Container", "1.26")), "containers", "restartPolicy")
    assert "Container has it since 1.28" in why
    assert why_lacked(Node(copy_of("Container", "1.26")), "containers", "restartPolice") is None


def test_a_dry_run_says_that_the_copy_lacks_a_pruned_field():
    outcome = tried(obj(pod=copy_of("PodSpec", "1.33")), {"pod": {"hostnameOverride": "a"}})
    (finding,) = [each for each in outcome.findings if each.path == "spec.pod.hostnameOverride"]
    assert "PodSpec has it since 1.34" in finding.message
    assert "Did you mean" not in finding.message


def test_what_is_kept_undeclared_is_not_lacked():
    pod = copy_of("PodSpec", "1.26")
    pod["properties"]["volumes"] = PRESERVE
    pod["properties"]["containers"]["items"] |= PRESERVE
    lacks = {each["path"] for each in explained(pod)["copy"]["lacks"]}
    assert "initContainers[].restartPolicy" in lacks
    assert not lacks & {"containers[].restartPolicy", "volumes[].image"}


def test_fields_added_to_a_copy_stay_the_authors():
    container = copy_of("Container")
    container["properties"]["flavour"] = STRING
    copy = explained(container)["copy"]
    assert (copy["type"], copy["own_fields"], copy["releases"]) == ("Container", ["flavour"], [])
    assert explained(container, "spec.pod.flavour")["own"]
    inner = explained(container, "spec.pod.env")
    assert (inner["own"], inner["kubernetes_type"]) == (False, "EnvVar")
    assert inner["copied_with"] == {"path": "spec.pod", "type": "Container"}


def lost_keys(pod):
    return {each["path"]: each["keys"] for each in explained(pod)["copy"]["lost_keys"]}


def test_merge_keys_are_lost_unless_the_copy_gives_a_list_type():
    pod = copy_of("PodSpec")
    pod["properties"]["volumes"][LIST_TYPE] = "atomic"
    lost = lost_keys(pod)
    assert lost["containers"] == lost["containers[].env"] == ["name"]
    assert lost["containers[].ports"] == ["containerPort", "protocol"]
    assert not lost.keys() & {"volumes", "tolerations"}
    assert "containers" not in lost_keys(copy_of("PodSpec", markers=True))


def test_kustomize_merges_a_copy_as_it_does_a_pod(tmp_path):
    made = kustomize_export([kind_with(copy_of("PodSpec", "1.28"))])
    assert any(each.restored and each.path == "spec.pod.containers[].env" for each in made.lists)
    base = [{"name": "a", "env": [{"name": "X"}], "args": ["1"]}, {"name": "b"}]
    patch = [{"name": "a", "env": [{"name": "Y"}], "args": ["2"]}]
    for name, containers in (("base", base), ("patch", patch)):
        pod, named = {"containers": containers}, {"metadata": {"name": "x"}}
        gadget = {"apiVersion": "example.com/v1", "kind": "Gadget", "spec": {"pod": pod}}
        objects = [gadget | named, {"apiVersion": "v1", "kind": "Pod", "spec": pod} | named]
        (tmp_path / f"{name}.yaml").write_text("---\n".join(map(write_yaml, objects)))
    (tmp_path / "openapi.json").write_text(made.text)
    listed = "resources: [base.yaml]\npatches: [{path: patch.yaml}]\n"
    (tmp_path / "kustomization.yaml").write_text(listed + made.lines_to_paste())
    printed = subprocess.check_output([tool("kustomize"), "build", tmp_path], text=True)
    specs = {x.value["kind"]: x.value["spec"] for x in read_documents(printed, "built")}
    assert specs["Gadget"]["pod"] == specs["Pod"]
    assert [len(each.get("env", ())) for each in specs["Pod"]["containers"]] == [2, 0]


def test_real_crds_name_the_release_that_they_were_built_with():
    kinds = load(files_at([shared("corpus/crds/keda"), shared("corpus/crds/zora")])).kinds
    by_name = {kind.name: kind for kind in kinds}
    job = explain(find_field(by_name["ScaledJob"], "spec.jobTargetRef"))["copy"]
    assert (job["type"], job["releases"]) == ("JobSpec", ["1.35"])
    embedded = {each["type"] for each in explain(find_field(by_name["Plugin"], ""))["copies"]}
    assert {"EnvVar", "ResourceRequirements", "SecurityContext"} <= embedded


def test_one_field_or_a_kinds_head_tells_no_type():
    named = obj(name=STRING | {"description": "Name is the name of the unhealthy node."})
    assert name_of(named, "unhealthyNodes") is None
    assert name_of(copy_of("PodOS", descriptions=True), "os") == "PodOS"
    head = copy_of("Pod", descriptions=True)["properties"]
    any_kind = obj(
        **{x: head[x] for x in ("apiVersion", "kind", "metadata")}, spec=obj() | PRESERVE
    )
    assert name_of(any_kind, "template") is None
