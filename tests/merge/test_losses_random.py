"""On random pairs, a loss is put down to the patch only if the patch has a null."""

import json
import random

import pytest

from schemas.loaders import default_kinds
from tests.conformance.random_patches import random_pair
from tests.merge.test_engines import merged

KINDS = [
    kind
    for kind in default_kinds()
    if kind.name in ("Deployment", "Service", "Role", "CronJob", "Ingress", "PodDisruptionBudget")
]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("engine", ["strategic", "kustomize", "apply", "merge-patch"])
def test_nothing_is_blamed_on_a_patch_that_removes_nothing(engine):
    rng, explained = random.Random(engine), 0
    for _ in range(200):
        base, patch = map(without_nulls, random_pair(rng, rng.choice(KINDS), directives=False))
        losses = merged(base, patch, engine)["losses"]
        explained += sum(loss["replaced"] is not None for loss in losses)
        blamed = [loss["path"] for loss in losses if loss["why"] == "The patch removes it."]
        assert blamed == [], json.dumps([base, patch])
    assert explained > 20
