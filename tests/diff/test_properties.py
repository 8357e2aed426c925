import copy
import json
from collections import Counter

from schemas.apiserver.pipeline import admit
from schemas.apiserver.resource import resource_of
from schemas.diff.comparing import CompareOptions, compare
from schemas.diff.reports import MarkdownReport, as_findings
from tests.conformance.random_objects import Maker, random_case, random_crd
from tests.diff.pairs import document
from tests.diff.random_edits import kinds_of, random_pair

PAIRS, OBJECTS_PER_PAIR = 400, 10
_ORDERLESS = ("required", "enum", "anyOf", "oneOf", "allOf", "x-kubernetes-list-map-keys")


def shuffled(value, maker, key=None):
    if key in ("default", "enum") and not isinstance(value, list):
        return value
    if isinstance(value, dict):
        return {
            name: shuffled(value[name], maker, name) for name in maker.sample([*value], len(value))
        }
    if isinstance(value, list):
        items = [shuffled(each, maker) for each in value]
        return maker.sample(items, len(items)) if key in _ORDERLESS else items
    return value


def test_a_schema_has_no_change_against_itself_in_any_order():
    for seed in range(120):
        crd = random_crd(seed)
        for same in (copy.deepcopy(crd), shuffled(crd, Maker(seed))):
            comparison = compare(kinds_of(crd), kinds_of(same), CompareOptions(descriptions=True))
            assert comparison.changes == [], seed


def faults(value, kind):
    admission = admit(value, resource_of(kind))
    errors = [each.message for each in admission.problems if each.code.severity == "error"]
    return errors + [each.pointer for each in admission.unknown] + admission.dropped


def stored_objects(crd, kind, count):
    for number in range(count):
        admission = admit(random_case(crd, number)[1], resource_of(kind))
        is_refused = any(each.code.severity == "error" for each in admission.problems)
        if not (is_refused or faults(admission.object, kind)):
            yield admission.object


def test_where_nothing_is_called_breaking_stored_objects_stay_valid_and_unpruned():
    seen = Counter()
    for seed in range(PAIRS):
        if not (pair := random_pair(seed)):
            continue
        old, new = map(kinds_of, pair)
        comparison = compare(old, new)
        for stored in () if comparison.fails else stored_objects(pair[0], old[0], OBJECTS_PER_PAIR):
            assert faults(stored, new[0]) == [], (seed, stored)
            seen.update(each.code.name for each in comparison.changes)
    assert seen.total() > 200 and len(seen) >= 10


_KEYWORDS = (
    *("type", "properties", "items", "additionalProperties", "required", "enum", "default", "not"),
    *("minimum", "exclusiveMaximum", "multipleOf", "maxLength", "pattern", "format", "$ref"),
    *("allOf", "anyOf", "oneOf", "const", "x-kubernetes-validations", "x-kubernetes-list-type"),
    *("x-kubernetes-list-map-keys", "x-kubernetes-patch-strategy", "x-kubernetes-map-type"),
)
_NONSENSE = (None, True, 0, -1.5, 1e308, "", "#", "(", [], [None], [[]], [{"rule": 1}], {"a": None})


def mappings(value):
    below = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] * isinstance(value, dict) + [each for part in below for each in mappings(part)]


def test_malformed_keywords_are_compared_without_failing():
    breaking, pairs = 0, list(filter(None, map(random_pair, range(40))))
    for seed in range(120):
        maker, pair = Maker(seed), [copy.deepcopy(each) for each in pairs[seed % len(pairs)]]
        roots = [each["spec"]["versions"][0]["schema"]["openAPIV3Schema"] for each in pair]
        for root in roots * 4:
            nonsense = copy.deepcopy(maker.choice(_NONSENSE))
            maker.choice(mappings(root))[maker.choice(_KEYWORDS)] = nonsense
        for sides in (map(kinds_of, pair), (document({"A": r}) for r in roots)):
            comparison = compare(*sides, CompareOptions(examples=seed < 20))
            assert MarkdownReport().render(comparison) and json.dumps(comparison.to_json())
            breaking += bool(as_findings(comparison))
    assert breaking > 50
