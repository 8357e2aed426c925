"""Validates a kind that came as a JSON Schema with the jsonschema package, in our own words.

It fetches nothing and matches by RE2. What it cannot apply comes back as `Unchecked`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from jsonschema import Draft3Validator, Draft4Validator, Draft202012Validator, validators
from jsonschema.exceptions import UnknownType, ValidationError
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from schemas.apiserver import codes
from schemas.apiserver.keywords import Fault, size_faults, wrong_type
from schemas.apiserver.list_types import repeats
from schemas.apiserver.object_meta import OBJECT_META
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.apiserver.validation import ratcheted
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED, INT_OR_STRING, PRESERVE, RULES
from schemas.findings import Code
from schemas.formats import checker_for, compile_pattern
from schemas.json_types import JsonObject, JsonValue, mapping, names, text
from schemas.problems import LimitReached, Problem, object_path, shown, subject
from schemas.structural.node import Node
from schemas.structural.pairing import Pair
from schemas.structural.values import identity, steps_for

KEYWORDS_PER_OBJECT = 1_000_000

Errors = Iterator[ValidationError]
# A keyword's own value comes unchecked from the schema. `_guarded` reports one that is malformed.
Keyword = Callable[[Validator, Any, JsonValue, JsonObject], Iterable[ValidationError] | None]

# These turn on whether a schema below them holds, so they are unknown if any of it is.
_DECIDING = frozenset(("anyOf", "oneOf", "not", "if", "contains"))
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, UnknownType)
_LONGEST_MESSAGE = 200
_SIZES = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_BOUNDS = {"minimum": ("at least", "over"), "maximum": ("at most", "under")}
_PHRASES: dict[str | None, tuple[Code, str]] = {
    # The package puts a `false` schema's error at the value's parent.
    None: (codes.FIELD_FORBIDDEN, "has {value} where the schema allows nothing"),
    "additionalProperties": (codes.FIELD_FORBIDDEN, "is not allowed"),
    "required": (codes.REQUIRED, "is required"),
    "const": (codes.NOT_IN_ENUM, "is {value}, and must be {wanted}"),
    "enum": (codes.NOT_IN_ENUM, "is {value}, and must be one of {wanted}"),
    "pattern": (codes.PATTERN_MISMATCH, "is {value}, and must match {written}"),
    "format": (codes.WRONG_FORMAT, "is {value}, and must have the format {written}"),
    "exclusiveMinimum": (codes.OUT_OF_RANGE, "is {value}, and must be over {wanted}"),
    "exclusiveMaximum": (codes.OUT_OF_RANGE, "is {value}, and must be under {wanted}"),
    "multipleOf": (codes.OUT_OF_RANGE, "is {value}, and must be a multiple of {wanted}"),
    "anyOf": (codes.ALTERNATIVES, "must match at least one of the schemas under anyOf"),
    "oneOf": (codes.ALTERNATIVES, "must match exactly one of the schemas under oneOf"),
    "not": (codes.ALTERNATIVES, "matches the schema under `not`, and must not"),
}


class Unchecked(ValidationError):
    """Its message is the reason why its keyword was not applied."""


@dataclass
class _Run:
    resource: JsonObject
    most: int
    applied: int = 0
    gaps: int = 0


_run: ContextVar[_Run] = ContextVar("run")


class Draft:
    def __init__(self, schema: JsonObject, runs_rules: bool = False) -> None:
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

    def problems(self, resource: JsonObject, pair: Pair | None) -> list[Problem]:
        """With a `pair`, an error inside a part that the update leaves unchanged is only noted."""
        token = _run.set(_Run(resource, steps_for(resource, KEYWORDS_PER_OBJECT)))
        try:
            errors = list(self._validator.iter_errors(resource))
        finally:
            _run.reset(token)
        found: list[Problem] = []
        for error in errors:
            is_excused = not isinstance(error, Unchecked) and _is_unchanged(error, pair)
            found += map(ratcheted, _problems(error)) if is_excused else _problems(error)
        return list(dict.fromkeys(found))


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
    def guarded(
        validator: Validator, wanted: Any, value: JsonValue, schema: JsonObject
    ) -> list[ValidationError]:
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


def _too_new(*arguments: object) -> None:
    raise Unchecked("the schema's draft has no such keyword. Name a later one in $schema")


def _flag(validator: object, wanted: object, *rest: object) -> None:
    """Draft 4's exclusive bounds are flags, which its minimum and maximum read."""
    if not isinstance(wanted, bool):
        raise Unchecked("in draft 4 it is true or false. Name a later draft in $schema")


def _unsupported(*arguments: object) -> None:
    raise Unchecked("it is not supported beside patternProperties")


def _rules(validator: object, wanted: object, *rest: object) -> Errors:
    if wanted:
        yield Unchecked("these CEL rules can be run only from the CRD")


