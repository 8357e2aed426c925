"""Random schemas and objects. DRY_RUN_SEEDS=0:550 tries over 10,000 objects."""

import os
from collections import Counter

import pytest

from tests.conformance.dry_runs import answers, is_same, kinds_of, our_answer
from tests.conformance.random_objects import random_case, random_crd

FIRST, LAST = map(int, os.environ.get("DRY_RUN_SEEDS", "0:20").split(":"))
CRDS_AT_ONCE = 50
OBJECTS_PER_CRD = 20


@pytest.mark.parametrize("first", range(FIRST, LAST, CRDS_AT_ONCE))
def test_creates_and_updates_get_the_servers_answer(apiserver, first):
    made = [random_crd(seed) for seed in range(first, min(first + CRDS_AT_ONCE, LAST))]
    crds = [crd for crd in made if apiserver.check(crd).status == 201]
    cases = [random_case(crd, number) for crd in crds for number in range(OBJECTS_PER_CRD)]
    kinds_for, differences, seen = kinds_of(*crds), [], Counter()
    for (crd, new, old), theirs in zip(cases, answers(apiserver, cases), strict=True):
        ours = our_answer(kinds_for, new, old)
        seen.update(key for key, value in theirs.items() if value)
        if not is_same(ours, theirs):
            differences.append({"crd": crd, "new": new, "old": old, "ours": ours, "real": theirs})
    print(f"{len(cases)} objects: {dict(seen)}")
    assert differences == []
    assert len(crds) > 0.8 * len(made)
    assert min(seen["object"], seen["errors"], seen["pruned"]) > len(cases) / 10
