"""What a model reads and writes, and the values that it is certain to refuse.

A schema says what a model writes. It reads more: pydantic takes "1" for an int, and a validator may
mend anything. So a refusal is given only where no setting that was read could avoid it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemas.documents import Pointer
from schemas.formats import compile_pattern
from schemas.generators.declarations import Span
from schemas.json_types import JsonObject, JsonValue, number, sequence, text
from schemas.problems import shown

Form = Literal["any", "null", "string", "integer", "number", "boolean", "array", "map", "model"]
_WORDS = frozenset({"0", "1", "off", "on", "f", "t", "false", "true", "n", "y", "no", "yes"})
_NOUNS: dict[Form, str] = {
    "null": "null",
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "map": "an object",
    "model": "an object",
}
# By what a string must be, a pattern that every such string matches, among others.
TEXT_FORMS = {
    "a date or time": r"\d",
    "a duration as ISO 8601 has it": r"^(?!(\d+(h|m|s|ms))+$).*\d",
    "a UUID": r"([0-9a-fA-F]-?){32}",
    "a URL": ":",
    "an IP address": r"[\d:]",
    "an e-mail address": "@",
    "a decimal number": r"\d|(?i:inf|nan)",
}
_SIZES = {str: ("Length", "character"), list: ("Items", "item"), dict: ("Properties", "key")}


@dataclass(eq=False)
class Shape:
    """One type of a model. A class that holds itself makes a cycle."""

    form: Form = "any"
    # Those that the library enforces, as a CRD spells them.
    limits: JsonObject = field(default_factory=dict)
    # A key of `TEXT_FORMS`.
    text_form: str = ""
    is_strict: bool = False
    # Whether numbers, strings and booleans may stand for one another, as in pydantic 1.
    is_lenient: bool = False
    # Whether it is a field of a class that takes values of any type, as a dataclass does.
    is_unchecked: bool = False
    # Of a list, or of a map.
    element: Shape | None = None
    key: Shape | None = None
    # The members of a union.
    choices: tuple[Shape, ...] = ()
    # Of a model.
    name: str = ""
    span: Span | None = None
    fields: list[ModelField] = field(default_factory=list)
    forbids_extra: bool = False
    # The strings in the code that sees the object first, which may add keys of those names.
    supplied: frozenset[str] = frozenset()
    # Whether any value of the right form may be read here or below, for all that can be told.
    reads_unknown: bool = False
    # Whether the names or the form that it is written with cannot be told.
    writes_unknown: bool = False
    # Why something cannot be told, and where.
    doubts: tuple[tuple[str, Span | None], ...] = ()


class ModelField(NamedTuple):
    """A field of a model."""

    name: str
    shape: Shape
    # The keys that it is read from, in the order tried. Empty where it is not read.
    read_as: tuple[str, ...]
    # Empty where it is not written.
    written_as: str
    is_required: bool
    span: Span | None


class KindModel(NamedTuple):
    """The model of a kind whose CRD was written by hand."""

    group: str
    kind: str
    # These two are empty where the program does not say.
    version: str
    scope: str
    # Of the whole object.
    shape: Shape


class Refusal(NamedTuple):
    """A value that a model refuses, or a key that it lacks."""

    pointer: Pointer
    # A clause with the model as its subject.
    reason: str


def refusals(shape: Shape, value: JsonValue, at: Pointer = ()) -> Iterator[Refusal]:
    """Some of what the model is certain to refuse in a value. It may refuse more."""
    if shape.reads_unknown:
        return
    if shape.choices:
        found = [list(refusals(each, value, at)) for each in shape.choices]
        others = [x for each, x in zip(shape.choices, found, strict=True) if each.form != "null"]
        if all(found):
            yield from others[0] if len(others) == 1 else [Refusal(at, "has no type that takes it")]
    elif reason := _wrong_value(shape, value) or _past_limits(shape.limits, value):
        yield Refusal(at, reason)
    elif isinstance(value, list) and shape.element:
        for index, item in enumerate(value):
            yield from refusals(shape.element, item, (*at, index))
    elif isinstance(value, dict) and shape.form == "model":
        yield from _of_fields(shape, value, at)
    elif isinstance(value, dict):
        for key, item in value.items():
            for each in refusals(shape.key or Shape(), key, (*at, key)):
                yield each._replace(reason=f"{each.reason} as a key")
            yield from refusals(shape.element or Shape(), item, (*at, key))


def _of_fields(model: Shape, value: JsonObject, at: Pointer) -> Iterator[Refusal]:
    for each in model.fields:
        if key := next(filter(value.__contains__, each.read_as), None):
            yield from refusals(each.shape, value[key], (*at, key))
        elif each.is_required and each.read_as:
            yield Refusal((*at, each.read_as[0]), "requires it")
    if model.forbids_extra:
        known = {key for each in model.fields for key in each.read_as}
        extra = (key for key in value if key not in known)
        yield from (Refusal((*at, key), "forbids fields that it lacks") for key in extra)


def _wrong_value(shape: Shape, value: JsonValue) -> str:
    if shape.form == "any" or shape.is_unchecked:
        return ""
    if allowed := sequence(shape.limits.get("enum")):
        listed = ", ".join(map(shown, allowed[:8])) + ", ..." * (len(allowed) > 8)
        return "" if _may_be_one_of(allowed, value, shape) else f"takes only {listed}"
    if shape.text_form:
        is_wrong = isinstance(value, list | dict | None) or (
            isinstance(value, str) and not re.search(TEXT_FORMS[shape.text_form], value, re.S)
        )
        return f"needs {shape.text_form}" if is_wrong else ""
    return "" if _may_be(shape, value) else f"needs {_NOUNS[shape.form]}"


def _may_be_one_of(allowed: list[JsonValue], value: JsonValue, shape: Shape) -> bool:
    if value in allowed:
        return True
    if isinstance(value, list | dict | None):
        return False
    if all(isinstance(each, str) for each in allowed):
        return shape.is_lenient and not isinstance(value, str)
    # An enum of numbers takes their digits too.
    return isinstance(value, str) and bool(re.search(r"\d", value))


def _may_be(shape: Shape, value: JsonValue) -> bool:
    form = shape.form
    if value is None or form == "null":
        return value is None and form == "null"
    if form in ("array", "map", "model"):
        # pydantic 1 makes an object of a list of pairs, and so of an empty string.
        is_convertible = shape.is_lenient and form != "array" and isinstance(value, list | str)
        return is_convertible or isinstance(value, list if form == "array" else dict)
    if isinstance(value, list | dict):
        return False
    if form == "string":
        return isinstance(value, str) or (shape.is_lenient and not shape.is_strict)
    if shape.is_strict:
        exact = {"integer": (int,), "number": (int, float), "boolean": (bool,)}
        return type(value) in exact[form]
    if form == "boolean":
        return value.lower() in _WORDS if isinstance(value, str) else value in (0, 1)
    if isinstance(value, str):
        return bool(
            re.search(r"\d" if form == "integer" else TEXT_FORMS["a decimal number"], value)
        )
    return form == "number" or shape.is_lenient or not (number(value) or 0) % 1


def _past_limits(limits: JsonObject, value: JsonValue) -> str:
    if isinstance(value, str | list | dict):
        # A model may strip a string, and counts and matches other than ASCII in its own way.
        if isinstance(value, str) and not (value.isascii() and value == value.strip()):
            return ""
        word, unit = _SIZES[type(value)]
        least, most = (number(limits.get(side + word)) for side in ("min", "max"))
        if least is not None and len(value) < least:
            return f"needs at least {least} {unit}{'s' * (least != 1)}"
        if most is not None and len(value) > most:
            return f"takes at most {most} {unit}{'s' * (most != 1)}"
        pattern = text(limits.get("pattern"))
        compiled = compile_pattern(pattern) if pattern and isinstance(value, str) else None
        is_missed = compiled and not compiled.search(text(value))
        return f"needs a match of `{pattern}`" if is_missed else ""
    return "" if (amount := number(value)) is None else _past_bounds(limits, amount)


def _past_bounds(limits: JsonObject, amount: float) -> str:
    for side, sign, words in (
        ("minimum", 1, ("needs at least", "needs more than")),
        ("maximum", -1, ("takes at most", "needs less than")),
    ):
        is_exclusive = limits.get(f"exclusive{side.title()}") is True
        if (bound := number(limits.get(side))) is not None and (
            amount * sign < bound * sign or (is_exclusive and amount == bound)
        ):
            return f"{words[is_exclusive]} {bound}"
    factor = limits.get("multipleOf")
    if isinstance(factor, int) and isinstance(amount, int) and factor and amount % factor:
        return f"needs a multiple of {factor}"
    return ""