def _with_extensions(apply: Keyword) -> Keyword:
    """Converters leave OpenAPI's and Kubernetes' additions to `type` as they find them."""

    def check(
        validator: Validator, wanted: Any, value: JsonValue, schema: JsonObject
    ) -> Iterable[ValidationError] | None:
        if value is None and schema.get("nullable") is True:
            return None
        is_either = schema.get(INT_OR_STRING) is True or schema.get("format") == "int-or-string"
        return apply(validator, ["integer", "string"] if is_either else wanted, value, schema)

    return check


def _matches(pattern: str, value: str) -> bool:
    if (compiled := compile_pattern(pattern)) is None:
        raise Unchecked(f"{pattern} is not RE2")
    return compiled.search(value.encode(errors="replace").decode()) is not None


def _pattern(validator: object, wanted: Any, value: JsonValue, schema: object) -> Errors:
    if isinstance(value, str) and not _matches(wanted, value):
        yield ValidationError("")


def _pattern_properties(
    validator: Any, wanted: Any, value: JsonValue, schema: JsonObject
) -> Errors:
    for name, child in mapping(value).items():
        for pattern, below in wanted.items():
            if _matches(pattern, name):
                yield from validator.descend(child, below, path=name)


def _additional_properties(
    validator: Any, wanted: Any, value: JsonValue, schema: JsonObject
) -> Errors:
    """Converters close every object that has properties, even where the server takes more."""
    known, resource = set(mapping(schema.get("properties"))), _run.get().resource
    patterns = mapping(schema.get("patternProperties"))
    if value is resource or schema.get(EMBEDDED) is True:
        known |= RESOURCE_FIELDS
    elif wanted is False and value is resource.get("metadata"):
        known |= OBJECT_META.keys()
    for name, child in mapping(value).items():
        if name in known or any(_matches(each, name) for each in patterns):
            continue
        if wanted is not False:
            yield from validator.descend(child, wanted, path=name)
        elif schema.get(PRESERVE) is not True:
            yield ValidationError("", path=[name])


def _required(validator: object, wanted: Any, value: JsonValue, schema: object) -> Errors:
    """An error for each field, at that field."""
    if isinstance(value, dict):
        yield from (ValidationError("", path=[name]) for name in wanted if name not in value)


def _format(validator: object, wanted: Any, value: JsonValue, schema: object) -> Errors:
    if isinstance(value, str) and (checker := checker_for(wanted)) and not checker(value):
        yield ValidationError("")


def _unique_items(validator: object, wanted: Any, value: JsonValue, schema: object) -> Errors:
    """The package compares each object with every other."""
    if wanted and isinstance(value, list) and len(set(map(identity, value))) < len(value):
        yield ValidationError("")


def _multiple_of(validator: Validator, wanted: Any, value: JsonValue, schema: JsonObject) -> Errors:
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


def _is_unchanged(error: ValidationError, pair: Pair | None) -> bool:
    at = list(error.absolute_path)
    # These two are about the object that holds the field.
    for step in at[:-1] if error.validator in ("required", "additionalProperties") else at:
        pair = pair and pair.child(step)
        if pair and pair.unchanged:
            return True
    return False


def _problems(error: ValidationError) -> Iterator[Problem]:
    at: Pointer = tuple(error.absolute_path)
    if isinstance(error, Unchecked):
        message = f"{subject(at)} was not checked by {error.validator}: {error.message}."
        yield Problem(codes.NOT_CHECKED, message, at)
    elif error.validator == "uniqueItems":
        yield from repeats(list(error.instance), "is", at)  # type: ignore[arg-type]
    else:
        code, phrase = _fault(error)
        yield Problem(code, f"{subject(at)} {phrase}.", at, object_path(at))
        for nearest in _nearest_alternative(error):
            yield from _problems(nearest)


def _fault(error: Any) -> Fault:
    keyword, wanted, value = error.validator, error.validator_value, error.instance
    if keyword == "type":
        return wrong_type(value, names(wanted) or [str(wanted)])
    if keyword in _SIZES:
        for fault in size_faults(value, Node({keyword: wanted})):
            return fault
    if keyword in _BOUNDS:
        words = _BOUNDS[keyword][error.schema.get(f"exclusive{keyword.title()}") is True]
        return codes.OUT_OF_RANGE, f"is {value}, and must be {words} {wanted}"
    if keyword in _PHRASES:
        code, phrase = _PHRASES[keyword]
        return code, phrase.format(value=shown(value), wanted=shown(wanted), written=wanted)
    return codes.BREAKS_KEYWORD, f"breaks {keyword}: {error.message[-_LONGEST_MESSAGE:]}"


def _nearest_alternative(error: ValidationError) -> list[ValidationError]:
    """The errors of the member with the fewest, among those that take a value of this type."""
    members: dict[str | int | None, list[ValidationError]] = {}
    for each in error.context or ():
        # A member that is `false` leaves no path.
        members.setdefault(next(iter(each.relative_schema_path), None), []).append(each)
    fitting = (
        errors
        for errors in members.values()
        if not any(each.validator == "type" and not each.relative_path for each in errors)
    )
    return min(fitting, key=len, default=[])
