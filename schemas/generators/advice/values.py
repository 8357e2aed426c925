"""Defaults, enums, bounds and patterns that do not fit the schema that they are in."""

import json
import re
from typing import Any

from schemas.apiserver.crd.codes import NOTHING_VALID
from schemas.extensions import EMBEDDED, INT_OR_STRING, PRESERVE
from schemas.findings import Fix
from schemas.formats import compile_pattern, pattern_problem
from schemas.generators.advice import codes
from schemas.generators.advice.keywords import Schema, on_items
from schemas.generators.advice.review import Level, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.markers import Marker
from schemas.generators.markers.table import ITEMS
from schemas.lint.schema_rules import BOUNDS, crossed_bounds

_TYPES = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
# Loading RE2 takes longer than a small preview, so a pattern that is plainly sound skips it.
_PLAIN_PATTERN = re.compile(
    r"\^?(?:(?:[\w /:@=,-]|\\[.dws/-]|\.|\[\^?(?:a-z|A-Z|0-9|[\w./:])+-?\])[*+?]?)*\$?"
)


def check_values(review: Review) -> None:
    for levels in review.levels.values():
        for level in levels:
            if level.markers:
                _check_pattern(review, level)
                _check_enum(review, level)
                _check_bounds(review, level)
            if level.setting("default") and "default" in level.schema:
                _check_default(review, level)


def _check_pattern(review: Review, level: Level) -> None:
    pattern = level.schema.get("pattern")
    if not level.setting("pattern") or not pattern or _PLAIN_PATTERN.fullmatch(pattern):
        return
    if (reason := pattern_problem(pattern)) and "too large" not in reason:
        message = (
            f"The server refuses the pattern of {level.path} ({reason}). It uses Go's regular "
            "expressions, which have no lookaround or backreferences."
        )
        review.report(codes.SCHEMA_REFUSED, message, level.span_of("pattern"), level.path)


def _check_enum(review: Review, level: Level) -> None:
    schema = level.schema
    markers = [each for each in level.setting("enum") if each.value == schema.get("enum")]
    wrong = [value for value in schema.get("enum", ()) if not _has_type(value, schema)]
    if not markers or not wrong:
        return
    marker, text = markers[0], None
    if schema.get("type") == "array" and not marker.definition.name.startswith(ITEMS):
        text = on_items(marker.comment.text)
    elif converted := _converted(marker.value, schema):
        text = f"+{marker.definition.name}={';'.join(converted)}"
    fix = text and Rewrite(review).replace_marker(marker.comment, text).fix(f"Write {text}")
    message = (
        f"{level.path} has the type {_type_name(schema)}, so it can never be {_shown(wrong[0])}, "
        "which its enum lists."
    )
    review.report(NOTHING_VALID, message, marker.comment.span, level.path, [fix or None])


def _check_bounds(review: Review, level: Level) -> None:
    if crossed := crossed_bounds(level.schema):
        low, words = crossed
        message = f"{level.path} has {words}, so no value is valid."
        review.report(NOTHING_VALID, message, level.span_of(low), level.path)


def _check_default(review: Review, level: Level) -> None:
    schema, markers = level.schema, level.setting("default")
    if fault := _misfit(schema["default"], schema):
        marker = max(reversed(markers), key=lambda each: each.definition.priority)
        message = f"The server refuses the CRD for the default of {level.path}: {fault}."
        remove = Rewrite(review).remove_markers(markers).fix("Remove the default")
        fixes = [_mended_default(review, marker, schema), remove]
        review.report(codes.DEFAULT_REFUSED, message, marker.comment.span, level.path, fixes)


