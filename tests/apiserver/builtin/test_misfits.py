"""Values of the wrong type, anywhere in a built-in object or its old one, break no rule's code."""

import copy
import random

import pytest

from schemas.documents import Document
from schemas.dry_run.objects import dry_run
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from tests.conformance.builtin.cases import WEIGHTS, seeds

MISFITS = (
    None,
    True,
    0,
    -1,
    1.5,
    2**70,
    "",
    "a",
    "9" * 5000,
    "\ud800",
    [],
    [None],
    [[]],
    {},
    {"": 1},
)


def holders(value):
    found = [value]
    for each in found:
        children = each.values() if isinstance(each, dict) else each
        found += (child for child in children if child and isinstance(child, dict | list))
    return found


def spoilt(manifest, chance):
    manifest = copy.deepcopy(manifest)
    holder = chance.choice(holders(manifest))
    steps = (
        range(len(holder)) if isinstance(holder, list) else holder.keys() - {"apiVersion", "kind"}
    )
    holder[chance.choice(sorted(steps or ["spec"]))] = copy.deepcopy(chance.choice(MISFITS))
    return manifest


def tried(new, old):
    return dry_run([Document(new, "new")], lambda group, name: (), [Document(old, "old")])[0]


@pytest.mark.parametrize("kind", WEIGHTS)
def test_each_way_of_writing_gives_an_object_or_an_error(kind):
    chance = random.Random(kind)
    manifests = [each for kinds in seeds().values() for each in kinds.get(kind, ())]
    for _ in range(4 * WEIGHTS[kind]):
        sound = chance.choice(manifests)
        odd = spoilt(sound, chance)
        outcomes = tried(odd, sound), tried(sound, odd)
        assert all(each.object or each.refused for each in outcomes)
        for step in apply_steps([Step("a", sound), Step("b", odd, True)], outcomes[1].schema):
            assert step.object or any(each.code.severity == "error" for each in step.problems)
