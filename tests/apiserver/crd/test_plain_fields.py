import random

from schemas.apiserver.crd import schema
from schemas.apiserver.release import MODELLED_RELEASE

TYPES = ["string", "integer", "number", "boolean", "array", "object", "text", ""]
EXTRAS = [{"format": "odd"}, {"description": "A."}, {"default": 1}, {"$ref": "a"}, {"pattern": "("}]


def node(rng, depth):
    made = {"type": rng.choice(TYPES)} | rng.choice([{}, {}, {}, *EXTRAS])
    if depth and rng.random() < 0.7:
        below = node(rng, depth - 1)
        name = rng.choice(["a", "kind", "metadata"])
        made |= rng.choice(
            [{"properties": {name: below}, "type": "object"}, {"items": below}, {"anyOf": [below]}]
        )
    return made


def test_passing_over_plain_fields_hides_no_fault(monkeypatch):
    rng = random.Random(1)
    schemas = [node(rng, 3) for _ in range(1500)]

    def answers():
        return [list(schema.SchemaCheck(x, True, None).problems(MODELLED_RELEASE)) for x in schemas]

    quick = answers()
    monkeypatch.setattr(schema, "_is_plain_field", lambda _: False)
    assert quick == answers()
    assert 0 < sum(map(bool, quick)) < len(quick)
