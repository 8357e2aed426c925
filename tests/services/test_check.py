import pytest

from explorer.services.check import CheckRequest
from schemas.documents import write_yaml
from tests.samples import WIDGET, crd, crd_yaml
from tests.services.faces import Job

JOB = Job(
    CheckRequest,
    "check",
    "check/",
    ("/check/",),
    "/check/result/",
    shown=lambda answer: [each["name"] for each in answer["results"]],
    offers_sarif=True,
)
UNKNOWN_FIELD = {"crd.yaml": write_yaml(crd() | {"colour": "red"})}
CASES = [
    {"files": UNKNOWN_FIELD},
    {"files": UNKNOWN_FIELD, "strict": False},
    {"source": "demo"},
    {"source": "demo", "kind": "wd"},
    {"source": "demo", "api_version": "v1beta1"},
]

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    store({"widget.yaml": WIDGET, "gadget.yaml": crd_yaml()})


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    JOB.assert_every_field_is_reachable(CASES)
