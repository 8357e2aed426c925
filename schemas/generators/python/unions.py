"""A union as one structural schema that accepts, and keeps, the values of all its members."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from schemas.extensions import INT_OR_STRING, PRESERVE
from schemas.generators.python import codes
from schemas.generators.python.report import Report
from schemas.generators.python.scopes import Expr
from schemas.generators.python.shapes import (
    ANY,
    ANY_OBJECT,
    INTEGER_OR_STRING,
    ONLY_NONE,
    Member,
    Shape,
    array_of,
    enum_is_widened,
    in_place_of_enum,
    map_of,
)

_LOWER = ("minimum", "minLength", "minItems", "minProperties")
_UPPER = ("maximum", "maxLength", "maxItems", "maxProperties")
_ABOUT = {
    "integer": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "string": ("minLength", "maxLength", "pattern"),
}


def union(shapes: Sequence[Shape], where: Expr, report: Report) -> Shape:
    choices = list(dict.fromkeys(shape for shape in shapes if shape is not ONLY_NONE))
    if not choices:
        return ONLY_NONE
    where.scope.project.step(len(choices))
    joined = choices[0] if _are_one(choices) else _joined(choices, where, report)
    return replace(joined, allows_none=any(shape.allows_none for shape in shapes))


def _are_one(shapes: list[Shape]) -> bool:
    first = shapes[0]
    return all(
        (each.keywords, each.element, each.members)
        == (first.keywords, first.element, first.members)
        for each in shapes
    )


def _joined(shapes: list[Shape], where: Expr, report: Report) -> Shape:
    types = {INT_OR_STRING if INT_OR_STRING in each.keywords else each.type for each in shapes}
    shared = _shared([shape.keywords for shape in shapes])
    if "" in types:
        return ANY
    if types == {"object"}:
        return _objects(shapes, shared, where, report)
    if types == {"array"}:
        item = union([shape.element or ANY for shape in shapes], where, report)
        is_scalar = item.type not in ("object", "array") and not item.allows_none
        plain = {key: value for key, value in shared.items() if not key.startswith("x-")}
        return array_of(item).having(shared if is_scalar else plain)
    if types == {"integer", "number"}:
        return Shape(shared | {"type": "number"})
    if len(types) == 1:
        return Shape(shared)
    if types <= {"integer", "string", INT_OR_STRING}:
        return _integer_or_string(shapes, where, report)
    return _loose(ANY, " and ".join(sorted(types)).replace("x-kubernetes-", ""), where, report)


def _loose(shape: Shape, mixed: str, where: Expr, report: Report) -> Shape:
    message = f"`{where}` mixes {mixed}, so the server keeps the value and does not check it."
    report.add(codes.LOOSE_UNION, where, message)
    return shape


def report_widened_enum(shape: Shape, where: Expr, report: Report) -> None:
    if enum_is_widened(values := shape.keywords.get("enum", [])):
        message = (
            f"`{where}` cannot have an enum, as it takes values of another type too. The server "
            f"accepts more than {', '.join(map(repr, values))} there."
        )
        report.add(codes.CONSTRAINT_DROPPED, where, message)


def _shared(each: list[dict[str, Any]]) -> dict[str, Any]:
    """The tightest keywords that the values of every member meet."""
    shared: dict[str, Any] = {}
    for key in each[0]:
        if key.startswith("exclusive") or not all(key in keywords for keywords in each):
            continue
        values = [keywords[key] for keywords in each]
        if key in _LOWER or key in _UPPER:
            shared[key] = min(values) if key in _LOWER else max(values)
            flag = f"exclusive{key.title()}"
            if all(other.get(flag) for other in each if other[key] == shared[key]):
                shared[flag] = True
        elif key == "enum":
            listed = [value for enum in values for value in enum]
            shared[key] = [value for at, value in enumerate(listed) if value not in listed[:at]]
        elif all(value == values[0] for value in values):
            shared[key] = values[0]
        elif key == "pattern":
            shared[key] = "|".join(f"(?:{value})" for value in values)
    return shared


def _integer_or_string(shapes: list[Shape], where: Expr, report: Report) -> Shape:
    """Bounds say nothing of a string, nor a pattern of a number, so each side keeps its own."""
    joined = INTEGER_OR_STRING
    if all("enum" in shape.keywords for shape in shapes):
        return joined.having({"enum": _shared([shape.keywords for shape in shapes])["enum"]})
    if all("enum" in shape.keywords for shape in shapes if shape.type != "string"):
        numbers = _shared([shape.keywords for shape in shapes if shape.type != "string"])
        report_widened_enum(Shape(numbers), where, report)
    for name, keys in _ABOUT.items():
        sides = [shape.keywords for shape in shapes if shape.type in (name, "")]
        side = _shared([each | in_place_of_enum(each.get("enum", [])) for each in sides])
        joined = joined.having({key: side[key] for key in keys if key in side})
    return joined


def _objects(shapes: list[Shape], shared: dict[str, Any], where: Expr, report: Report) -> Shape:
    if all(shape.element for shape in shapes):
        return map_of(union([shape.element or ANY for shape in shapes], where, report))
    if any(shape.members is None for shape in shapes):
        if any(shape.members is None and not shape.element for shape in shapes):
            return ANY_OBJECT
        return _loose(ANY_OBJECT, "a model and a map", where, report)
    by_key: dict[str, list[Member]] = {}
    for shape in shapes:
        for member in shape.members or ():
            by_key.setdefault(member.key, []).append(member)
    members = tuple(_member(found, len(shapes), where, report) for found in by_key.values())
    keywords = {key: shared[key] for key in shared if key not in ("anyOf", "default")}
    if any(PRESERVE in shape.keywords for shape in shapes):
        keywords[PRESERVE] = True
    choices = [choice for shape in shapes for choice in _choices(shape, members)]
    if all(choices):
        keywords["anyOf"] = choices
    message = (
        f"`{where}` becomes one object with the fields of all its models. Defaults that they do "
        "not share, and the markers and rules on the classes, are left out."
    )
    report.add(codes.MERGED_UNION, where, message)
    return Shape(keywords, members=members)


def _member(found: list[Member], models: int, where: Expr, report: Report) -> Member:
    is_in_all = len(found) == models
    shape = union([member.shape for member in found], where, report)
    if not is_in_all:
        # The server would give one model's default to objects of the others.
        shape = shape.without("default")
    markers = tuple(
        marker
        for marker in found[0].declaration.markers
        if all(marker.text in (m.text for m in other.declaration.markers) for other in found)
        and (is_in_all or not re.match(r"\+(\w+:)*(required|default)\b", marker.text, re.I))
    )
    required = is_in_all and all(member.required for member in found)
    return Member(found[0].declaration._replace(markers=markers), shape, required)


def _choices(model: Shape, merged: tuple[Member, ...]) -> list[dict[str, Any]]:
    """What sets a model apart in the merged object: its required fields, and its tags."""
    if model.model is None and "anyOf" in model.keywords:
        return list(model.keywords["anyOf"])
    outer = {member.key: member for member in merged}
    own = model.members or ()
    required = sorted(each.key for each in own if each.required and not outer[each.key].required)
    tags = {
        each.key: {"enum": each.shape.keywords["enum"]}
        for each in own
        if each.shape.keywords.get("enum") not in (None, outer[each.key].shape.keywords.get("enum"))
    }
    return [{key: value for key, value in (("properties", tags), ("required", required)) if value}]
