"""A lower bound above the upper one, or a bound or an enum of another type than the field."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd.formats import NUMBER_FORMATS, fits, range_in_words
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.release import Feature, Release
from schemas.extensions import INT_OR_STRING
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, number, sequence, text
from schemas.lint.runner import CrdVersion, LintProblem, Replacement, by_refusal
from schemas.problems import shown

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix

CODE = Code(
    "no-valid-value",
    "warning",
    "The server accepts the CRD, but the field's constraints refuse the values that they name.",
)
_TYPE_KEYWORDS = {"type", "nullable", INT_OR_STRING}
_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
}
_FORMS = {"integer": r"0|-?[1-9]\d{0,18}", "boolean": "true|false"}


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for type_name, (low, high) in _BOUNDS.items():
        for field in version.of_type(type_name):
            if low in field.keywords:
                least, most = number(field.keywords[low]), number(field.keywords.get(high))
                if least is not None and most is not None and least > most:
                    message = f"With {low} {least} and {high} {most}, no value is valid."
                    fixes, prove = [_swap(field, low, high)], by_refusal(field)
                    yield version.field_problem(CODE, message, field, low, fixes=fixes, prove=prove)
    yield from _bounds_out_of_range(version)
    for field in version.fields:
        if "enum" in field.keywords and (wrong := _of_another_type(field.keywords)):
            message = (
                f"The type is {field.keywords.get('type', 'integer or string')}, so the value can "
                f"never be {shown(wrong[0])}, which the enum lists."
            )
            yield version.field_problem(
                CODE,
                message,
                field,
                "enum",
                prove=by_refusal(field, wrong[0]),
                fix=_fix(field.keywords),
            )


def _bounds_out_of_range(version: CrdVersion) -> Iterator[LintProblem]:
    """Said on older releases too, where the CRD works only until the cluster is upgraded."""
    for type_name in NUMBER_FORMATS:
        for field in version.of_type(type_name):
            name = text(field.keywords.get("format"))
            for keyword in ("minimum", "maximum", "multipleOf"):
                bound = number(field.keywords.get(keyword))
                if bound is not None and not fits(float(bound), type_name, name):
                    message = (
                        f"From {Release(Feature.TYPED_FORMATS.since)} no value is valid, "
                        f"as the {keyword}, {bound}, is not {range_in_words(type_name, name)}."
                    )
                    yield version.field_problem(CODE, message, field, keyword)


def _of_another_type(schema: JsonObject) -> list[JsonValue]:
    values = sequence(schema["enum"])
    if schema.get("type") == "string" and all(type(each) is str for each in values):
        return []
    # Nearly every enum is of strings, and a cold preview pays for each module that it loads.
    from schemas.apiserver.lone_values import schema_problems

    typed = {key: value for key, value in schema.items() if key in _TYPE_KEYWORDS}
    return [value for value in values if schema_problems(value, typed)]


def _fix(schema: JsonObject) -> Replacement | None:
    if schema.get("type") == "array":
        return Replacement(schema["enum"], on_items=True)
    values = retyped(sequence(schema["enum"]), schema)
    return Replacement(values) if values else None


def retyped(values: list[JsonValue], schema: JsonObject) -> list[JsonValue]:
    """The values in the schema's type, or none if that takes more than a change of quotes."""
    if any(isinstance(each, list | dict) for each in values):
        return []
    texts = [each if isinstance(each, str) else json.dumps(each) for each in values]
    if schema.get("type") == "string":
        return list(texts)
    form = _FORMS.get(text(schema.get("type")))
    if form and all(re.fullmatch(form, each.lower(), re.ASCII) for each in texts):
        return [json.loads(each.lower()) for each in texts]
    return []


def _swap(field: WrittenSchema, low: str, high: str) -> "LintFix":
    # `check` loads this rule at each start, and seldom needs its fix.
    from schemas.lint.changes import LintFix, SetKeyword

    written = field.keywords
    changes = SetKeyword(field, low, written[high]), SetKeyword(field, high, written[low])
    # Not safe, as it may be only one of them that is wrong.
    return LintFix(f"Swap {low} and {high}", changes, is_safe=False)
