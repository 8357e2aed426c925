import csv

import pytest

from schemas.index.explain import find_field
from schemas.index.fields import index_kind
from schemas.index.prose import reflowed
from schemas.index.query import FieldQuery, MarkerFilter, find_fields
from schemas.index.spreadsheet import FIELD_COLUMNS, csv_lines
from schemas.index.suggestions import suggestions_in
from tests.samples import STRING, crd, loaded, obj

RULES = {"type": "array", "items": obj(matches=STRING)}
KINDS = [
    *loaded(crd("Route", "net.io", rules=RULES, tolerations=STRING)).kinds,
    *loaded(crd("Other", "b.io", size=STRING)).kinds,
]


def found(search, **options):
    return [field.path for field in find_fields(KINDS, FieldQuery(search=search), **options)[0]]


@pytest.mark.parametrize(
    ("search", "paths"),
    [
        ("rules[0].matches", ["rules[].matches"]),
        ("$.rules[*].matches", ["rules[].matches"]),
        ("- matches:", ["rules[].matches"]),
        ('"tolerations":', ["tolerations"]),
        ("b.io/v1", ["size"]),
        ("apiVersion: b.io/v1", ["size"]),
        ("kind: Other", ["size"]),
    ],
)
def test_what_is_pasted_from_a_manifest_or_an_error_is_found(search, paths):
    assert found(search) == paths


def test_within_a_kind_its_name_matches_no_field_but_starts_a_path():
    assert found("Route", by_kind=False) == []
    assert found("Route.tolerations", by_kind=False) == ["tolerations"]


@pytest.mark.parametrize(
    ("query", "close"),
    [
        (FieldQuery(search="tollerations"), FieldQuery(search="tolerations")),
        (FieldQuery(search="Route rules.mathces"), FieldQuery(search="Route rules.matches")),
        (FieldQuery(search="Other tollerations"), None),
        (
            FieldQuery(markers=(MarkerFilter("list-type"),)),
            FieldQuery(implied=(MarkerFilter("list-type"),)),
        ),
    ],
)
def test_an_empty_search_offers_only_one_that_finds_something(query, close):
    assert [each.query for each in suggestions_in(KINDS, query)] == ([close] if close else [])


def test_a_dotted_name_and_a_nested_field_each_have_a_path_that_leads_to_it():
    dotted = {"a.b": obj(c=STRING), "a.d": STRING, "x.io/y": STRING}
    (kind,) = loaded(crd(a=obj(b=obj(c=STRING)), **dotted)).kinds
    fields = index_kind(kind)[0]
    paths = ["a", "a.b", "a.b.c", r"a\.b", r"a\.b.c", r"a\.d", "x.io/y"]
    assert [field.path for field in fields] == paths
    assert [find_field(kind, path).path for path in paths] == paths
    assert find_field(kind, "a.d").name == "a.d"
    assert find_field(KINDS[0], "rules[3].matches").path == "rules[].matches"


def test_a_csv_has_the_implied_markers():
    (row,) = csv.DictReader(csv_lines([find_field(KINDS[0], "rules").to_json()], FIELD_COLUMNS))
    assert (row["implied"], row["served"]) == ("list-type: atomic (from default)", "true")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Size is the number of\nreplicas to run.", "Size is the number of replicas to run."),
        (f"{'word ' * 12}at most\n63 characters.", f"{'word ' * 12}at most 63 characters."),
        ("* One that goes\n  on here.\n* Two.", "* One that goes on here.\n* Two."),
        ("One.\n\nTwo.\nDefault: 3", None),
        ("For example:\n  a: 1\n  b: 2\nor so.", None),
        ("```\nsome of the text\nand more of it\n```", None),
    ],
)
def test_only_the_breaks_that_wrapped_a_description_go(written, shown):
    assert reflowed(written) == (shown or written)
