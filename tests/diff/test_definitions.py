"""OpenAPI documents, whose definitions are shared and may hold themselves."""

import pytest

from schemas.diff.comparing import CompareOptions, compare
from schemas.diff.field_history import ReleaseKinds, history
from schemas.index.fields import index_kind
from schemas.loaders import kubernetes_file, load
from tests.diff.pairs import INTEGER, ITEM, array, document, found, keyed, x
from tests.diff.random_edits import kinds_of
from tests.samples import STRING, crd, inputs, loaded, obj, of_kind, ref

BY_NAME = x(patch_strategy="merge", patch_merge_key="name")


def pod(field):
    return document({"Pod": obj(field=field)}, group="")


def test_a_change_to_a_shared_definition_is_shown_once_with_the_kinds_that_it_reaches():
    def side(port):
        kinds = {"Far": obj(a=obj(b=array(ref("Port")))), "Near": obj(p=ref("Port"), q=ref("Port"))}
        return document(kinds | {"NearList": obj(items=array(ref("Near")))}, Port=port)

    (change,) = compare(side(obj(name=STRING)), side(obj())).changes
    row = change.to_json()
    assert (row["kind"], row["path"], row["definition"]) == ("Near", "p.name", "Port")
    reached = [(each["kind"], each["path"]) for each in row["reaches"]]
    assert (row["code"], reached) == (
        "field-removed",
        [("Near", "p.name"), ("Near", "q.name"), ("Far", "a.b[].name")],
    )


def test_copies_of_a_definition_in_several_documents_are_one():
    def side(meta):
        files = {
            f"{name}.json": {"definitions": {name: of_kind(name, obj(m=ref("Meta"))), "Meta": meta}}
            for name in "AB"
        }
        return load(inputs(files)).kinds

    (change,) = compare(side(obj(name=STRING)), side(obj())).changes
    assert [place.new.name for place in change.places] == ["A", "B"]


def test_a_quantity_is_the_same_in_every_form_of_kubernetes_document():
    name = "io.k8s.apimachinery.pkg.api.resource.Quantity"
    v2 = document({"Pod": obj(size=ref(name))}, "", **{name: STRING})
    wrapped = {"allOf": [ref(name)], "default": {}}
    v3 = document({"Pod": obj(size=wrapped)}, "", **{name: {"oneOf": [STRING, {"type": "number"}]}})
    assert found(compare(v2, v3)) == found(compare(v3, v2)) == []


def test_definitions_that_hold_themselves_or_double_at_each_level():
    def side(leaf):
        levels = {f"L{n}": obj(a=ref(f"L{n + 1}"), b=ref(f"L{n + 1}")) for n in range(60)}
        last = {"allOf": [obj(again=ref("L0"), leaf=leaf), obj(again=ref("L60"))]}
        return document({"Tree": obj(top=ref("L0"))}, **levels, L60=last, Loop=ref("Loop"))

    assert compare(side(STRING), side(STRING)).changes == []
    assert ("type-changed", f"top{'.a' * 60}.leaf") in found(compare(side(STRING), side(INTEGER)))


def test_a_definition_that_is_renamed_or_written_inline_is_no_change():
    inline = document({"A": obj(port=ITEM)})
    named, renamed = (document({"A": obj(port=ref(name))}, **{name: ITEM}) for name in "PQ")
    wrapped = document({"A": obj(port={"allOf": [ref("P")], "description": "New."})}, P=ITEM)
    for other in (inline, renamed, wrapped, kinds_of(crd("A", port=ITEM))):
        assert found(compare(named, other)) == found(compare(other, named)) == []


def test_a_marker_beside_a_reference_belongs_to_the_property():
    def side(**markers):
        return document({"A": obj(one=ref("P") | x(**markers), two=ref("P"))}, P=ITEM)

    assert found(compare(side(), side(map_type="atomic"))) == [("map-type-changed", "one")]


def test_a_shared_definition_merges_differently_only_where_no_parent_is_atomic():
    def side(holder, **markers):
        return document({"A": obj(a=array(ref("P"))), "B": holder}, P=ITEM | x(**markers))

    used = obj(b=ref("P"))
    (change,) = compare(side(used), side(used, map_type="atomic")).changes
    assert change.breaking and [place.new.name for place in change.places] == ["B"]
    assert found(compare(side(obj()), side(obj(), map_type="atomic"))) == [("marker-inert", "a[]")]


