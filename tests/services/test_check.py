import pytest

from explorer.services.check import CheckRequest
from schemas.documents import write_yaml
from tests.samples import WIDGET, crd, crd_yaml, obj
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
NEEDS_1_31 = {
    "type": "string",
    "maxLength": 45,
    "x-kubernetes-validations": [{"rule": "isIP(self)"}],
}
ADDRESSED = {"crd.yaml": crd_yaml(spec=obj(address=NEEDS_1_31))}
CLUSTER_WIDE = {"installed.yaml": crd_yaml().replace("Namespaced", "Cluster")}
CASES = [
    {"files": ADDRESSED, "kubernetes": ["1.29-1.31", "1.36"]},
    {"files": ADDRESSED, "old": CLUSTER_WIDE},
    {"source": "demo", "kubernetes": "1.30", "old": CLUSTER_WIDE},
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


def test_a_crd_must_pass_on_each_release():
    usual, ranged = JOB.by_api({"files": ADDRESSED}), JOB.by_api(CASES[0])
    assert (usual["kubernetes"], usual["passed"]) == (["1.36"], True)
    assert (ranged["kubernetes"], ranged["passed"]) == (["1.29", "1.30", "1.31", "1.36"], False)
    assert usual["results"][0]["oldest"] == ranged["results"][0]["oldest"] == "1.31"


@pytest.mark.parametrize("given", [{"files": ADDRESSED}, {"source": "demo", "kind": "Gadget"}])
def test_old_makes_it_an_update(given):
    assert JOB.by_api(given)["passed"]
    (result,) = JOB.by_api(given | {"old": CLUSTER_WIDE})["results"]
    assert (result["update"], result["accepted"]) == (True, False)


@pytest.mark.parametrize("written", ["1.28", "1.36-1.31", "latest"])
def test_a_release_that_is_not_modelled_is_refused(written):
    case = {"files": ADDRESSED, "kubernetes": written}
    for answer in (JOB.by_api(case), JOB.by_command(case)):
        assert [each["code"] for each in answer["findings"]] == ["bad-argument"]