def _mended_default(review: Review, marker: Marker, schema: Schema) -> Fix | None:
    value, properties = schema["default"], schema.get("properties", {})
    candidates: list[Any] = [json.loads(text) for text in _converted([value], schema)]
    if isinstance(value, str):
        bare = value.strip("'")
        candidates += [
            bare,
            *(each for each in schema.get("enum", ()) if str(each).lower() == bare.lower()),
        ]
    if schema.get("type") == "array":
        candidates.append([] if value in ({}, "[]") else [value])
    elif isinstance(value, dict) or value == "{}":
        # The server checks a default before it fills in the defaults of the fields inside.
        inner = {
            k: properties[k].get("default") for k in schema.get("required", ()) if k in properties
        }
        candidates.append(inner | (value if isinstance(value, dict) else {}))
    for candidate in candidates:
        if not _misfit(candidate, schema):
            is_json = isinstance(candidate, list | dict) or marker.definition.name == "default"
            text = f"+{'' if is_json else 'kubebuilder:'}default={_shown(candidate)}"
            return Rewrite(review).replace_marker(marker.comment, text).fix(f"Write {text}")
    return None


def _converted(values: list[Any], schema: Schema) -> list[str]:
    """The values written with or without quotes, as the type needs; none if that is not enough."""
    if any(isinstance(each, list | dict) for each in values):
        return []
    texts = [each if isinstance(each, str) else json.dumps(each) for each in values]
    if schema.get("type") == "string":
        return [_shown(text) for text in texts]
    form = {"integer": r"0|-?[1-9]\d*", "boolean": "true|false"}.get(schema.get("type", ""))
    texts = [text.lower() for text in texts]
    return texts if form and all(re.fullmatch(form, text, re.ASCII) for text in texts) else []


def _misfit(value: Any, schema: Schema) -> str | None:
    """How a value fails a schema. Formats and CEL rules are not checked."""
    if not _has_type(value, schema):
        return f"{_shown(value)} is not of type {_type_name(schema)}"
    if value is None:
        return None
    if value not in schema.get("enum", [value]):
        return f"{_shown(value)} is not in the enum"
    if not isinstance(value, bool):
        size = len(value) if isinstance(value, str | list | dict) else value
        low, high = BOUNDS[_TYPES[type(value)]]
        if low in schema and (
            size < schema[low] or (size == schema[low] and schema.get("exclusiveMinimum"))
        ):
            return f"{_shown(value)} does not meet {low} {schema[low]}"
        if high in schema and (
            size > schema[high] or (size == schema[high] and schema.get("exclusiveMaximum"))
        ):
            return f"{_shown(value)} does not meet {high} {schema[high]}"
    if isinstance(value, str) and "pattern" in schema:
        pattern = compile_pattern(schema["pattern"])
        if pattern and not pattern.search(value.encode(errors="replace").decode()):
            return f"{_shown(value)} does not match the pattern"
    if isinstance(value, list):
        return next(filter(None, (_misfit(each, schema.get("items", {})) for each in value)), None)
    return _object_misfit(value, schema) if isinstance(value, dict) else None


def _object_misfit(value: dict[str, Any], schema: Schema) -> str | None:
    if missing := [name for name in schema.get("required", ()) if name not in value]:
        return f"it lacks the required field {missing[0]}"
    for name, each in value.items():
        inner = schema.get("properties", {}).get(name, schema.get("additionalProperties"))
        if inner is None and "type" in schema and not schema.keys() & {PRESERVE, EMBEDDED}:
            return f"it has the unknown field {name}"
        if isinstance(inner, dict) and (fault := _misfit(each, inner)):
            return fault
    return None


def _has_type(value: Any, schema: Schema) -> bool:
    is_whole = isinstance(value, float) and value.is_integer()
    actual = "integer" if is_whole else _TYPES.get(type(value))
    if INT_OR_STRING in schema:
        return actual in ("integer", "string")
    if schema.get("type") not in _TYPES.values() or (value is None and schema.get("nullable")):
        return True
    return bool(actual == schema["type"] or (actual, schema["type"]) == ("integer", "number"))


def _type_name(schema: Schema) -> str:
    return str(schema.get("type", "integer or string"))


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
