from collections import Counter

from tests.conformance.random_overlays import random_outcomes
from tests.environment import tool


def test_random_overlays_are_built_as_kustomize_builds_them():
    outcomes = list(random_outcomes(20, seed=15, program=tool("kustomize")))
    assert [each for each in outcomes if each[1] == "differs"] == []
    assert Counter(outcome for _, outcome, _ in outcomes)["equal"] >= 15
