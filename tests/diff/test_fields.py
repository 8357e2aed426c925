import pytest

from schemas.diff.examples import example_for
from schemas.documents import Document
from schemas.dry_run.lookup import kind_lookup
from schemas.dry_run.objects import dry_run
from schemas.findings import InputError
from tests.diff.cases import AB, HARMLESS, PROVEN, UNPROVEN, A, needs, plus, typed
from tests.diff.pairs import INTEGER, ITEM, array, compared, found, keyed, rules, with_field
from tests.diff.random_edits import kinds_of
from tests.samples import PRESERVE, STRING, crd, obj


def changes_of(old, new):
    return compared(with_field(old), with_field(new)).changes


def tried(definition, example):
    old = [Document(example.stored, "old")] if example.stored else []
    return dry_run([Document(example.object, "new")], kind_lookup(kinds_of(definition)), old)[0]


@pytest.mark.parametrize("name", PROVEN)
def test_a_breaking_change_has_an_example_that_dry_runs_confirm(name):
    old, new, codes = PROVEN[name]
    changes = changes_of(old, new)
    assert [each.code.name for each in changes] == codes.split()
    assert changes[0].breaking
    example = example_for(changes[0])
    before, after = (tried(with_field(each), example) for each in (old, new))
    assert before.valid and not before.pruned
    assert after.valid == (example.outcome == "pruned")
    assert not after.valid or after.object != before.object


@pytest.mark.parametrize("name", UNPROVEN)
def test_changes_to_merging_and_defaults_break(name):
    old, new, codes = UNPROVEN[name]
    changes = changes_of(old, new)
    assert [each.code.name for each in changes] == codes.split()
    assert changes[0].breaking and example_for(changes[0]) is None


@pytest.mark.parametrize("name", HARMLESS)
def test_no_false_alarm(name):
    old, new, codes = HARMLESS[name]
    changes = changes_of(old, new)
    assert [each.code.name for each in changes] == codes.split()
    assert not any(each.breaking for each in changes)


def test_reported_list_types_are_breaking_breaking_and_harmless():
    pairs = [
        (array(ITEM), keyed("name")),
        (array(list_type="atomic"), array(list_type="set")),
        (array(), array(list_type="atomic")),
    ]
    verdicts = [[each.breaking for each in changes_of(*pair)] for pair in pairs]
    assert verdicts == [[True], [True], [False]]


def test_a_new_rule_is_reported_as_tightening_with_its_text():
    (change,) = changes_of(INTEGER, INTEGER | rules("self % 2 == 0"))
    row = change.to_json()
    assert (row["path"], row["breaking"], row["after"]) == ("spec.field", True, "self % 2 == 0")
    assert "`self % 2 == 0`" in row["message"] and "tightens" in row["message"]


def test_a_changed_pattern_says_that_we_cannot_tell():
    (change,) = changes_of(STRING | {"pattern": "^a$"}, STRING | {"pattern": "(?i)^a$"})
    assert change.breaking and "cannot tell" in change.message
    assert example_for(change) is None


def test_a_narrowed_pattern_names_a_string_that_it_loses():
    (change,) = changes_of(STRING | {"pattern": "^a+$"}, STRING | {"pattern": "^a{1,3}$"})
    assert change.breaking and 'such as "aaaa"' in change.message
    assert example_for(change).object["spec"]["field"] == "aaaa"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        # Selecting an absent field is an error, which refuses the object.
        (obj(a=A), obj(a=AB) | rules("!has(self.a.b)")),
        (typed("a") | needs(), typed("a", "b") | needs() | rules("self.type != 'b'")),
        (AB | rules("self.b == 'y'"), AB | rules("self.a == 'x' ? self.b == 'y' : true")),
        # The default makes the new field present.
        (A, plus(A, b=STRING | {"default": "b"}) | rules("!has(self.b) || has(self.a)")),
        # It may have been there as an unknown field.
        (A | PRESERVE, AB | PRESERVE | rules("!has(self.b)")),
        # White space inside a string is not layout.
        (STRING | rules("self != 'a b'"), STRING | rules("self != 'ab'")),
        # The old rule did not run on a create.
        (STRING | rules("self == 'a' && oldSelf != ''"), STRING | rules("self == 'a'")),
        (STRING, STRING | rules("self.size( <")),
    ],
)
def test_a_rule_is_not_called_satisfied_where_it_may_fail(old, new):
    codes = {each.code.name for each in changes_of(old, new)}
    assert codes & {"rule-added", "rule-changed"}


def test_descriptions_are_counted_and_listed_on_request():
    old, new = with_field(STRING), with_field(STRING | {"description": "New."})
    assert (compared(old, new).changes, compared(old, new).descriptions) == ([], 1)
    listed = compared(old, new, descriptions=True)
    assert found(listed) == [("description-changed", "spec.field")] and not listed.fails


def test_the_fields_that_the_server_owns_need_no_declaring():
    declared = crd(apiVersion=STRING, metadata={"type": "object"})
    assert found(compared(declared, crd())) == found(compared(crd(), declared)) == []
    limited = crd(metadata=obj(name=STRING | {"maxLength": 5}))
    comparison = compared(declared, limited, examples=True)
    assert found(comparison) == [("bound-tightened", "metadata.name")]
    assert len(comparison.changes[0].example.object["metadata"]["name"]) > 5


def test_an_example_meets_the_old_rules_on_its_siblings():
    def filters(*choices):
        rule = rules("self.type != 'b' || has(self.b)")
        return array(plus(typed(*choices), b=STRING) | rule)

    (change,) = changes_of(filters("a", "b"), filters("a"))
    assert example_for(change).object["spec"]["field"] == [{"type": "b", "b": "example"}]


def test_defaults_are_filled_in_as_the_server_fills_them():
    """The server replaces a null that is not nullable, so both defaults store the same value."""
    inner = obj(size=INTEGER | {"default": 1})
    old, new = (with_field(inner | {"default": {"size": size}}) for size in (None, 1))
    assert found(compared(old, new)) == []


def test_a_default_past_the_limits_is_refused_with_a_finding():
    old, new = (with_field(PRESERVE | {"default": {"k" * 20_000: {"a": n}}}) for n in (1, 2))
    with pytest.raises(InputError, match="cannot be compared"):
        compared(old, new)
