import pytest

from schemas.merge.json_patches import MAX_OPERATIONS, json_patch, merge_patch
from tests.merge.strategic.outcomes import check, names, outcome
from tests.merge.strategic.scenarios import JSON_PATCHES, MERGE_PATCHES


@pytest.mark.parametrize("name", MERGE_PATCHES)
def test_merge_patch(name):
    check(MERGE_PATCHES[name], merge_patch)


@pytest.mark.parametrize("name", JSON_PATCHES)
def test_json_patch(name):
    check(JSON_PATCHES[name], json_patch)


def test_a_failure_points_at_its_operation():
    operations = [{"op": "remove", "path": "/a"}] * 3
    _, (problem,) = outcome(json_patch, {"a": 1}, operations)
    assert problem.pointer == (1,)
    assert problem.message == "Operation 2 (remove /a): There is nothing at /a."


def test_a_stored_directive_is_pointed_at():
    (problem,) = merge_patch({}, {"a": [{"$patch": "delete"}]}).problems
    assert problem.pointer == ("a", 0, "$patch")


@pytest.mark.parametrize(
    "operations",
    [
        [{"op": "copy", "from": "/a", "path": "/a/-"}] * 60,
        [{"op": "copy", "from": "/b", "path": "/b/b"}] * 300,
        [{"op": "test", "path": "/b", "value": {}}] * (MAX_OPERATIONS + 1),
    ],
    ids=["doubling", "nesting", "many"],
)
def test_a_patch_that_blows_up_meets_a_limit(operations):
    _, problems = outcome(json_patch, {"a": ["x" * 1000], "b": {}}, operations)
    assert names(problems) == ["limit-exceeded"]


@pytest.mark.parametrize(
    ("engine", "patch"),
    [
        (merge_patch, []),
        (merge_patch, None),
        (json_patch, {"op": "remove", "path": "/a"}),
        (json_patch, [None]),
        (json_patch, [{"op": ["add"]}]),
        (json_patch, [{"op": "add", "path": 1}]),
        (json_patch, [{"op": "move", "path": "/a"}]),
    ],
)
def test_a_malformed_patch_is_refused(engine, patch):
    assert names(outcome(engine, {"a": 1}, patch)[1]) == ["patch-malformed"]
