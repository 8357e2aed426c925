import pytest

from schemas.loaders import kubernetes_file, load
from schemas.merge.outcome import Refused
from schemas.merge.pairing import holds
from tests.merge.apply.stories import GADGET, builtin, manifest, two_file_apply
from tests.samples import STRING, loaded, obj, of_kind


def pod(*containers):
    return {"spec": {"template": {"spec": {"containers": list(containers)}}}}


def told(problems):
    return [(each.code.name, each.side, each.pointer) for each in problems]


def refusal(base, patch, kind=GADGET):
    with pytest.raises(Refused) as caught:
        two_file_apply(base, patch, kind)
    return [each for each in caught.value.problems if each.code.severity == "error"]


def test_a_fragment_of_a_deployment_merges():
    kind = builtin("Deployment")
    first = {"name": "a", "image": "1", "stdin": False, "resources": {"limits": {"cpu": 0.5}}}
    base = manifest(kind, pod(first, {"name": "b", "image": "1"}))
    merged = two_file_apply(base, pod({"name": "b", "image": "2"}), kind)
    stored = {"name": "a", "image": "1", "resources": {"limits": {"cpu": "500m"}}}
    assert holds(merged.object, manifest(kind, pod(stored, {"name": "b", "image": "2"})))
    assert told(merged.problems) == [
        ("merge-result-not-stored", "base", ("spec",)),
        ("merge-result-not-stored", "base", ("spec", "template")),
        ("apply-assumed", "patch", ()),
        ("apply-forced", "patch", ("spec", "template", "spec", "containers", 0, "image")),
    ]


def test_a_fragment_excuses_only_what_it_lacks_itself():
    kind = builtin("Deployment")
    base = pod({"name": "a"}) | {"kind": "Deployment"}
    assert two_file_apply(base, pod({"name": "b"}), kind).object
    (problem,) = refusal(base, pod({"name": "a", "volumeMounts": [{"mountPath": "/"}]}), kind)
    assert problem.message == "spec.template.spec.containers[0].volumeMounts[0].name is required."


def test_the_namespace_of_the_base_stays():
    base = manifest(GADGET, {"metadata": {"namespace": "shop"}})
    assert two_file_apply(base, {}, GADGET).object == base


@pytest.mark.parametrize("name", ["name", "namespace"])
def test_a_patch_for_another_object_is_refused(name):
    base = manifest(GADGET, {"metadata": {"namespace": "shop"}})
    assert told(refusal(base, {"metadata": {name: "other"}})) == [
        ("apply-request", "patch", ("metadata", name))
    ]


def test_a_fault_in_the_base_is_placed_there():
    (problem,) = refusal(manifest(GADGET, {"spec": {"sise": 1}}), {})
    assert (problem.side, problem.pointer) == ("base", ("spec", "sise"))
    assert "Did you mean size?" in problem.message


def test_a_fault_in_the_result_is_placed_at_the_patchs_own_item():
    base = manifest(GADGET, {"spec": {"ports": [{"port": 1}, {"port": 2}]}})
    (problem,) = refusal(base, {"spec": {"ports": [{"port": 2, "name": None}]}})
    assert problem.pointer == ("spec", "ports", 0, "name")
    assert "leave it out" in problem.message


@pytest.mark.parametrize("patch", [[], {"metadata": 1}, {"apiVersion": ["v1"]}])
def test_what_is_no_object_is_refused(patch):
    assert [each.code.name for each in refusal(manifest(GADGET, {}), patch)] == ["apply-request"]


def test_deep_values_meet_the_nesting_limit():
    def nested(depth):
        return {"a": nested(depth - 1)} if depth else 1

    deep, too_deep = (manifest(GADGET, {"spec": {"values": nested(each)}}) for each in (190, 300))
    assert two_file_apply(deep, deep, GADGET).object == deep
    assert [each.code.name for each in refusal(deep, too_deep)] == ["limit-exceeded"]


def test_an_old_release_falls_back_on_patch_markers():
    (kind,) = (each for each in load([kubernetes_file("1.25")]).kinds if each.name == "Deployment")
    base = manifest(kind, pod({"name": "a", "ports": [{"containerPort": 1}]}))
    patch = pod({"name": "a", "ports": [{"containerPort": 1, "protocol": "TCP"}]}, {"name": "b"})
    merged = two_file_apply(base, patch, kind).object
    assert holds(merged, manifest(kind, patch))
    assert len(merged["spec"]["template"]["spec"]["containers"][0]["ports"]) == 1


@pytest.mark.parametrize("form", ["openapi", "json-schema"])
def test_a_published_kind_goes_by_list_type_and_not_by_patch_markers(form):
    items = {"type": "array", "items": obj(name=STRING)}
    keyed = items | {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
    patched = items | {
        "x-kubernetes-patch-strategy": "merge",
        "x-kubernetes-patch-merge-key": "name",
    }
    schema = of_kind("Thing", obj(keyed=keyed, patched=patched))
    document = {"swagger": "2.0", "definitions": {"Thing": schema}} if form == "openapi" else schema
    (kind,) = loaded(document, "thing_v1.json").kinds
    assert kind.format == form
    base, patch = (
        manifest(kind, {"keyed": [{"name": name}], "patched": [{"name": name}]})
        | {"metadata": {"name": "one", "finalizers": [f"a.io/{name}"]}}
        for name in "ab"
    )
    merged = two_file_apply(base, patch, kind).object
    assert (len(merged["keyed"]), len(merged["patched"])) == (2, 1)
    assert merged["metadata"]["finalizers"] == ["a.io/a", "a.io/b"]
