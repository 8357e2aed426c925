import copy

import pytest

from schemas.json_types import value_at
from schemas.merge.apply.history import apply_steps
from tests.merge.apply.stories import STORIES, kind_and_steps


def written(pointer):
    return "/".join(map(str, pointer))


def holder_and_name(value, place):
    *way, name = place.split("/")
    return value_at(value, way), name


@pytest.mark.parametrize("title", STORIES)
def test_story(title):
    kind, steps = kind_and_steps(STORIES[title])
    before = copy.deepcopy(steps)
    for told, outcome in zip(STORIES[title], apply_steps(steps, kind), strict=True):
        errors = {each.code.name for each in outcome.problems if each.code.severity == "error"}
        refusal = "apply-conflict" if "conflicts" in told else told.get("refused")
        assert errors == {refusal} - {None}, told
        assert (outcome.object is None) == bool(refusal)
        assert {each.path: each.manager for each in outcome.conflicts} == told.get("conflicts", {})
        assert {each.path: each.manager for each in outcome.taken} == told.get("taken", {})
        assert list(map(written, outcome.removed)) == told.get("removed", [])
        assert {each.code.name for each in outcome.problems} >= set(told.get("remarks", ()))
        for place, value in told.get("has", {}).items():
            holder, name = holder_and_name(outcome.object, place)
            assert holder[name] == value
        for place in told.get("lacks", ()):
            holder, name = holder_and_name(outcome.object, place)
            assert name not in holder
        owners = {written(pointer): names for pointer, names in outcome.owners.items()}
        for place, names in told.get("owners", {}).items():
            assert owners.get(place, []) == names, place
    assert steps == before
