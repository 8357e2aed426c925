"""Compares the conditions under allOf, anyOf, oneOf and not.

Both sides' conditions are reduced by what holds for every old object, such as that it has no field
that is new. A new condition is harmless if it then always holds, or terms.follows from an old one.
"""

import json
from collections.abc import Iterable, Iterator

from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.proofs import terms
from schemas.diff.proofs.terms import FALSE, TRUE, StoredPart, Term
from schemas.diff.schema_pair import SchemaPair
from schemas.diff.side_schema import DOCUMENTATION, SideSchema, type_alternatives
from schemas.json_types import JsonObject, JsonValue, mapping, names, sequence
from schemas.structural.references import JUNCTORS

# JSON Schema's further conditions, which are only told apart as the same or not.
_OPAQUE = (
    *("if", "then", "else", "contains", "minContains", "maxContains", "prefixItems"),
    *("dependencies", "dependentRequired", "dependentSchemas", "patternProperties"),
    *("propertyNames", "additionalItems", "unevaluatedItems", "unevaluatedProperties"),
)
_KEYWORDS = (*JUNCTORS, *_OPAQUE)


def junctor_deltas(pair: SchemaPair) -> Iterator[Delta]:
    before, after = _conditions(pair.old), _conditions(pair.new)
    if _term(before, None) == _term(after, None):
        return
    known = StoredPart(pair.old, pair.new)
    facts = terms.clauses(_term(before, known))
    changed = [key for key in _KEYWORDS if _under(key, before, None) != _under(key, after, None)]
    asked = {keyword: terms.clauses(_under(keyword, after, known)) for keyword in changed}
    unproven = [keyword for keyword in changed if not terms.follows(asked[keyword], facts)]
    for keyword in unproven or changed:
        old, new = before.get(keyword), after.get(keyword)
        verb = "is new" if old is None else "is gone" if new is None else "changes"
        code = codes.ALTERNATIVES_CHANGED if unproven else codes.CHECK_RELAXED
        yield pair.delta(code, f"The condition under {keyword} {verb}", old, new, at=(keyword,))


def _under(keyword: str, conditions: JsonObject, known: StoredPart | None) -> Term:
    return _term({keyword: conditions[keyword]}, known) if keyword in conditions else TRUE


def _conditions(schema: SideSchema) -> JsonObject:
    """The schema's conditions, less those that are compared as its types or its own keywords."""
    keywords = schema.keywords
    found = {name: keywords[name] for name in _KEYWORDS if keywords.get(name) not in (None, [])}
    for keyword in ("anyOf", "oneOf"):
        members = [each for each in sequence(found.get(keyword)) if each != {"type": "null"}]
        is_merged = schema.composed and len(members) == 1
        if is_merged or type_alternatives({keyword: members}):
            del found[keyword]
    if schema.composed:
        found.pop("allOf", None)
    elif "allOf" in found:
        parts = map(mapping, sequence(found["allOf"]))
        found["allOf"] = [each for each in parts if not type_alternatives(each) or len(each) > 1]
    return found


def _term(written: JsonValue, known: StoredPart | None) -> Term:
    """Turns what a schema requires of a value into a term."""
    if written is False:
        return FALSE
    keywords = mapping(written)
    return terms.all_of(part for name in keywords for part in _parts(name, keywords[name], known))


def _parts(keyword: str, value: JsonValue, known: StoredPart | None) -> Iterable[Term]:
    if keyword == "allOf":
        return [_term(member, known) for member in sequence(value)]
    if keyword == "anyOf" and value:
        return [terms.any_of(_term(member, known) for member in sequence(value))]
    if keyword == "oneOf" and value:
        return [_exactly_one([_term(member, known) for member in sequence(value)])]
    if keyword == "not":
        return [terms.negated(_term(value, known))]
    if keyword == "required":
        # It holds for any value that is not an object.
        is_object = known and known.old.json_types == {"object"} and not known.old.nullable
        return [
            (known.has(name) if known and is_object else None) or ("required", name)
            for name in names(value)
        ]
    if keyword == "properties":
        asked = (
            (name, _term(written, known and known.below(name)))
            for name, written in mapping(value).items()
        )
        return [
            ("property", name, term)
            for name, term in asked
            if term != TRUE and not (known and known.has(name) == FALSE)
        ]
    if keyword == "items" and isinstance(value, dict):
        return [(keyword, _term(value, None))]
    if keyword == "enum":
        return [(keyword, frozenset(map(_canonical, sequence(value))))]
    return [] if keyword in DOCUMENTATION else [(keyword, _canonical(value))]


def _exactly_one(members: list[Term]) -> Term:
    """At least one and at most one, so that the same members under anyOf follow from it."""
    possible = [member for member in members if member != FALSE]
    counted = frozenset((member, possible.count(member)) for member in possible)
    at_most_one = ("at most one", counted) if possible[1:] else TRUE
    return terms.all_of([terms.any_of(possible), at_most_one])


def _canonical(value: JsonValue) -> str:
    return json.dumps(value, sort_keys=True)
