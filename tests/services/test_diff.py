import io
import json
from pathlib import Path

import pytest
from django.test import Client

from explorer.services.diff import DiffRequest
from tests.cli import conftest as commands
from tests.samples import WIDGET, codes, zipped
from tests.services.faces import Job, written


class DiffJob(Job):
    def by_page(self, case):
        """The page marks its editors with the changes too, so its findings are not the API's."""
        assert downloaded(case, "json") == self.by_api(case)
        return super().by_page(case).replace('<script id="outcome"', "<script")


def downloaded(case, form):
    reply = Client().post("/compare/result/", {"state": json.dumps(case), "format": form})
    assert reply["Content-Disposition"].startswith("attachment")
    return json.loads(reply.text) if form in ("json", "sarif") else reply.text


def side(value):
    return [value] if isinstance(value, str) else written(value)


def shown(answer):
    yield from (each["what"].replace("`", "") for each in answer["changes"])
    yield from (each["example"]["message"] for each in answer["changes"] if each["example"])
    yield from (f"{each['kind']} {each['name']}" for each in answer["manifests"] or ())


JOB = DiffJob(
    DiffRequest,
    "diff",
    "diff/",
    ("/compare/",),
    "/compare/result/",
    shown=shown,
    own_machine=set(),
    words={"old": side, "new": side},
)

MODELS = """// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Toy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ToySpec `json:"spec"`
}

type ToySpec struct {
	// The size of the toy.
	Size int32 `json:"size"`
}
"""
MORE_FIELDS = """// How large the toy is.
	Size int32 `json:"size"`
	Ratio float64 `json:"ratio,omitzero"`
	Template Template `json:"template"`
	secret string `json:"secret,omitempty"`
}

type Template struct {
	metav1.ObjectMeta `json:"metadata,omitempty"`
"""
NEWER_MODELS = MODELS.replace('// The size of the toy.\n\tSize int32 `json:"size"`\n', MORE_FIELDS)
NEWER = WIDGET.replace("enum: [fast, slow]", "enum: [fast], description: How.").replace(
    "default: 3", "default: 4"
)
SLOW = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {mode: slow}\n"
CRDS = {"old": {"old.yaml": WIDGET}, "new": {"new.yaml": NEWER}}
GO = {"old": {"old/types.go": MODELS}, "new": {"new/types.go": NEWER_MODELS}, "allow_floats": True}
RENAMING = "- {op: replace, path: /spec/versions/0/name, value: v2}\n"
CASES = [
    CRDS | {"kubernetes": "1.30-1.31", "examples": True},
    CRDS | {"examples": True, "descriptions": True, "manifests": {"slow.yaml": SLOW}},
    CRDS | {"gate": "manifests", "manifests": {"a.yaml": SLOW, "b.yaml": SLOW}, "exclude": ["b.*"]},
    CRDS | {"only": ["validation"], "accept": {"ok.yaml": "- {code: enum-narrowed, path: '*'}"}},
    {"old": "demo", "new": CRDS["new"]},
    {"old": "demo", "versions": ["v1beta1", "v1"]},
    {"old": "demo", "new": GO["old"], "kind": "Toy", "patch": {"patch.yaml": RENAMING}},
    GO | {"descriptions": True, "max_description_length": 10, "group": "example.org"},
    GO | {"ignore_unexported_fields": True, "controller_gen": "0.21"},
    {
        "old": {"old/models.py": "class ToySpec(BaseModel):\n    size: int\n"},
        "new": {"new/models.py": "class ToySpec(BaseModel):\n    size: str\n"},
        "model_kind": ["ToySpec=toys.io/v1/Kite"],
    },
    {
        "old": {"old/types.go": NEWER_MODELS.replace("metadata,omitempty", "meta,omitempty")},
        "new": GO["new"],
        "allow_floats": True,
        "embedded_metadata": True,
    },
]

cli = commands.cli
pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    store({"widget.yaml": WIDGET})


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    JOB.assert_every_field_is_reachable(CASES)


@pytest.mark.parametrize("form", ["text", "markdown", "accept", "github", "sarif"])
def test_each_format_is_the_same_on_every_face(cli, client, form):
    written(CRDS["old"] | CRDS["new"])
    printed = cli(f"diff old.yaml new.yaml --format {form}").out
    answered = client.post("/api/v1/diff/", CRDS | {"format": form}, "application/json").text
    read = json.loads if form == "sarif" else str
    assert read(printed) == read(answered)
    if form not in ("text", "github"):
        assert downloaded(CRDS, form) == read(answered)


def test_all_cuts_no_list_short_in_the_api(cli, client):
    names = [f"kind{number}" for number in range(12)]
    old = WIDGET.replace(
        "tags:", "".join(f"{x}: {{type: string}}\n{' ' * 14}" for x in names) + "tags:"
    )
    case = {"old": {"old.yaml": old}, "new": {"new.yaml": WIDGET}, "format": "text"}
    cut, whole = (
        client.post("/api/v1/diff/", case | {"all": each}, "application/json").text
        for each in (False, True)
    )
    written(case["old"] | case["new"])
    assert whole == cli("diff old.yaml new.yaml --all").out
    assert "kind9" in whole and "kind9" not in cut


@pytest.mark.parametrize(
    ("source", "expected"),
    [(NEWER_MODELS, "field-added"), (MODELS + "type (", "go-syntax")],
)
def test_an_archive_of_go_gets_one_answer(cli, client, source, expected):
    archive = io.BytesIO(zipped({"api/types.go": source}))
    archive.name = "new.zip"
    Path(archive.name).write_bytes(archive.getvalue())
    reply = client.post("/api/v1/diff/", {"old": MODELS, "new": archive, "allow_floats": True})
    written({"types.go": MODELS})
    for answer in (reply.json(), cli("diff types.go new.zip --allow-floats --json").json):
        assert expected in codes([*answer.get("changes", ()), *answer["findings"]])


def test_fail_on_warning_fails_on_both_faces():
    unused = {"ok.yaml": "- {code: rule-added, path: spec}"}
    case = {"old": "demo", "new": "demo", "accept": unused}
    assert JOB.by_api(case)["passed"]
    case["fail_on"] = "warning"
    assert JOB.by_command(case) == JOB.by_api(case)
    assert not JOB.by_api(case)["passed"]


def test_a_wrong_option_is_blamed_on_neither_side():
    case = GO | {"controller_gen": "0.1"}
    assert JOB.by_command(case) == JOB.by_api(case)
    assert codes(JOB.by_api(case)["findings"]) == ["bad-argument"]
