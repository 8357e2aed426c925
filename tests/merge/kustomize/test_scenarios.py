import json

import pytest

from schemas.merge.outcome import Refused
from tests.conformance.kustomize_build import is_same, value_in
from tests.merge.kustomize.scenarios import RECORDED, SCENARIOS

ANSWERS = json.loads(RECORDED.read_text())


def problems_of(scenario):
    try:
        return scenario.case.merged(scenario.openapi).problems
    except Refused as refusal:
        return refusal.problems


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_answer_is_kustomizes(name):
    scenario = SCENARIOS[name]
    answer = scenario.case.our_answer(scenario.openapi)
    assert is_same(answer, ANSWERS[name]), answer
    codes = [problem.code.name.removeprefix("kustomize-") for problem in problems_of(scenario)]
    assert codes == list(scenario.codes)


@pytest.mark.parametrize(
    ("name", "side", "value", "words"),
    [
        ("the base lacks the second key", "patch", {"name": "t"}, "of the base has no protocol"),
        ("an unpatched list repeats a key", "base", {"image": "old"}, "have the same name"),
        ("the patch repeats a key", "patch", {"tty": True}, "Only the first is read"),
        ("an item is replaced", "patch", {"$patch": "replace"}, "has no effect on an item"),
        ("a list's directive comes second", "patch", {"$patch": "replace"}, "no earlier item"),
    ],
)
def test_a_remark_points_at_the_item_and_says_why(name, side, value, words):
    problem = problems_of(SCENARIOS[name])[0]
    found = value_in(getattr(SCENARIOS[name].case, side))
    for step in problem.pointer:
        found = found[step]
    assert problem.side == side
    assert value.items() <= found.items()
    assert words in problem.message
