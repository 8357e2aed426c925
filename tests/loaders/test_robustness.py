"""Whatever a schema holds in the place of what it should, it gives findings and no traceback."""

import copy
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.documents import read_documents
from schemas.findings import InputError
from schemas.index.declared import declarations
from schemas.index.explain import explain
from schemas.index.fields import index_kind
from tests.samples import WIDGET, loaded, obj, of_kind, ref

PART = obj(again=ref("Part"), either={"oneOf": [ref("Part"), {"type": ["string", "null"]}]})
DOCUMENTS = [
    read_documents(WIDGET, "")[0].value,
    {
        "paths": {"/api/v1/things": {"get": of_kind("Thing", {})}},
        "definitions": {"Thing": of_kind("Thing", obj(a={"allOf": [ref("Part")]})), "Part": PART},
    },
]
ODD = st.sampled_from([None, True, 0, "", "#", "{{ x }}", [], [None], [[]], {}, {"$ref": 1}, [{}]])


def places(value):
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in pairs:
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@settings(max_examples=400)
@given(st.sampled_from(DOCUMENTS), st.lists(st.tuples(st.integers(0, 500), ODD), max_size=4))
def test_damaged_schemas_are_indexed_or_refused(original, damage):
    document = copy.deepcopy(original)
    for position, value in damage:
        spots = list(places(document))
        holder, key = spots[position % len(spots)]
        holder[key] = copy.deepcopy(value)
    with suppress(InputError):
        kinds = loaded(document).kinds
        assert all(isinstance(row["property"], str) for row in declarations(kinds))
        for kind in kinds:
            assert all(explain(field)["path"] == field.path for field in index_kind(kind)[0])
