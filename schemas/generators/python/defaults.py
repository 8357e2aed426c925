"""A constant default as the server stores it, provided that the server would accept it."""

import json
import math
import operator
from collections.abc import Callable
from typing import Any

from schemas.extensions import EMBEDDED, INT_OR_STRING, LIST_TYPE, PRESERVE
from schemas.formats import checker_for, compile_pattern
from schemas.generators.python import codes
from schemas.generators.python.constants import constant, plain
from schemas.generators.python.folding import Instance, NotConstant
from schemas.generators.python.report import Report
from schemas.generators.python.scopes import Expr
from schemas.generators.python.shapes import ANY, Shape, type_of_value
from schemas.generators.python.source import as_text

_COUNTED = {"string": "Length", "array": "Items", "object": "Properties"}


class Misfit(Exception):
    """Says how a value fails a schema."""


def with_default(shape: Shape, expr: Expr, report: Report) -> Shape:
    try:
        value = constant(expr)
        if value is None:
            return shape
        return shape.having({"default": _stored(value, shape)})
    except NotConstant:
        computed_default(expr, report)
    except Misfit as reason:
        message = f"The default `{expr}` is left out, as the server would refuse it: {reason}."
        report.add(codes.INVALID_DEFAULT, expr, message)
    return shape


def computed_default(expr: Expr, report: Report) -> None:
    message = f"What `{expr}` is stored as is not known without running it, so there is no default."
    report.add(codes.COMPUTED_DEFAULT, expr, message)


def as_json(value: Any) -> Any:
    """Raises `NotConstant` for a value that has no one form in JSON."""
    value = plain(value)
    if isinstance(value, list | tuple | set | frozenset):
        items = [as_json(each) for each in value]
        return items if isinstance(value, list | tuple) else _in_order(items)
    if isinstance(value, dict):
        return {_key(key): as_json(each) for key, each in value.items()}
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        # As the server reads such a number.
        return float(value)
    if isinstance(value, str):
        return as_text(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise NotConstant


def _key(key: Any) -> str:
    key = as_json(key)
    return key if isinstance(key, str) else json.dumps(key)


def _in_order(items: list[Any]) -> list[Any]:
    is_uniform = {type(each) for each in items} in ({int}, {float}, {str})
    return sorted(items) if is_uniform else sorted(items, key=json.dumps)


def _stored(value: Any, shape: Shape) -> Any:
    value = plain(value)
    if shape.is_converted:
        raise NotConstant
    if isinstance(value, Instance):
        value = _by_serialised_name(value, shape)
    if isinstance(value, float) and not math.isfinite(value):
        raise Misfit("JSON has no such number")
    if isinstance(value, list | tuple | set | frozenset) and shape.type == "array":
        items = [_stored(each, shape.element or ANY) for each in value]
        value = items if isinstance(value, list | tuple) else _in_order(items)
    elif isinstance(value, dict) and shape.type == "object":
        value = _stored_object({_key(key): each for key, each in value.items()}, shape)
    elif isinstance(value, float) and shape.type == "integer" and value.is_integer():
        value = as_json(int(value))
    else:
        value = as_json(value)
    _check(value, shape)
    return value


def _by_serialised_name(instance: Instance, shape: Shape) -> dict[str, Any]:
    if shape.members is None or shape.model != instance.cls.node:
        # A subclass, or a member of a union, has defaults of its own that this schema lacks.
        raise NotConstant
    keys = {member.declaration.name: member.key for member in shape.members}
    given = {keys.get(name, name): value for name, value in instance.attributes.items()}
    tags = {
        member.key: member.shape.keywords["enum"][0]
        for member in shape.members
        if member.required and len(member.shape.keywords.get("enum", ())) == 1
    }
    return tags | given


def _stored_object(value: dict[str, Any], shape: Shape) -> dict[str, Any]:
    members = {member.key: member for member in shape.members or ()}
    stored = {}
    for key, each in value.items():
        if key in members:
            if each is not None:
                stored[key] = _stored(each, members[key].shape)
        elif shape.element or PRESERVE in shape.keywords:
            stored[key] = _stored(each, shape.element) if shape.element else as_json(each)
        else:
            raise Misfit(f"it has an unknown field {key}")
    if missing := [key for key, member in members.items() if member.required and key not in stored]:
        raise Misfit(f"it lacks the required field {missing[0]}")
    return stored


def _check(value: Any, shape: Shape) -> None:
    keywords, actual = shape.keywords | shape.marked, type_of_value(value)
    if value is None and (keywords.get("nullable") or not shape.type):
        return
    allowed = {"integer", "string"} if INT_OR_STRING in keywords else {keywords.get("type", actual)}
    if actual not in allowed and not (actual == "integer" and "number" in allowed):
        raise Misfit(f"{json.dumps(value)} is not of type {' or '.join(sorted(allowed))}")
    if value not in (keywords.get("enum") or [value]):
        raise Misfit(f"{json.dumps(value)} is not one of the allowed values")
    if actual in _COUNTED:
        low, high = (f"{side}{_COUNTED[actual]}" for side in ("min", "max"))
        _within(keywords, low, operator.ge, len(value))
        _within(keywords, high, operator.le, len(value))
    elif actual != "boolean":
        above = operator.gt if keywords.get("exclusiveMinimum") else operator.ge
        below = operator.lt if keywords.get("exclusiveMaximum") else operator.le
        _within(keywords, "minimum", above, value)
        _within(keywords, "maximum", below, value)
        _within(keywords, "multipleOf", _is_multiple, value)
    if actual == "string":
        _within(keywords, "pattern", _matches, value)
    _within(keywords, "format", _has_format, value)
    is_set = actual == "array" and keywords.get(LIST_TYPE) == "set"
    if is_set and len({json.dumps(each) for each in value}) < len(value):
        raise Misfit("it repeats an item of a set")
    if keywords.get(EMBEDDED) and actual == "object" and not value.keys() >= {"apiVersion", "kind"}:
        raise Misfit("an embedded resource needs an apiVersion and a kind")
    if actual == "object" and not any(_is_choice(value, x) for x in keywords.get("anyOf", [{}])):
        raise Misfit("it is none of the union's members")


def _within(
    keywords: dict[str, Any], key: str, holds: Callable[[Any, Any], bool], value: Any
) -> None:
    if key in keywords and not holds(value, keywords[key]):
        raise Misfit(f"it does not meet {key}: {keywords[key]}")


def _is_multiple(value: float, factor: float) -> bool:
    return factor > 0 and math.isclose(value / factor, round(value / factor))


def _matches(value: str, pattern: str) -> bool:
    expression = compile_pattern(pattern)
    return bool(expression and expression.search(value))


def _has_format(value: Any, name: str) -> bool:
    if not isinstance(value, str):
        return name != "int32" or not isinstance(value, int | float) or -(2**31) <= value < 2**31
    checker = checker_for(name)
    return checker is None or checker(value)


def _is_choice(value: dict[str, Any], choice: dict[str, Any]) -> bool:
    tags = choice.get("properties", {})
    has_tags = all(value[key] in tags[key]["enum"] for key in tags if key in value)
    return has_tags and set(choice.get("required", ())) <= set(value)
