"""Copies a merge's inputs, and makes the problems that point into them."""

from typing import TypeVar

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.merge.outcome import Refused
from schemas.merge.strategic.codes import MALFORMED
from schemas.problems import LimitReached, Problem, Side, object_path
from schemas.structural.values import described, received

Value = TypeVar("Value", bound=JsonValue)


def problem_at(code: Code, at: Pointer, message: str, side: Side = "patch") -> Problem:
    """A problem whose message starts with its path."""
    return Problem(code, f"{object_path(at)}: {message}" if at else message, at, side=side)


def refusal(code: Code, at: Pointer, message: str, side: Side = "patch") -> Refused:
    return Refused(problem_at(code, at, message, side))


def copied(value: JsonValue, side: Side) -> JsonValue:
    """A copy that the engine may change, with numbers as kubectl sends them."""
    try:
        return received(value)
    except LimitReached as limit:
        raise refusal(LIMIT_EXCEEDED, (), str(limit), side) from None


def copied_object(value: JsonValue, side: Side) -> JsonObject:
    """A copy of an input that must be an object. Raises `Refused`."""
    if not isinstance(value, dict):
        raise refusal(MALFORMED, (), f"Expected an object, but found {described(value)}.", side)
    return mapping(copied(value, side))


def without_nulls(value: JsonValue) -> JsonValue:
    """Nulls go from objects at any depth. One that is an item of a list stays."""
    if isinstance(value, dict):
        return {name: without_nulls(child) for name, child in value.items() if child is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value
