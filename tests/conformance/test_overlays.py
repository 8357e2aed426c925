from collections import Counter

from tests.conformance.random_overlays import random_outcomes
from tests.environment import tool


def test_random_overlays_are_built_as_kustomize_builds_them():
    # In the last, a patch that matches nothing must not load kustomize's own schema.
    runs = (random_outcomes(*each, tool("kustomize")) for each in ((20, 15), (1, 1485)))
    outcomes = [outcome for run in runs for outcome in run]
    assert [each for each in outcomes if each[1] == "differs"] == []
    assert Counter(outcome for _, outcome, _ in outcomes)["equal"] >= 15
