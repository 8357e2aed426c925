import pytest

from schemas.structural.node import Node
from schemas.structural.pairing import Pair
from tests.samples import STRING, obj

LIST = {"type": "array", "items": obj(name=STRING, n={"type": "number"})}
BY_NAME = LIST | {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
A, B = {"name": "a", "n": 1}, {"name": "b", "n": 2}


@pytest.mark.parametrize(
    ("schema", "new", "old", "unchanged"),
    [
        (BY_NAME, [A, B], [B, A], True),
        (LIST, [A, B], [B, A], False),
        (LIST, [A, B], [A, B], True),
        (BY_NAME, [A], [A, B], False),
        (BY_NAME, [A | {"n": True}], [A], False),
        (BY_NAME, [A | {"undeclared": 1}], [A | {"undeclared": 1}], False),
        (BY_NAME, [{"n": 1}], [{"n": 1}], False),
    ],
)
def test_unchanged(schema, new, old, unchanged):
    assert Pair(new, old, Node(schema)).unchanged is unchanged


def test_only_the_items_of_a_map_list_have_an_old_self():
    new, old = [B | {"n": 3}], [A, B]
    assert Pair(new, old, Node(BY_NAME)).child(0).old == B
    assert Pair(new, old, Node(LIST)).child(0) is None
