import json
import re

import pytest

from schemas.documents import write_yaml
from schemas.exports.kustomize import kustomize_export
from schemas.loaders import load
from tests.overlays.folders import (
    COMPONENT,
    CRD,
    DEPLOYMENT,
    GADGET,
    ONLY_A,
    answer_for,
    base,
    codes_in,
    deployment,
    gadget,
    kustomization,
    line_in,
    losses_in,
    operations,
    overlay,
)
from tests.samples import WIDGET, inputs

ARGS = "spec.template.spec.containers[0].args"
SILENT, ASKED = "merge-loses-data", "overlay-replaces"
B = {"name": "b"}


@pytest.mark.parametrize(
    ("patch", "lost", "code"),
    [
        (gadget(items=ONLY_A), ["spec.items[1]"], SILENT),
        (gadget(items=[B, {"name": "a"}]), ["spec.items[0].size"], SILENT),
        (gadget(items=[]), ["spec.items[0]", "spec.items[1]"], SILENT),
        (gadget(tags=["two"]), ["spec.tags[0]"], SILENT),
        (gadget(items=[{"name": "a", "$patch": "delete"}]), ["spec.items[1]"], SILENT),
        (gadget(**{"$patch": "replace", "tags": ["one"]}), ["spec.items"], ASKED),
        (deployment(args=["--level=debug"]), [f"{ARGS}[1]"], SILENT),
        (operations(("add", "/spec/items", ONLY_A)), ["spec.items[1]"], SILENT),
        (operations(("add", "/metadata/labels", {"x": "z"})), ["metadata.labels.app"], SILENT),
        (operations(("replace", "/spec/items", ONLY_A)), ["spec.items[1]"], ASKED),
        (operations(("replace", "/spec/items/0", {"name": "a"})), ["spec.items[0].size"], ASKED),
    ],
)
def test_what_a_patch_does_not_name_is_lost(patch, lost, code):
    (result,) = answer_for(base() | overlay(patch))["results"]
    assert result["lost"] == lost
    told = [x for x in result["findings"] if x["code"] in (SILENT, ASKED)]
    assert [(x["code"], x["path"], bool(x["fixes"])) for x in told] == [
        (code, x, True) for x in lost
    ]


@pytest.mark.parametrize(
    "patch",
    [
        gadget(items=None),
        gadget(items=[B | {"size": "big"}, *ONLY_A, {"name": "c"}]),
        gadget(items=[{"name": "a", "size": None}, B]),
        gadget() + "$patch: delete\n",
        deployment(args=["--tls", "--level=debug"]),
        deployment(**{"$patch": "delete"}),
        operations(("remove", "/spec/items/0")),
        operations(("add", "/spec/items/0", {"name": "c"})),
        operations(("replace", "/spec/tags/0", "two")),
        operations(("replace", "/spec/tags", ["two"]), ("add", "/spec/tags/-", "one")),
    ],
)
def test_what_a_patch_names_or_repeats_is_no_loss(patch):
    answer = answer_for(base() | overlay(patch))
    assert [each["lost"] for each in answer["results"]] == [[]] and answer["passed"]


def test_both_lines_are_those_that_a_person_wrote():
    added = operations(("add", "/spec/items/0", {"name": "middle"}))
    files = base() | overlay(added, folder="mid", namePrefix="x-")
    files |= overlay({"patch": f"\n{gadget(items=ONLY_A)}"}, resources=["../mid"])
    first, second = losses_in(answer_for(files))
    assert (first["path"], first["file"]) == ("spec.items[0]", "mid/kustomization.yaml")
    assert line_in(files, first["file"], first["line"] + 1) == "name: middle"
    assert line_in(files, second["file"], second["line"]) == "- name: b"
    assert line_in(files, second["patch_file"], second["patch_line"]) == "items:"


def test_an_item_keeps_its_line_when_a_merge_has_moved_it():
    first = deployment().replace("main", "side")
    files = base() | overlay(first, deployment(args=["--tls"]))
    (loss,) = losses_in(answer_for(files))
    assert loss["path"] == "spec.template.spec.containers[1].args[0]"
    assert line_in(files, loss["file"], loss["line"]) == "- --level=info"


def test_an_item_that_kustomize_loses_while_merging_is_lost():
    twice = (
        DEPLOYMENT + "        env:\n        - {name: A, value: x}\n        - {name: A, value: z}\n"
    )
    (loss,) = losses_in(
        answer_for(base() | {"base/deployment.yaml": twice} | overlay(deployment(image="a")))
    )
    assert (loss["value"], loss["line"]) == ({"name": "A", "value": "x"}, 15)


