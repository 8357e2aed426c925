"""The cases in fixtures/cases.yaml, and the file of the real API server's answers to them."""

from pathlib import Path

from schemas.documents import read_documents
from tests import samples

FIXTURES = Path(__file__).parent / "fixtures"
RECORDED = FIXTURES / "recorded.json"


def _cases():
    (document,) = read_documents((FIXTURES / "cases.yaml").read_text("utf-8"), "cases.yaml")
    for case in document.value:
        group = f"{case['name']}.example.com"
        crd = samples.crd(group=group, spec=case["schema"])
        for number, spec in enumerate(case["specs"]):
            head = {"apiVersion": f"{group}/v1", "kind": "Gadget"}
            head["metadata"] = {"name": f"case-{number}"}
            old = head | {"spec": case["old"]} if "old" in case else None
            yield f"{case['name']}-{number}", (crd, head | {"spec": spec}, old)


CASES = dict(_cases())
