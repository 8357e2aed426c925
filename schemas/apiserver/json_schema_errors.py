"""Words the jsonschema package's errors as the dry run's own, each at its place in the object."""

from collections.abc import Iterator
from typing import Any

from jsonschema.exceptions import ValidationError

from schemas.apiserver import codes, keywords
from schemas.apiserver.json_schema import Draft, Unchecked
from schemas.apiserver.list_types import repeats
from schemas.apiserver.validation import ratcheted
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonValue, names
from schemas.problems import Problem, object_path, shown, subject
from schemas.structural.node import Node
from schemas.structural.pairing import Pair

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


def draft_problems(value: JsonValue, draft: Draft, pair: Pair | None) -> list[Problem]:
    """With a `pair`, an error inside a part that the update leaves unchanged is only noted."""
    found: list[Problem] = []
    for error in draft.errors(value):
        is_excused = not isinstance(error, Unchecked) and _is_unchanged(error, pair)
        found += map(ratcheted, _problems(error)) if is_excused else _problems(error)
    return list(dict.fromkeys(found))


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


def _fault(error: Any) -> keywords.Fault:
    keyword, wanted, value = error.validator, error.validator_value, error.instance
    if keyword == "type":
        return keywords.wrong_type(value, names(wanted) or [str(wanted)])
    if keyword in _SIZES:
        for fault in keywords.size_faults(value, Node({keyword: wanted})):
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