def test_a_loss_that_overlays_share_is_reported_once():
    files = base(patches=[{"patch": gadget(tags=["two"])}])
    files |= kustomization("part", **COMPONENT, patches=[{"patch": gadget(items=ONLY_A)}])
    for name in ("dev", "prod"):
        files |= overlay(folder=f"in-{name}", namePrefix=name)
        files |= overlay(folder=name, resources=[f"../in-{name}"], components=["../part"])
    both = ["dev/kustomization.yaml", "prod/kustomization.yaml"]
    assert [(x["lost"], x["kustomizations"]) for x in answer_for(files)["results"]] == [
        (["spec.tags[0]"], both),
        (["spec.items[1]"], both),
    ]


def test_a_secret_loses_keys_but_shows_no_value():
    files = base(secretGenerator=[{"name": "s", "literals": ["password=hunter2"]}])
    answer = answer_for(files | overlay(operations(("add", "/data", {"a": "Yg=="}), kind="Secret")))
    assert [each["path"] for each in losses_in(answer)] == ["data.password"]
    assert "aHVudGVy" not in json.dumps(answer["results"])


def following_the_fix(files):
    """Runs the export that the first loss's fix names, and adds it to the overlay."""
    fix = losses_in(answer_for(files, CRD))[0]["fixes"][0]["title"]
    assert "crd-explorer export kustomize" in fix
    keys = re.findall(r"--merge-key '?([^' ]+)", fix)
    export = kustomize_export(load(inputs({"crd.yaml": CRD})).kinds, keys)
    export.require_good_keys()
    listing = files["prod/kustomization.yaml"] + export.lines_to_paste()
    return answer_for(
        files | {"prod/openapi.json": export.text, "prod/kustomization.yaml": listing}
    )


def built(answer, kind):
    return next(x for x in answer["kustomizations"][0]["objects"] if x["kind"] == kind)


@pytest.mark.parametrize("step", [1, -1])
def test_with_the_export_a_custom_resource_and_a_deployment_both_merge(step):
    answer = following_the_fix(
        base() | overlay(*[gadget(items=ONLY_A), deployment(image="a")][::step])
    )
    assert codes_in(answer) == []
    assert built(answer, "Gadget")["spec"]["items"] == [*ONLY_A, B]
    assert len(built(answer, "Deployment")["spec"]["template"]["spec"]["containers"]) == 2


def test_with_the_export_strings_are_united_and_a_delete_takes_one_item():
    patch = gadget(tags=["two"], items=[{"name": "a", "$patch": "delete"}])
    answer = following_the_fix(base() | overlay(gadget(tags=["three"]), patch))
    assert codes_in(answer) == []
    assert built(answer, "Gadget")["spec"] == {"items": [B], "tags": ["two", "three", "one"]}


def test_with_the_export_one_port_stays_on_both_protocols():
    def service(*ports):
        head = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "dns"}}
        return write_yaml(head | {"spec": {"ports": list(ports)}})

    tcp, udp = ({"port": 53, "protocol": each} for each in ("TCP", "UDP"))
    files = base() | {"base/deployment.yaml": service(tcp, udp)}
    answer = following_the_fix(files | overlay(gadget(items=ONLY_A), service(udp | {"name": "u"})))
    assert built(answer, "Service")["spec"]["ports"] == [tcp, udp | {"name": "u"}]


def test_an_openapi_file_without_kubernetes_own_kinds_loses_containers():
    files = base() | overlay(deployment(args=["--level=x", "--tls"]), openapi={"path": "o.json"})
    (loss,) = losses_in(answer_for(files | {"prod/o.json": '{"definitions": {}}'}))
    assert loss["summary"] == "name: side" and "takes the place of" in loss["why"]
    assert "`crd-explorer export kustomize -o" in loss["fixes"][0]["title"]


def test_a_crd_that_the_kustomization_builds_is_the_schema():
    files = base() | {"base/gadget.yaml": f"{GADGET}---\n{CRD}"} | overlay(gadget(items=ONLY_A))
    (loss,) = losses_in(answer_for(files))
    assert loss["markers"]["list-type"] == "map" and "--merge-key" not in loss["fixes"][0]["title"]


def test_a_loss_deep_in_a_crd_has_its_line():
    schema = "/spec/versions/1/schema/openAPIV3Schema/properties/spec"
    kind = "CustomResourceDefinition"
    first = operations(("add", f"{schema}/required/-", "added"), kind=kind)
    files = base() | {"base/gadget.yaml": WIDGET}
    files |= overlay(first, operations(("add", f"{schema}/required", []), kind=kind))
    *written, added = losses_in(answer_for(files))
    assert (added["value"], added["file"]) == ("added", "prod/kustomization.yaml")
    assert written and all(x["value"] in line_in(files, x["file"], x["line"]) for x in written)
