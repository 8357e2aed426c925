"""Whose code is advised on, and how options, releases and patches change the advice."""

import json

import pytest

from schemas.fixes import apply_fix
from schemas.generators.preview import PreviewOptions
from tests.generators.advice.cases import GO, advice, codes_of, go_file

CASES = {case.name: case.files for case in GO}
SHARED_TYPE = """package shared

type Limits struct {
\t// +kubebuilder:validation:Maxlength=3
\tHosts []string `json:"host_names"`
\tNext *Limits `json:"next,omitempty"`
}
"""
USES_IT_TWICE = """package v1

import "example.org/lib/shared"

type KiteSpec struct {
\tA shared.Limits `json:"a"`
\tB shared.Limits `json:"b"`
}
"""


def test_a_type_used_twice_is_advised_on_once():
    files = {
        "go.mod": "module example.org/lib\n",
        "v1/t.go": USES_IT_TWICE,
        "shared/t.go": SHARED_TYPE,
    }
    expected = ["json-name-snake-case", "list-type-missing", "marker-unknown", "recursive-type"]
    assert codes_of(files) == expected


def test_of_a_dependency_only_a_cycle_is_told_and_at_the_users_field():
    files = {
        "go.mod": "module example.org/kite\nrequire example.org/lib v1.0.0\n",
        "v1/t.go": USES_IT_TWICE,
        "vendor/example.org/lib/shared/t.go": SHARED_TYPE,
    }
    (finding,) = advice(files)
    assert (finding.code.name, finding.file, finding.line) == ("recursive-type", "v1/t.go", 6)
    assert {edit.file for edit in finding.fixes[0].edits} == {"v1/t.go"}


@pytest.mark.parametrize("name", ["own_metadata", "template_metadata"])
def test_the_embedded_metadata_option_settles_nested_metadata(name):
    assert codes_of(CASES[name], options=PreviewOptions(embedded_metadata=True)) == []


def test_a_fault_that_a_patch_mends_is_not_reported():
    path = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/top"
    value = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    patch = [{"op": "add", "path": f"{path}/properties/children/items", "value": value}]
    options = PreviewOptions(patches=(("patch.json", json.dumps(patch)),))
    assert "recursive-type" not in codes_of(CASES["recursive_list"], options=options)


def test_a_marker_of_a_later_release_is_reported_under_an_earlier_one():
    types = "// +kubebuilder:validation:AtLeastOneOf=a\ntype Spec struct {\n"
    files = {"types.go": go_file(types + '\tA string `json:"a,omitempty"`\n}\n')}
    (finding,) = advice(files, options=PreviewOptions("0.19"))
    assert "before controller-gen 0.20" in finding.message
    assert advice(files) == []


def test_before_0_23_a_named_list_takes_its_list_type_on_the_type():
    files, options = CASES["unmarked_lists"], PreviewOptions("0.22")
    (finding,) = [each for each in advice(files, options=options) if each.path == "spec.ports"]
    fixed = apply_fix(files, finding.fixes[0])
    assert "// +listMapKey=name\ntype Ports" in fixed["types.go"]
    assert codes_of(fixed, options=options) == ["list-type-missing"] * 3


def test_a_map_that_holds_itself_overflows_the_deep_copy_generator():
    types = 'type Spec struct {\n\tF Tree `json:"f"`\n}\n\ntype Tree map[string]Tree\n'
    assert "deep-copy-fails" in codes_of({"types.go": go_file(types)})


def test_the_older_marker_turns_deep_copy_off_with_any_word_but_true():
    types = "type Spec struct{}\n\n// +k8s:deepcopy-gen=%s\ntype Store interface{}\n"
    assert codes_of({"types.go": go_file(types % "nil")}) == []
    assert codes_of({"types.go": go_file(types % "true")}) == ["deep-copy-fails"]


def test_two_storage_versions_are_refused():
    text = go_file("type Spec struct{}\n").replace(
        "type Widget", "// +kubebuilder:storageversion\ntype Widget"
    )
    files = {"v1/t.go": text, "v2/t.go": text.replace("package v1", "package v2")}
    first, second = advice(files)
    assert first.code.name == second.code.name == "kind-refused"
    assert advice(apply_fix(files, first.fixes[0])) == []
