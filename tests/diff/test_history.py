import pytest

from schemas.diff.comparing import compare
from schemas.diff.field_history import ReleaseKinds, history
from tests.diff.pairs import INTEGER, array, document, edited, rules, version, with_field, x
from tests.diff.random_edits import kinds_of
from tests.samples import STRING, crd, obj, ref


def told(*crds, path="spec.field", group="example.com", version="v1"):
    releases = [ReleaseKinds(str(n), kinds_of(each)) for n, each in enumerate(crds, 1)]
    return history(releases, group, version, path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (INTEGER | {"default": 1}, INTEGER | {"default": 2}, "default changes from 1 to 2"),
        (obj() | x(preserve_unknown_fields=True), obj(), "no longer keeps unknown fields"),
        (array(STRING), array(INTEGER), "In `field[]`: The type changes from string to integer"),
        (STRING | {"enum": ["a", "b"]}, STRING | {"enum": ["a"]}, 'The enum loses "b"'),
        (INTEGER | rules("self < 9"), INTEGER | rules("self < 5"), "`self < 9` becomes `self < 5`"),
        (x(preserve_unknown_fields=True) | {"default": 1}, None, "default changes from 1 to true"),
    ],
)
def test_history_says_what_diff_says(old, new, words):
    crds = with_field(old), with_field(new or old | {"default": True})
    (change,) = compare(*map(kinds_of, crds)).changes
    _, event = told(*crds)
    assert (event.code, event.breaking) == (change.code.name, True) and words in event.message
    assert [each.event for each in told(*crds, path="spec")] == ["present"]


def test_a_field_is_followed_into_a_new_version_and_a_new_group():
    first = edited(crd(group="old.io"), versions=[version("v1beta1")])
    second = edited(crd(), versions=[version("v1", spec=obj(size=STRING))])
    events = told(first, second, path="spec.size")
    assert [(each.event, each.group, each.version) for each in events] == [
        ("present", "old.io", "v1beta1"),
        ("version", "example.com", "v1"),
        ("type", "example.com", "v1"),
    ]


def test_a_release_that_was_not_read_whole_does_not_count_as_gone():
    kinds = kinds_of(with_field(STRING))
    releases = [
        ReleaseKinds("1", kinds),
        ReleaseKinds("2", [], is_whole=False),
        ReleaseKinds("3", kinds),
    ]
    events = history(releases, "example.com", "v1", "spec.field")
    assert [each.event for each in events] == ["present", "unknown"]


def test_a_shared_definition_has_its_history_at_each_of_its_places():
    kinds = {"Pot": obj(a=ref("Lid"), b=obj(c=array(ref("Lid"))))}
    releases = [
        ReleaseKinds(name, document(kinds, Lid=obj(size=size, inner=ref("Lid"))))
        for name, size in (("1", STRING), ("2", INTEGER))
    ]
    for path in ("a.size", "b.c[].size", "a.inner.size"):
        events = history(releases, "example.com", "v1", path)
        assert [each.event for each in events] == ["present", "type"]
