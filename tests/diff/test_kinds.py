import pytest

from schemas.diff.comparing import CompareOptions, compare
from schemas.diff.sides import Side
from schemas.findings import NotFound
from tests.diff.pairs import INTEGER, compared, edited, found, version
from tests.diff.random_edits import kinds_of
from tests.samples import PRESERVE, STRING, WIDGET, codes, crd, crd_yaml, inputs, loaded, obj

BASE = edited(crd(), versions=[version("v1")])
TWO = edited(BASE, versions=[version("v1"), version("v2", storage=False)])
WEBHOOK = {"strategy": "Webhook"}
SCALE = {"scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"}}
COUNT = INTEGER | {"minimum": 0, "maximum": 99}
SELECTABLE = [{"jsonPath": ".spec.size"}]


def with_v1(**settings):
    return edited(BASE, versions=[version("v1", **settings)])


def named(**names):
    return edited(BASE, names=BASE["spec"]["names"] | names)


def beta(schema, **spec):
    old = edited(BASE, version="v1", validation=schema and {"openAPIV3Schema": schema}, **spec)
    del old["spec"]["versions"]
    return old | {"apiVersion": "apiextensions.k8s.io/v1beta1"}


@pytest.mark.parametrize(
    ("old", "new", "expected", "breaks"),
    [
        (BASE, edited(BASE, scope="Cluster"), "scope-changed", True),
        (BASE, edited(BASE, group="example.org"), "group-changed", True),
        (BASE, named(plural="gadgetry"), "plural-changed", True),
        (named(shortNames=["g"]), BASE, "name-removed", True),
        (BASE, named(shortNames=["g"]), "listing-changed", False),
        (BASE, named(singular="gadget", listKind="GadgetList"), "", False),
        (BASE, TWO, "version-added", False),
        (TWO, BASE, "version-removed", True),
        (TWO, edited(TWO, versions=TWO["spec"]["versions"][::-1]), "", False),
        (BASE, with_v1(served=False), "version-unserved", True),
        (
            edited(BASE, versions=[version("v1"), version("v2", False, False)]),
            BASE,
            "version-retired",
            False,
        ),
        (BASE, with_v1(deprecated=True), "version-deprecated", False),
        (
            TWO,
            edited(TWO, versions=[version("v1", False), version("v2")]),
            "storage-changed",
            False,
        ),
        (TWO, edited(TWO, conversion=WEBHOOK), "conversion-webhook-added", False),
        (edited(TWO, conversion=WEBHOOK), TWO, "conversion-webhook-removed", True),
        (BASE, with_v1(subresources={"status": {}}), "subresource-changed", True),
        (with_v1(subresources={"status": {}}), BASE, "subresource-removed", True),
        (
            with_v1(spec=obj(size=COUNT)),
            with_v1(spec=obj(size=COUNT), subresources=SCALE),
            "subresource-added",
            False,
        ),
        (
            with_v1(spec=obj(size=STRING)),
            with_v1(spec=obj(size=STRING), subresources=SCALE),
            "subresource-changed",
            True,
        ),
        (with_v1(selectableFields=SELECTABLE), BASE, "selectable-field-removed", True),
    ],
)
def test_what_a_crd_says_outside_its_schema(old, new, expected, breaks):
    comparison = compared(old, new)
    assert found(comparison) == [(code, ".") for code in expected.split()]
    assert comparison.fails == breaks


def test_a_new_storage_version_that_lacks_a_field_loses_it_unless_a_webhook_converts():
    new = edited(BASE, versions=[version("v1", False), version("v2", spec=obj(count=INTEGER))])
    first = compared(BASE, new, examples=True).changes[0]
    assert (first.code.name, first.place.path) == ("storage-prunes", "spec.size")
    assert first.example.object["apiVersion"] == "example.com/v1"
    assert not compared(BASE, edited(new, conversion=WEBHOOK)).fails


def test_a_version_is_compared_with_the_one_that_takes_its_place():
    new = edited(BASE, versions=[version("v2", spec=obj(count=INTEGER))])
    rows = {each.code.name: each.to_json() for each in compared(BASE, new).changes}
    assert rows["version-removed"]["version"] == "v1"
    removed = rows["field-removed"]
    assert (removed["old_api_version"], removed["version"]) == ("example.com/v1", "v2")


