"""No fix that is offered brings an error, so none turns an accepted CRD into a refused one."""

import os
import random
from collections import Counter

import pytest

from schemas.check.crds import check_crd
from schemas.documents import Document
from schemas.fixes import apply_fix
from schemas.generators.verdicts import judged, with_verdicts
from tests.generators.advice.cases import go_file
from tests.generators.previews import only, preview, schema

SEEDS = int(os.environ.get("CRD_EXPLORER_SEEDS", "40"))
V = "+kubebuilder:validation:"
MARKERS = [
    *(f"{V}{each}" for each in ("UniqueItems=true", "MaxLength=3", "Minimum=5", "MaxItems=1")),
    *(f"{V}{each}" for each in ("Enum=a;b", "Pattern=`(?=a)`", "Type=string", "MaxProperties=2")),
    *(f"{V}{each}" for each in ("Schemaless", "EmbeddedResource", "Required", "Format=date")),
    f'{V}XValidation:rule="self.all(x, x.size() > 0)"',
    f'{V}XValidation:rule="has(self.some_key)"',
    *(f"+kubebuilder:default={each}" for each in ("1", "c", "{a,a}", "{{size: 1}}")),
    *("+listType=map", "+listType=set", "+listMapKey=name", "+mapType=atomic", "+nullable"),
    *("+patchStrategy=merge", "+patchMergeKey=name", "+optional", "+structType=atomic"),
    "+kubebuilder:pruning:PreserveUnknownFields",
    "+kubebuilder:resource:scope=cluster",
    '+kubebuilder:printcolumn:name=A,type=int,JSONPath=".spec.f0"',
]
MISTAKES = [
    lambda marker: marker,
    lambda marker: marker.replace("=", ":", 1),
    lambda marker: marker[1:],
    lambda marker: marker.replace("validation", "valdation").replace("Type", "type"),
    str.lower,
]
GO_TYPES = [
    *("string", "int32", "bool", "[]string", "[]Item", "Item", "map[string]Item", "Names"),
    *("map[string]any", "json.RawMessage", "[]unstructured.Unstructured", "[][]string"),
]
PYTHON_TYPES = ["str", "int", "list[str]", "list[Item]", "Item", "dict[str, Any]", "list[int]"]


def random_files(seed):
    chance = random.Random(seed)

    def comments(lead):
        markers = chance.sample(MARKERS, chance.choice([0, 1, 1, 2]))
        return "".join(f"{lead} {chance.choice(MISTAKES)(each)}\n" for each in markers)

    if seed % 4 == 3:
        fields = (f"{comments('    #')}    f_{n}: {chance.choice(PYTHON_TYPES)}\n" for n in "ab")
        item = "class Item(BaseModel):\n    name: str | None = None\n    some_key: int = 0\n"
        return {"models.py": f"{item}{comments('#')}class FooSpec(BaseModel):\n{''.join(fields)}"}
    tab = "\t//"
    fields = (
        f'{comments(tab)}\tF{n} {chance.choice(GO_TYPES)} `json:"f{n},omitempty"`\n\n' for n in "01"
    )
    item = '\tName string `json:"name,omitempty"`\n\n\tSize int `json:"size,omitempty"`\n'
    types = (
        f"type Spec struct {{\n{''.join(fields)}}}\n\n"
        f"{comments('//')}type Item struct {{\n{item}}}\n\n{comments('//')}type Names []string\n"
    )
    return {"types.go": go_file(types)}


def errors(result):
    return Counter(each.code.name for each in result.findings if each.severity == "error")


def is_accepted(result):
    verdicts = (check_crd(Document(crd, "")) for crd in result.crds)
    return not result.not_generated and all(verdict.accepted for verdict in verdicts)


def test_no_offered_fix_makes_things_worse():
    offered = withheld = 0
    for seed in range(SEEDS):
        files = random_files(seed)
        made = preview(files)
        before = with_verdicts(made)
        fixes = dict.fromkeys(fix for finding in before.findings for fix in finding.fixes)
        offered += len(fixes)
        withheld += len({fix for each in made.findings for fix in each.fixes}) - len(fixes)
        for fix in fixes:
            after = judged(preview(apply_fix(files, fix)))
            assert errors(after) - errors(before) == {}, (seed, fix.title)
            assert is_accepted(after) or not is_accepted(before), (seed, fix.title)
    assert offered > SEEDS and withheld


def marked(marker, go_type):
    return {
        "types.go": go_file(f'type Spec struct {{\n\t// {marker}\n\tF {go_type} `json:"f"`\n}}\n')
    }


@pytest.mark.parametrize("written", ["UniqueItems:true", "uniqueItems=true", "Unique"])
def test_misspelt_unique_items_becomes_a_set(written):
    files = marked(V + written, "[]string")
    (fix,) = only(with_verdicts(preview(files)), "marker-unknown").fixes
    after = with_verdicts(preview(apply_fix(files, fix)))
    assert schema(after, "spec.f")["x-kubernetes-list-type"] == "set"
    assert after.to_json()["passed"]


def test_a_finding_says_why_it_has_no_fix(monkeypatch):
    monkeypatch.setattr("schemas.generators.proving.TRIAL_STEPS", 0)
    finding = only(with_verdicts(preview(marked(f"{V}MaxLenght=3", "int"))), "marker-unknown")
    assert (finding.fixes, "would bring an error" in finding.message) == ((), True)
