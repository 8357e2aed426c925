"""Changes under allOf, anyOf, oneOf and not.

Both sides' conditions are reduced by what holds for every old object, such as that it has no field
that is new. A new condition is harmless if it then always holds, or follows from an old one.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.logic import FALSE, TRUE, Known, Term, all_of, any_of, clauses, follows, negated
from schemas.diff.shapes import JUNCTORS, PROSE, Shape, type_alternatives
from schemas.diff.sites import Site
from schemas.model import mapping, sequence
from schemas.structural.node import names

# JSON Schema's further conditions, which are only told apart as the same or not.
_OPAQUE = (
    *("if", "then", "else", "contains", "minContains", "maxContains", "prefixItems"),
    *("dependencies", "dependentRequired", "dependentSchemas", "patternProperties"),
    *("propertyNames", "additionalItems", "unevaluatedItems", "unevaluatedProperties"),
)
_KEYWORDS = (*JUNCTORS, *_OPAQUE)


def alternative_deltas(site: Site) -> Iterator[Delta]:
    before, after = _conditions(site.old), _conditions(site.new)
    if _term(before, None) == _term(after, None):
        return
    known = Known(site.old, site.new)
    facts = clauses(_term(before, known))
    changed = [
        keyword
        for keyword in _KEYWORDS
        if _term(_only(before, keyword), None) != _term(_only(after, keyword), None)
    ]
    unproven = [
        keyword
        for keyword in changed
        if not follows(clauses(_term(_only(after, keyword), known)), facts)
    ]
    for keyword in unproven or changed:
        old, new = before.get(keyword), after.get(keyword)
        verb = "is new" if old is None else "is gone" if new is None else "changes"
        code = codes.ALTERNATIVES_CHANGED if unproven else codes.CHECK_RELAXED
        yield site.delta(code, f"The condition under {keyword} {verb}", old, new, at=(keyword,))


def _only(conditions: dict[str, Any], keyword: str) -> dict[str, Any]:
    return {keyword: conditions[keyword]} if keyword in conditions else {}


def _conditions(shape: Shape) -> dict[str, Any]:
    """Less those that are compared as the node's types, or as its own keywords."""
    keywords = shape.keywords
    found = {name: keywords[name] for name in _KEYWORDS if keywords.get(name) not in (None, [])}
    for keyword in ("anyOf", "oneOf"):
        members = [each for each in sequence(found.get(keyword)) if each != {"type": "null"}]
        is_merged = shape.is_composed and len(members) == 1
        if is_merged or type_alternatives({keyword: members}):
            del found[keyword]
    if shape.is_composed:
        found.pop("allOf", None)
    elif "allOf" in found:
        members = list(map(mapping, sequence(found["allOf"])))
        found["allOf"] = [each for each in members if not type_alternatives(each) or len(each) > 1]
    return found


def _term(raw: Any, known: Known | None) -> Term:
    """What a schema asks of a value."""
    if raw is False:
        return FALSE
    return all_of(part for item in mapping(raw).items() for part in _parts(*item, known))


def _parts(keyword: str, value: Any, known: Known | None) -> Iterable[Term]:
    if keyword == "allOf":
        return [_term(member, known) for member in sequence(value)]
    if keyword == "anyOf" and value:
        return [any_of(_term(member, known) for member in sequence(value))]
    if keyword == "oneOf" and value:
        return [_exactly_one([_term(member, known) for member in sequence(value)])]
    if keyword == "not":
        return [negated(_term(value, known))]
    if keyword == "required":
        # It holds for any value that is not an object.
        is_object = known and known.old.types == {"object"} and not known.old.nullable
        return [
            (known.has(name) if known and is_object else None) or ("required", name)
            for name in names(value)
        ]
    if keyword == "properties":
        asked = (
            (name, _term(raw, known and known.below(name))) for name, raw in mapping(value).items()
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
    return [] if keyword in PROSE else [(keyword, _canonical(value))]


def _exactly_one(members: list[Term]) -> Term:
    """At least one and at most one, so that the same members under anyOf follow from it."""
    possible = [member for member in members if member != FALSE]
    counted = frozenset((member, possible.count(member)) for member in possible)
    return all_of([any_of(possible), ("at most one", counted) if possible[1:] else TRUE])


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
