"""Builds the jsonschema package's validator for a kind that came as a JSON Schema.

It fetches nothing and matches by RE2. What it cannot apply comes back as `Unchecked`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from jsonschema import Draft3Validator, Draft4Validator, Draft202012Validator, validators
from jsonschema.exceptions import UnknownType, ValidationError
from referencing import Registry
from referencing.exceptions import Unresolvable

from schemas.apiserver.object_meta import OBJECT_META
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.extensions import EMBEDDED, INT_OR_STRING, PRESERVE, RULES
from schemas.formats import checker_for, compile_pattern
from schemas.json_types import mapping, text
from schemas.problems import LimitReached
from schemas.structural.values import identity, steps_for

KEYWORDS_PER_OBJECT = 1_000_000

Errors = Iterator[ValidationError]
Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError] | None]

# These turn on whether a schema below them holds, so they are unknown if any of it is.
_DECIDING = frozenset(("anyOf", "oneOf", "not", "if", "contains"))
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, UnknownType)


class Unchecked(ValidationError):
    """Its message is the reason why its keyword was not applied."""


@dataclass
class _Run:
    resource: Any
    most: int
    applied: int = 0
    gaps: int = 0


_run: ContextVar[_Run] = ContextVar("run")


class Draft:
    def __init__(self, schema: dict[str, Any], runs_rules: bool = False) -> None:
        base: Any = validators.validator_for(
            {"$schema": text(schema.get("$schema"))}, Draft4Validator
        )
        base = Draft4Validator if base is Draft3Validator else base
        used: set[str] = set()
        schema = _in_one_draft(schema, used)
        later = Draft202012Validator.VALIDATORS.keys() - base.VALIDATORS.keys()
        keywords: dict[str, Keyword] = dict.fromkeys(later, _too_new)
        if base is Draft4Validator:
            keywords |= dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), _flag)
        keywords |= base.VALIDATORS | _OURS
        if runs_rules:
            del keywords[RULES]
        keywords["type"] = _with_extensions(base.VALIDATORS["type"])
        if {"patternProperties", "unevaluatedProperties"} <= used:
            # The package would match those patterns by backtracking.
            keywords["unevaluatedProperties"] = _unsupported
        guarded = {name: _guarded(name, apply) for name, apply in keywords.items()}
        extended = validators.extend(base, guarded)  # type: ignore[no-untyped-call]
        for identifier in ("id", "$id"):
            if not isinstance(schema.get(identifier, ""), str):
                del schema[identifier]
        self._validator = extended(schema, registry=Registry())

    def errors(self, resource: Any) -> list[ValidationError]:
        token = _run.set(_Run(resource, steps_for(resource, KEYWORDS_PER_OBJECT)))
        try:
            return list(self._validator.iter_errors(resource))
        finally:
            _run.reset(token)


def _in_one_draft(value: Any, used: set[str]) -> Any:
    """At each `$schema` the package would go back to its own keywords. Adds the keys to `used`."""
    if isinstance(value, list):
        return [_in_one_draft(each, used) for each in value]
    if not isinstance(value, dict):
        return value
    used.update(value)
    return {
        key: _in_one_draft(child, used)
        for key, child in value.items()
        if key != "$schema" or not isinstance(child, str)
    }


def _guarded(name: str, apply: Keyword) -> Keyword:
    def guarded(validator: Any, wanted: Any, value: Any, schema: Any) -> list[ValidationError]:
        run = _run.get()
        run.applied += 1
        if run.applied > run.most:
            raise LimitReached(f"Over {run.most:,} keywords were applied.")
        gaps = run.gaps
        try:
            errors = list(apply(validator, wanted, value, schema) or ())
            if name not in _DECIDING or run.gaps == gaps:
                return errors
            reason = "a schema below it could not be applied"
        except Unchecked as unchecked:
            reason = unchecked.message
        except Unresolvable:
            reason = f"{wanted} is not in the file"
        except _MALFORMED:
            reason = "the schema is malformed there"
        run.gaps += 1
        return [Unchecked(reason)]

    return guarded


def _too_new(validator: Any, wanted: Any, value: Any, schema: Any) -> None:
    raise Unchecked("the schema's draft has no such keyword. Name a later one in $schema")


def _flag(validator: Any, wanted: Any, value: Any, schema: Any) -> None:
    """Draft 4's exclusive bounds are flags, which its minimum and maximum read."""
    if not isinstance(wanted, bool):
        raise Unchecked("in draft 4 it is true or false. Name a later draft in $schema")


def _unsupported(validator: Any, wanted: Any, value: Any, schema: Any) -> None:
    raise Unchecked("it is not supported beside patternProperties")


def _rules(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    if wanted:
        yield Unchecked("these CEL rules can be run only from the CRD")


def _with_extensions(apply: Keyword) -> Keyword:
    """Converters leave OpenAPI's and Kubernetes' additions to `type` as they find them."""

    def check(validator: Any, wanted: Any, value: Any, schema: Any) -> Any:
        if value is None and schema.get("nullable") is True:
            return None
        is_either = schema.get(INT_OR_STRING) is True or schema.get("format") == "int-or-string"
        return apply(validator, ["integer", "string"] if is_either else wanted, value, schema)

    return check


def _matches(pattern: str, value: str) -> bool:
    if (compiled := compile_pattern(pattern)) is None:
        raise Unchecked(f"{pattern} is not RE2")
    return compiled.search(value.encode(errors="replace").decode()) is not None


def _pattern(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    if isinstance(value, str) and not _matches(wanted, value):
        yield ValidationError("")


def _pattern_properties(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    for name, child in mapping(value).items():
        for pattern, below in wanted.items():
            if _matches(pattern, name):
                yield from validator.descend(child, below, path=name)


def _additional_properties(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    """Converters close every object that has properties, even where the server takes more."""
    known, resource = set(schema.get("properties", ())), _run.get().resource
    if value is resource or schema.get(EMBEDDED) is True:
        known |= RESOURCE_FIELDS
    elif wanted is False and value is resource.get("metadata"):
        known |= OBJECT_META.keys()
    for name, child in mapping(value).items():
        if name in known or any(_matches(p, name) for p in schema.get("patternProperties", ())):
            continue
        if wanted is not False:
            yield from validator.descend(child, wanted, path=name)
        elif schema.get(PRESERVE) is not True:
            yield ValidationError("", path=[name])


def _required(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    """An error for each field, at that field."""
    if isinstance(value, dict):
        yield from (ValidationError("", path=[name]) for name in wanted if name not in value)


def _format(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    if isinstance(value, str) and (checker := checker_for(wanted)) and not checker(value):
        yield ValidationError("")


def _unique_items(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    """The package compares each object with every other."""
    if wanted and isinstance(value, list) and len(set(map(identity, value))) < len(value):
        yield ValidationError("")


def _multiple_of(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    """In decimal, as written. To the package, 0.3 is no multiple of 0.1."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(wanted)):
        yield ValidationError("")


_OURS: dict[str, Keyword] = {
    "additionalProperties": _additional_properties,
    "format": _format,
    "multipleOf": _multiple_of,
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "required": _required,
    "uniqueItems": _unique_items,
    RULES: _rules,
}