def test_a_reference_that_cannot_be_followed_is_not_taken_for_anything():
    whole, cut = document({"A": obj(p=ref("P"))}, P=ITEM), document({"A": obj(p=ref("P"))})
    assert found(compare(whole, cut)) == [("reference-unresolved", "p")]
    assert found(compare(cut, cut)) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (array(ITEM) | BY_NAME, keyed("name") | BY_NAME, "marker-written-out"),
        (array(ITEM) | BY_NAME, keyed("name", "port") | BY_NAME, "list-map-keys-changed"),
        (array(ITEM) | BY_NAME, array(ITEM, list_type="atomic") | BY_NAME, "list-type-changed"),
        (array(ITEM), array(ITEM) | BY_NAME, "list-type-changed patch-strategy-changed"),
        (keyed("name"), keyed("name") | BY_NAME, "patch-strategy-changed"),
        (
            keyed("name") | BY_NAME,
            keyed("name") | BY_NAME | x(patch_merge_key="port"),
            "merge-key-changed",
        ),
        (
            array(patch_strategy="merge,retainKeys"),
            array(patch_strategy="retainKeys|merge"),
            "",
        ),
        (array(), array(patch_strategy="replace"), "marker-written-out"),
        (STRING, STRING | {"default": "TCP", "enum": ["TCP"]}, ""),
    ],
)
def test_merging_of_a_built_in_kind(old, new, expected):
    assert found(compare(pod(old), pod(new))) == [(code, "field") for code in expected.split()]


def test_a_patch_marker_on_another_kind_concerns_only_kustomize():
    old, new = (document({"A": obj(a=each)}) for each in (array(ITEM), array(ITEM) | BY_NAME))
    (change,) = compare(old, new).changes
    assert change.breaking and change.effect.startswith("kustomize")


def test_json_schemas_own_spellings():
    def side(field):
        return loaded(obj(field=field), "example.com/thing_v1.json").kinds

    optional = {"anyOf": [INTEGER | {"exclusiveMinimum": 0}, {"type": "null"}]}
    same = {"type": ["integer", "null"], "minimum": 1}
    assert found(compare(side(optional), side(same))) == []
    changed = compare(side(STRING | {"const": "a"}), side(STRING | {"const": "b"}))
    assert found(changed) == [("enum-narrowed", "field")]


@pytest.fixture(scope="module")
def releases():
    return {name: load([kubernetes_file(name)]).kinds for name in ("1.25", "1.28", "1.36")}


def test_merge_changes_between_releases_agree_with_each_fields_verdict(releases):
    def applied(kinds, key):
        (kind,) = (each for each in kinds if each.key == key)
        verdicts = ((field, field.merge) for field in index_kind(kind)[0])
        return {f.path: (v.apply.action, set(v.apply.keys)) for f, v in verdicts if v}

    old, new = releases["1.25"], releases["1.36"]
    changes = compare(old, new, CompareOptions(only=["merge"])).changes
    differing = set()
    for key in [("", "v1", "Pod"), ("", "v1", "Service"), ("networking.k8s.io", "v1", "Ingress")]:
        before, after = applied(old, key), applied(new, key)
        differing |= {
            (key, path) for path in before if before[path] != after.get(path, before[path])
        }
    reported = {
        (place.new.key, place.path)
        for change in changes
        for place in change.places
        if change.code.name.startswith(("list-", "map-"))
        and place.new.name in ("Pod", "Service", "Ingress")
    }
    # A shared definition is reported at one path of each kind.
    assert reported and reported <= differing
    assert {path.rpartition(".")[2] for _, path in differing} == {
        path.rpartition(".")[2] for _, path in reported
    }


def test_lists_and_envelopes_do_not_flood_a_comparison_of_releases(releases):
    changes = compare(releases["1.28"], releases["1.36"]).changes
    names = [each.place.new.name for each in changes]
    assert not any(name.endswith("List") for name in names)
    assert names.count("DeleteOptions") <= 2
    assert sum(each.breaking for each in changes) < 40


def test_history_of_built_in_fields(releases):
    def events(path):
        pods = [
            ReleaseKinds(name, [k for k in kinds if k.name == "Pod"])
            for name, kinds in releases.items()
        ]
        return [
            (e.release, e.event, e.marker, e.changes_behaviour)
            for e in history(pods, "", "v1", path)
        ]

    assert events("spec.resourceClaims[].source") == [
        ("1.28", "appeared", None, True),
        ("1.36", "went", None, True),
    ]
    assert events("spec.containers") == [
        ("1.25", "present", None, True),
        ("1.36", "marker", "list-type", False),
    ]
    assert events("spec.nothing") == []


def test_history_through_a_release_that_lacks_the_kind():
    first, last = (kinds_of(crd(a=each))[0] for each in (array(), array(list_type="set")))
    events = history(
        map(ReleaseKinds, "1234", ([first], [], [first], [last])), first.group, "v1", "a"
    )
    assert [each.event for each in events] == ["present", "went", "appeared", "marker"]
    assert (events[-1].after, events[-1].changes_behaviour) == ("set", True)
