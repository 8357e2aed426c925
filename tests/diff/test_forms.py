"""One API in two forms."""

from schemas.diff.comparing import compare
from tests.diff.pairs import INTEGER, document, found, x
from tests.diff.random_edits import kinds_of
from tests.samples import PRESERVE, STRING, crd, obj

WRITTEN = obj(
    size=INTEGER | {"default": 1, "not": {"enum": [7]}},
    maybe=obj(a=STRING) | {"nullable": True},
    free=obj(a=STRING) | PRESERVE,
    bare={"type": "object"},
) | {"required": ["maybe", "size"]}
PUBLISHED = obj(size=INTEGER, maybe={}, free=PRESERVE, bare={"type": "object"})
PUBLISHED |= {"required": ["size"]}


def both_ways(spec):
    sides = (
        kinds_of(crd(spec=WRITTEN)),
        document({"Gadget": obj(spec=spec)}, crd()["spec"]["group"]),
    )
    return compare(*sides), compare(*sides[::-1])


def test_what_v2_leaves_out_is_no_change_and_a_finding_says_so():
    for comparison in both_ways(PUBLISHED):
        assert comparison.changes == [] and comparison.summary["compared"] == 1
        assert [each.code.name for each in comparison.findings] == ["forms-differ"]


def test_what_v2_tells_is_still_compared():
    retyped = PUBLISHED | {"properties": PUBLISHED["properties"] | {"size": STRING}}
    for comparison in both_ways(retyped):
        assert found(comparison) == [("type-changed", "spec.size")]


def test_a_selectable_field_that_a_document_loses_is_breaking():
    plain = obj(spec=obj(a=STRING))
    marked = plain | x(selectable_fields=[{"fieldPath": "spec.a"}])
    sides = document({"Gadget": marked}), document({"Gadget": plain})
    assert found(compare(*sides)) == [("selectable-field-removed", ".")]
    assert found(compare(*sides[::-1])) == [("listing-changed", ".")]
