import pytest

from explorer.services.preview import PreviewRequest
from tests.services.faces import Job, written

JOB = Job(
    PreviewRequest,
    "preview",
    "preview/",
    ("/preview/",),
    "/preview/result/",
    shown=lambda answer: [crd["spec"]["names"]["kind"] for crd in answer["crds"]] or ["No struct"],
    own_machine={"paths"},
    words={"files": written},
    offers_sarif=True,
)
TYPES = """package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type GadgetSpec struct {
    // The share of the whole.
    Share float64 `json:"share"`
    Meta metav1.ObjectMeta `json:"meta"`
    hidden string
}
"""
GO = {"files": {"types.go": TYPES}}
MODELS = "from pydantic import BaseModel\nclass GizmoSpec(BaseModel):\n    a: int\n"
NEEDS_1_31 = """type GadgetSpec struct {
    // +kubebuilder:validation:MaxLength=45
    // +kubebuilder:validation:XValidation:rule="isIP(self)"
    Address string `json:"address"`
}
"""
CASES = [
    {"files": {"types.go": NEEDS_1_31}, "kubernetes": "1.30-1.31"},
    GO | {"allow_floats": True, "ignore_unexported_fields": True, "embedded_metadata": True},
    GO | {"controller_gen": "0.19", "group": "example.org/v2", "max_description_length": 0},
    GO | {"patch": {"patch.yaml": "metadata: {labels: {a: b}}"}},
    {"files": {"types.go": TYPES, "models.py": MODELS}, "language": "python"},
    {"files": {"types.go": "package v1\nconst A = 1\n"}},
    {"files": {"models.py": MODELS}, "model_kind": ["GizmoSpec=toys.io/v2/Kite", "GizmoSpec=Top"]},
]

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    JOB.assert_every_field_is_reachable(CASES)


def test_a_warning_fails_the_command_and_the_api_alike():
    markers = "// +kubebuilder:validation:Minimum=5\n// +kubebuilder:validation:Maximum=1\n"
    case = {"files": {"a.go": f'type GadgetSpec struct {{\n{markers}A int32 `json:"a"`\n}}\n'}}
    for severity, passed in (("error", True), ("warning", False)):
        assert JOB.assert_one_answer(case | {"fail_on": severity})["passed"] is passed


def test_the_page_names_the_oldest_release_and_the_rule_that_needs_it():
    case = {"files": {"types.go": NEEDS_1_31}}
    assert list(JOB.by_api(case)["oldest"].values()) == ["1.31"]
    assert not JOB.by_api(case | {"kubernetes": "1.30"})["passed"]
    page = JOB.by_page(case).partition("</script>")[2]
    assert "Oldest: <b>1.31</b>" in page
    assert "isIP(self)" in page
