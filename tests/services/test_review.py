import json

import pytest
from django.test import Client

from explorer.cli.main import run
from explorer.services.review import ReviewRequest
from tests.review.projects import (
    COMMITTED,
    SAMPLE,
    SIZE,
    TYPES,
    UNSETTABLE,
    faults,
    kubebuilder,
    sample,
    types,
)
from tests.services.faces import Job, written
from tests.services.test_preview import CASES as PREVIEWS


def _folder(files):
    written(files)
    return ["."] if "go.mod" in files else list(files)


JOB = Job(
    ReviewRequest,
    "review",
    "review/",
    ("/review/",),
    "/review/result/",
    shown=lambda answer: (
        ["Ready" if answer["passed"] else "Not ready"]
        + [each["code"] for each in answer["findings"]]
    ),
    own_machine={"paths", "project_file"},
    words={"files": _folder, "language": lambda name: [f"--language={name}"]},
    offers_sarif=True,
)
LISTED = SIZE + UNSETTABLE + '\tNames []string `json:"names,omitempty"`\n'
NESTED = '\tMeta *metav1.ObjectMeta `json:"meta,omitempty"`\n'
PROJECT_FILE = """kubernetes = "1.33"
fail-on = "warning"
select = "style"
ignore = [{code = "no-valid-value", reason = "Meant."}, {code = "crd-size", reason = "Was."}]
"""
CASES = [
    {"files": kubebuilder(LISTED), "select": ["style"], "ignore": ["no-valid-value"]},
    {"files": {"types.go": types(), "a.yaml": sample(size=10)}},
    {"files": kubebuilder("\t// How many.\n" + SIZE), "max_description_length": 0},
    {"files": kubebuilder(SIZE + NESTED), "embedded_metadata": True},
    {"files": kubebuilder(), "patch": {"patch.txt": "metadata: {labels: {a: b}}"}},
    {"files": kubebuilder() | {SAMPLE: sample(size=10)}, "exclude": ["config/samples"]},
    {"files": kubebuilder(LISTED) | {"crd-explorer.toml": PROJECT_FILE}},
    *PREVIEWS[:3],
    PREVIEWS[4],
    PREVIEWS[6],
]
NARROWED = {"files": kubebuilder(SIZE.replace("9", "5")), "base": kubebuilder()}
ACCEPTED = "- {kind: Widget, path: spec.size, code: CODE, reason: Meant}\n"

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    code = JOB.by_api(NARROWED)["findings"][0]["code"]
    accepted = NARROWED | {"accept": ACCEPTED.replace("CODE", code)}
    assert JOB.by_api(accepted)["passed"]
    JOB.assert_every_field_is_reachable([*CASES, accepted])


@pytest.mark.parametrize("form", ["junit", "markdown"])
def test_a_report_is_the_same_on_every_face(form, tmp_path, monkeypatch, capsys):
    case = {"files": kubebuilder(LISTED) | {"crd-explorer.toml": PROJECT_FILE}}
    by_api = Client().post("/api/v1/review/", case | {"format": form}, "application/json")
    by_page = Client().post(JOB.result, {"state": json.dumps(case), "format": form})
    monkeypatch.chdir(tmp_path)
    written(case["files"])
    run(["review", "--format", form])
    assert by_api.content.decode() == by_page.content.decode() == capsys.readouterr().out
    assert "Ignored 1 finding." in by_api.content.decode()


def test_the_base_may_be_a_source_in_the_catalog():
    source = {"name": "widgets", "text": kubebuilder(SIZE + UNSETTABLE)[COMMITTED]}
    assert Client().post("/api/v1/sources/", source, "application/json").status_code < 300
    case = {"files": kubebuilder(SIZE.replace("9", "5") + UNSETTABLE), "base": "widgets"}
    answer = JOB.by_api(case)
    assert [file for _, file in faults(answer)] == [TYPES]
    assert (answer["summary"]["breaking"], answer["summary"]["in_base"]) == (1, 1)
    assert "1 breaking change" in JOB.by_page(case)
