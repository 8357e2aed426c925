"""The Go markers that a pruned field's finding offers are proven by a preview."""

import re

import pytest

from schemas.dry_run import unknown_fields
from schemas.dry_run.objects import dry_run
from schemas.generators.verdicts import with_verdicts
from tests.conformance.dry_runs import kinds_of
from tests.dry_run.trying import HEAD, documents, found, tried
from tests.generators.previews import preview
from tests.samples import STRING, obj

SOURCE = """\
// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

%(type)s
type Held struct{}

type GadgetSpec struct {
%(field)s
	Held %(shape)s `json:"held,omitempty"`
}

// +kubebuilder:object:root=true
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              GadgetSpec `json:"spec"`
}
"""
SHAPES = {
    "Held": lambda value: value,
    "*Held": lambda value: value,
    "[]Held": lambda value: [value],
    "map[string]Held": lambda value: {"a": value},
    "[][]Held": lambda value: [[value]],
    "map[string][]Held": lambda value: {"a": [value]},
    "[]map[string]Held": lambda value: [{"a": value}],
}
VALUES = {
    "data": {"kind": "a", "deep": {"b": [1]}},
    "manifest": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "b"}},
}


def previewed(source):
    result = with_verdicts(preview({"types.go": source}))
    return result.crds[0], [each for each in result.findings if each.severity != "info"]


def advised(shape, value):
    """A manifest that holds the value, and the Go source once the finding's advice is followed."""
    manifest = HEAD | {"spec": {"held": SHAPES[shape](value)}}
    parts = {"shape": shape, "type": "", "field": ""}
    (outcome,) = dry_run(documents(manifest), kinds_of(previewed(SOURCE % parts)[0]))
    (advice,) = {each.fixes[-1].title for each in found(outcome, "field-pruned")}
    markers = "\n".join(f"// {marker}" for marker in re.findall(r"\+kubebuilder:\S+", advice))
    return manifest, SOURCE % (parts | {"field" if advice.endswith("field)") else "type": markers})


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize("shape", SHAPES)
def test_following_the_go_advice_keeps_the_data(shape, value):
    manifest, source = advised(shape, VALUES[value])
    crd, findings = previewed(source)
    assert [each.message for each in findings] == []
    assert ("embedded-resource" in str(crd)) == (value == "manifest")
    (outcome,) = dry_run(documents(manifest), kinds_of(crd), strict=True)
    assert outcome.valid and outcome.object["spec"] == manifest["spec"]


def test_no_marker_is_offered_for_an_object_in_place_of_a_string():
    (finding,) = found(tried(obj(a=STRING), {"a": {"b": 1}}), "field-pruned")
    assert finding.fixes == ()


def test_the_work_of_suggesting_names_grows_in_line_with_the_input(monkeypatch):
    compared = []
    monkeypatch.setattr(unknown_fields, "nearest", lambda _, known, __: compared.append(len(known)))

    def work(count):
        compared.clear()
        schema = obj(**{f"known{n}": STRING for n in range(count)})
        assert len(tried(schema, {f"gone{n}": "" for n in range(count)}).pruned) == count
        return sum(compared)

    assert work(600) <= 2 * work(60)
