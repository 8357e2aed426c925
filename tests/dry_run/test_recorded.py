import json

import pytest

from tests.conformance.dry_runs import is_same, kinds_of, our_answer
from tests.dry_run.cases import CASES, RECORDED

ANSWERS = json.loads(RECORDED.read_text("utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_the_answer_is_the_one_that_the_server_gave(name):
    crd, new, old = CASES[name]
    ours = our_answer(kinds_of(crd), new, old)
    assert is_same(ours, ANSWERS[name]), ours