@pytest.mark.parametrize("size", [INTEGER, INTEGER | {"minimum": 0}, COUNT | {"nullable": True}])
def test_scale_breaks_where_a_count_that_it_refuses_could_be_stored(size):
    old, new = with_v1(spec=obj(size=size)), with_v1(spec=obj(size=size), subresources=SCALE)
    (change,) = compared(old, new, examples=True).changes
    assert (change.code.name, change.place.path) == ("scale-restricts", "spec.size")
    assert change.breaking and "specReplicasPath" in change.example.message


@pytest.mark.parametrize(
    ("path", "before", "after", "breaks"),
    [
        (".spec.size.count", obj(size=STRING), obj(size=STRING | {"default": ""}), True),
        (".spec.size", obj(size=STRING), obj(size=STRING | {"default": ""}), True),
        (".spec.other", obj(size=STRING), obj(size=STRING | {"default": ""}), False),
        (".spec.size", obj(a=STRING), obj(a=STRING, size=INTEGER | {"default": -1}), True),
        (".spec.size", obj(a=STRING), obj(a=STRING, size=INTEGER | {"default": 1}), False),
    ],
)
def test_a_default_breaks_where_scale_refuses_it(path, before, after, breaks):
    scale = {"scale": SCALE["scale"] | {"specReplicasPath": path}}
    comparison = compared(*(with_v1(spec=each, subresources=scale) for each in (before, after)))
    assert [each.breaking for each in comparison.changes] == [breaks]


def test_a_crd_that_begins_to_prune_is_one_change_and_one_for_each_free_form_object():
    old = beta({"properties": {"spec": {"properties": {"values": {"type": "object"}}}}})
    new = with_v1(spec=obj(values={"type": "object"}, size=INTEGER))
    comparison = compared(old, new, examples=True)
    assert found(comparison) == [
        ("pruning-enabled", "."),
        ("preserve-removed", "spec.values"),
        ("field-added", "spec.size"),
    ]
    assert [each.example.outcome for each in comparison.changes[:2]] == ["pruned", "pruned"]


def test_a_v1_crd_that_keeps_everything_is_as_good_as_one_with_no_schema():
    new = with_v1()
    new["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": {"type": "object"} | PRESERVE}
    assert found(compared(beta(None), new)) == []
    assert ("pruning-enabled", ".") in found(compared(beta(None), BASE))


def test_where_nothing_is_pruned_a_removed_field_is_kept_and_a_new_one_is_checked():
    small, large = beta(obj(spec=obj())), beta(obj(spec=obj(size=INTEGER)))
    assert found(compared(large, small)) == [("field-undeclared", "spec.size")]
    assert found(compared(small, large)) == [("field-declared", "spec.size")]


def test_two_versions_of_one_kind():
    kinds = loaded(WIDGET).kinds
    changes = found(compare(kinds, kinds, CompareOptions(versions=("v1beta1", "v1"))))
    assert changes[0] == ("type-changed", "spec.size")
    assert ("field-added", "spec.ports") in changes
    with pytest.raises(NotFound, match="v1, v1beta1"):
        compare(kinds, kinds, CompareOptions(versions=("v1", "v3")))


def test_one_kind_by_any_of_its_names():
    old = [*loaded(WIDGET).kinds, *kinds_of(BASE)]
    assert len(compare(old, []).changes) == 2
    (change,) = compare(old, [], CompareOptions(kind="wd")).changes
    assert (change.code.name, change.place.new.name) == ("kind-removed", "Widget")
    with pytest.raises(NotFound, match="Widget"):
        compare(old, [], CompareOptions(kind="Widgte"))


def test_a_kind_that_may_be_in_an_unreadable_file_is_neither_removed_nor_added():
    whole = Side.of_files(inputs({"a.yaml": WIDGET, "b.yaml": crd_yaml()}))
    broken = Side.of_files(inputs({"a.yaml": WIDGET, "b.yaml": "kind: [unclosed"}))
    for comparison in (compare(whole, broken), compare(broken, whole)):
        assert comparison.changes == [] and comparison.fails
        assert codes(comparison.findings) == ["syntax", "side-incomplete"]


def test_a_change_has_its_line_in_a_list_of_crds():
    def side(size):
        items = [crd("Other", size=STRING), crd(size=size)]
        return inputs({"all.json": {"apiVersion": "v1", "kind": "List", "items": items}})

    new = side(STRING | {"maxLength": 77})
    (change,) = compare(Side.of_files(side(STRING)), Side.of_files(new)).changes
    assert "77" in new[0].read().decode().splitlines()[change.line - 1]
