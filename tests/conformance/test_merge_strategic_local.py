"""Strategic merge and the JSON patches against `kubectl patch --local`."""

import random
from functools import partial

import pytest

from schemas.merge.json_patches import json_patch, merge_patch
from schemas.merge.strategic import strategic_merge
from tests.conformance.random_patches import (
    random_object,
    random_operations,
    random_outline,
    random_patch,
    roughened,
)
from tests.merge.strategic.outcomes import names, outcome
from tests.merge.strategic.real_tools import (
    corpus_kinds,
    kinds_of_kubectl,
    patched_locally,
    same,
    seeds,
)
from tests.merge.strategic.scenarios import JSON_PATCHES, MERGE_PATCHES, STRATEGIC

WRITTEN = {"strategic": STRATEGIC, "merge": MERGE_PATCHES, "json": JSON_PATCHES}
ENGINES = {"merge": merge_patch, "json": json_patch}
# One run of kubectl takes one patch, but any number of objects.
BASES_PER_PATCH = 5
RICH_IN_LISTS = ("Pod", "Deployment", "Service", "CronJob", "Node", "PodDisruptionBudget")


@pytest.mark.parametrize(
    ("patch_type", "name"), [(each, name) for each in WRITTEN for name in WRITTEN[each]]
)
def test_written_results_are_kubectls(patch_type, name):
    scenario = WRITTEN[patch_type][name]
    assert same([scenario.result], patched_locally(patch_type, [scenario.base], scenario.patch))


@pytest.mark.parametrize("patch_type", WRITTEN)
def test_random_patches(patch_type):
    wrong, accepted, cases = [], 0, seeds(250 if patch_type == "strategic" else 75)
    for seed in cases[::BASES_PER_PATCH]:
        kind, bases, patch = random_batch(random.Random(seed), patch_type)
        engine = ENGINES.get(patch_type) or partial(strategic_merge, kind=kind)
        for base, theirs in zip(bases, patched_locally(patch_type, bases, patch), strict=True):
            answer, problems = outcome(engine, base, patch)
            accepted += theirs is not None
            is_settled = "strategic-unpredictable" not in names(problems)
            if is_settled and not same(answer and answer.object, theirs):
                wrong.append((seed, base, patch, theirs))
    assert not wrong
    assert accepted > len(cases) / 5


def random_batch(rng, patch_type):
    kinds = kinds_of_kubectl()
    if rng.random() < 0.6:
        rich = [kind for kind in kinds if kind.name in RICH_IN_LISTS]
        kinds = rich if patch_type == "strategic" else corpus_kinds("crds")
    kind = rng.choice(kinds)
    outline = random_outline(rng, kind)
    bases = [random_object(rng, kind, outline) for _ in range(BASES_PER_PATCH)]
    for number, base in enumerate(bases):
        base["metadata"]["name"] = f"case-{number}"
    if patch_type == "json":
        return kind, bases, random_operations(rng, bases[0])
    patch = random_patch(rng, kind, outline, bases[0], directives=rng.random() < 0.75)
    del patch["metadata"]["name"]
    if rng.random() < 0.4:
        return kind, [roughened(rng, base) for base in bases], roughened(rng, patch)
    return kind, bases, patch
