from copy import deepcopy

import pytest

from schemas.check.crds import check_crd
from schemas.documents import Document
from tests.apiserver.crd.cases import CASES, recorded
from tests.conformance.verdicts import disagreement

RECORDED = recorded()


@pytest.mark.parametrize("name", CASES)
def test_verdict_and_places_are_the_servers(name):
    assert disagreement(CASES[name].crd, RECORDED[name]) is None


@pytest.mark.parametrize("name", CASES)
def test_the_error_has_its_code_and_path_and_the_input_is_unchanged(name):
    case = CASES[name]
    given = deepcopy(case.crd)
    verdict = check_crd(Document(given, "crd.yaml"))
    errors = [(each.code.name, each.path) for each in verdict.findings if each.severity == "error"]
    assert (case.code, case.path) in errors if case.code else errors == []
    assert given == case.crd
