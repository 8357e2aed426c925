import re

import pytest

from schemas.cel import RuleCheck, Rules
from tests.cel.cases import SEARCH, UPDATES, VERDICTS, WALKED, on_spec, ruled
from tests.cel.subject import INTEGER, RULES, array, mapping
from tests.conformance.cel_server import our_complaints, our_verdict
from tests.samples import PRESERVE, STRING, codes, obj


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(name):
    schema, expected = VERDICTS[name]
    assert our_verdict(schema) == expected


@pytest.mark.parametrize("name", UPDATES)
def test_update(name):
    old, new, expected = UPDATES[name]
    assert our_complaints(old, new) == expected


def test_a_problem_has_its_place():
    (problem,) = RuleCheck(
        obj(spec=array(mapping(ruled(INTEGER, "self > 0", "self.x"))))
    ).problems()
    inner = ("properties", "spec", "items", "additionalProperties")
    assert problem.pointer == (*inner, RULES, 1, "rule")
    assert problem.server_path == f"properties[spec].items.additionalProperties.{RULES}[1].rule"


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("self.nmae == ''", "at column 6. Did you mean name?"),
        ("has(self.free)", "has no type"),
        (r"self.name.matches('\d')", "double each backslash"),
        ("[1].includes(1)", "already stored"),
    ],
)
def test_a_compile_error_says_what_to_do(rule, words):
    (problem,) = RuleCheck(ruled(obj(name=STRING, free=PRESERVE), rule)).problems()
    assert words in problem.message


def test_other_faults_keep_rules_from_compiling():
    schema = on_spec(rule="1 +")
    assert (
        RuleCheck(schema, faults=[("properties", "spec", "properties", "n", "type")]).problems()
        == []
    )
    assert RuleCheck(schema).field_problems == []
    assert len(RuleCheck(schema, faults=[("properties", "status", "type")]).problems()) == 1


def test_the_suggested_bounds_make_the_schema_fit():
    words = ruled(array(dict(STRING), None), SEARCH)
    schema = obj(spec=array(obj(words=words, other=STRING), None))
    places = {"spec": schema["properties"]["spec"], "spec[].words": words}
    places["spec[].words[]"] = words["items"]
    changes = re.findall(r"(max\w+): (\d+) on (\S+)", RuleCheck(schema).problems()[0].message)
    assert {path for _, _, path in changes} == set(places)
    for keyword, value, path in changes:
        places[path][keyword] = int(value)
    assert RuleCheck(schema).problems() == []


def test_a_default_is_judged_from_its_own_schema():
    at = ("properties", "spec", "properties", "labels")
    found = Rules(obj(spec=WALKED)).validate({"k": "v"}, at=at)
    assert [(each.pointer, each.rule) for each in found] == [(("k",), "!('k' in self)")]


def test_ratcheting_can_be_turned_off():
    value = {"sizes": [11]}
    assert codes(Rules(WALKED).validate(value, value, ratchet=False)) == ["rule-failed"]


@pytest.mark.parametrize("junk", [None, 1, "a", [None], {"a": None}, [{"rule": 1}], [[]]])
@pytest.mark.parametrize("keyword", [RULES, "properties", "items", "type", "maxItems", "required"])
def test_a_malformed_schema_leaves_other_rules_working(keyword, junk):
    schema = obj(bad=ruled(array(STRING), "true") | {keyword: junk}, good=ruled(INTEGER, "self.x"))
    assert ("properties", "good") in [each.pointer[:2] for each in RuleCheck(schema).problems()]
    assert ("good",) in [each.pointer for each in Rules(schema).validate({"bad": ["a"], "good": 1})]
