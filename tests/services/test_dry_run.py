import pytest

from explorer.services.dry_run import DryRunRequest
from tests.samples import STRING, crd_yaml, obj
from tests.services.faces import Job

JOB = Job(
    DryRunRequest,
    "dry-run",
    "dry-run/",
    ("/dry-run/",),
    "/dry-run/result/",
    shown=lambda answer: [f"{each['kind']} {each['name']}" for each in answer["results"]],
    sent_as={"files": "text"},
    offers_sarif=True,
)


def manifest(kind):
    return f"apiVersion: example.com/v1\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{a: x}}\n"


FILES = {"files": {"a.yaml": manifest("Gadget"), "b.yaml": manifest("Gizmo")}}
SCHEMA = {"schema": {"crd.yaml": crd_yaml(spec=obj(b=STRING))}}
CASES = [
    FILES | SCHEMA | {"source": "demo"},
    FILES | SCHEMA | {"all_sources": True, "strict": False},
    FILES | {"all_sources": False},
    FILES | {"source": "demo", "old": {"old.yaml": manifest("Gizmo")}},
]

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    store({f"{kind}.yaml": crd_yaml(kind, spec=obj(a=STRING)) for kind in ("Gadget", "Gizmo")})


@pytest.mark.parametrize("case", CASES)
def test_one_answer(case):
    JOB.assert_one_answer(case)


def test_every_field_is_reachable():
    JOB.assert_every_field_is_reachable(CASES)
