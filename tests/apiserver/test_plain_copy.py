"""The shortcut for plain custom resources gives what the stages that it stands in for give."""

import random

import pytest

from schemas.apiserver.defaulting import drop_nulls
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.plain_copy import plain_copy
from schemas.apiserver.pruning import prune
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.limits import NESTING, PATH_CHARACTERS
from schemas.structural.node import Node
from schemas.structural.values import received

NAMES = ("a", "b", "metadata")
SCALARS = ("x", "x", "x", 1, 1, True, None, 2.0, 2**63)


def schema(chance, depth):
    below = {
        "properties": lambda: {x: schema(chance, depth - 1) for x in chance.sample(NAMES, 2)},
        "items": lambda: schema(chance, depth - 1),
        "additionalProperties": lambda: chance.choice([True, False, schema(chance, depth - 1)]),
    }
    written = {name: make() for name, make in below.items() if depth and chance.random() < 0.6}
    return written | {PRESERVE: chance.random() < 0.4, EMBEDDED: chance.random() < 0.1}


def value(chance, depth):
    if not depth or chance.random() < 0.3:
        return chance.choice(SCALARS)
    if chance.random() < 0.3:
        return [value(chance, depth - 1)]
    return {x: value(chance, depth - 1) for x in chance.sample(NAMES, chance.randrange(3))}


def parts(value):
    if isinstance(value, dict | list):
        yield id(value)
        for each in value.values() if isinstance(value, dict) else value:
            yield from parts(each)


def test_a_plain_copy_is_what_decoding_gives():
    chance, plain = random.Random(1), 0
    for _ in range(5000):
        root, given = Node(schema(chance, 3)), {chance.choice(NAMES): value(chance, 3)}
        if (copy := plain_copy(given, root)) is None:
            continue
        plain += 1
        decoded, reader = received(given), MetadataReader()
        assert prune(decoded, root, resource=True) == drop_nulls(decoded, root) == []
        # No CRD may mark an embedded resource in its own metadata.
        reader.read_embedded({x: y for x, y in decoded.items() if x != "metadata"}, root)
        # repr tells 2 from 2.0.
        assert (repr(copy), reader.problems) == (repr(decoded), [])
        assert set(parts(copy)).isdisjoint(parts(given))
    assert 1500 < plain < 4000


@pytest.mark.parametrize(
    ("name", "levels"), [("", NESTING + 1), ("a" * PATH_CHARACTERS, 2)], ids=["deep", "long"]
)
def test_a_value_past_a_limit_is_not_plain(name, levels):
    nested = 1
    for _ in range(levels):
        nested = {name: nested}
    assert plain_copy(nested, Node({PRESERVE: True})) is None
