"""A union as one structural schema that accepts, and keeps, the values of all its members."""

import re
from collections.abc import Sequence
from dataclasses import replace

from schemas.extensions import INT_OR_STRING, PRESERVE
from schemas.generators.python import codes, type_schema
from schemas.generators.python.scopes import Expr
from schemas.generators.python.type_schema import ANY, ANY_OBJECT, ONLY_NONE, Property, TypeSchema
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.structural.values import TYPE_NAMES

_LOWER = ("minimum", "minLength", "minItems", "minProperties")
_UPPER = ("maximum", "maxLength", "maxItems", "maxProperties")
_ABOUT = {
    "integer": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "string": ("minLength", "maxLength", "pattern"),
}


def union(schemas: Sequence[TypeSchema], where: Expr) -> TypeSchema:
    choices = list(dict.fromkeys(schema for schema in schemas if schema is not ONLY_NONE))
    if not choices:
        return ONLY_NONE
    where.scope.project.step(len(choices))
    first, *others = ((each.keywords, each.element, each.properties) for each in choices)
    joined = choices[0] if all(each == first for each in others) else _joined(choices, where)
    return replace(joined, allows_none=any(schema.allows_none for schema in schemas))


def _joined(schemas: list[TypeSchema], where: Expr) -> TypeSchema:
    types = {INT_OR_STRING if INT_OR_STRING in each.keywords else each.type for each in schemas}
    shared = _shared([schema.keywords for schema in schemas])
    if "" in types:
        return ANY
    if types == {"object"}:
        return _objects(schemas, shared, where)
    if types == {"array"}:
        item = union([schema.element or ANY for schema in schemas], where)
        is_scalar = item.type not in ("object", "array") and not item.allows_none
        plain = {key: value for key, value in shared.items() if not key.startswith("x-")}
        return type_schema.array_of(item).with_keywords(shared if is_scalar else plain)
    if types == {"integer", "number"}:
        return TypeSchema(shared | {"type": "number"})
    if len(types) == 1:
        return TypeSchema(shared)
    if types <= {"integer", "string", INT_OR_STRING}:
        return _integer_or_string(schemas, shared, where)
    return _loose(ANY, " and ".join(sorted(types)).replace("x-kubernetes-", ""), where)


def _loose(schema: TypeSchema, mixed: str, where: Expr) -> TypeSchema:
    message = f"`{where}` mixes {mixed}, so the server keeps the value and does not check it."
    where.report(codes.LOOSE_UNION, message)
    return schema


def report_widened_enum(schema: TypeSchema, where: Expr) -> None:
    """Reports an enum where the pattern and bounds that stand in for it let other values by."""
    others = [value for value in schema.enum if not isinstance(value, str)]
    integers = [value for value in others if type(value) is int]
    if others and all(isinstance(value, bool) for value in others):
        is_widened = len(others) == 1
    elif others and len(integers) == len(others):
        is_widened = max(integers) - min(integers) + 1 > len(integers)
    else:
        is_widened = len(others) > 1
    if is_widened:
        message = (
            f"`{where}` cannot have an enum, as it takes values of another type too. The server "
            f"accepts more than {', '.join(map(repr, schema.enum))} there."
        )
        where.report(codes.CONSTRAINT_DROPPED, message)


def _shared(each: list[JsonObject]) -> JsonObject:
    """The tightest keywords that the values of every member meet."""
    shared: JsonObject = {}
    for key in each[0]:
        if key.startswith("exclusive") or not all(key in keywords for keywords in each):
            continue
        values = [keywords[key] for keywords in each]
        if key in _LOWER or key in _UPPER:
            shared[key] = (min if key in _LOWER else max)(filter(type_schema.is_number, values))
            flag = f"exclusive{key.title()}"
            if all(other.get(flag) for other in each if other[key] == shared[key]):
                shared[flag] = True
        elif key == "enum":
            listed = [value for enum in values for value in sequence(enum)]
            shared[key] = [value for at, value in enumerate(listed) if value not in listed[:at]]
        elif all(value == values[0] for value in values):
            shared[key] = values[0]
        elif key == "pattern":
            shared[key] = "|".join(f"(?:{value})" for value in values)
    return shared


def _integer_or_string(schemas: list[TypeSchema], shared: JsonObject, where: Expr) -> TypeSchema:
    """Bounds say nothing of a string, nor a pattern of a number, so each side keeps its own."""
    joined = type_schema.INTEGER_OR_STRING
    if "enum" in shared:
        return joined.with_keywords({"enum": shared["enum"]})
    if all("enum" in schema.keywords for schema in schemas if schema.type != "string"):
        numbers = _shared([schema.keywords for schema in schemas if schema.type != "string"])
        report_widened_enum(TypeSchema(numbers), where)
    for name, keys in _ABOUT.items():
        sides = [schema for schema in schemas if schema.type in (name, "")]
        side = _shared([each.keywords | type_schema.in_place_of_enum(each.enum) for each in sides])
        joined = joined.with_keywords({key: side[key] for key in keys if key in side})
    return joined


def _objects(schemas: list[TypeSchema], shared: JsonObject, where: Expr) -> TypeSchema:
    if all(schema.element for schema in schemas):
        return type_schema.map_of(union([schema.element or ANY for schema in schemas], where))
    if any(schema.properties is None for schema in schemas):
        if any(schema.properties is None and not schema.element for schema in schemas):
            return ANY_OBJECT
        return _loose(ANY_OBJECT, "a model and a map", where)
    by_key: dict[str, list[Property]] = {}
    for schema in schemas:
        for member in schema.properties or ():
            by_key.setdefault(member.key, []).append(member)
    members = tuple(_member(found, len(schemas), where) for found in by_key.values())
    keywords = {key: shared[key] for key in shared if key not in ("anyOf", "default")}
    if any(PRESERVE in schema.keywords for schema in schemas):
        keywords[PRESERVE] = True
    choices = [choice for schema in schemas for choice in _choices(schema, members)]
    if all(choices):
        keywords["anyOf"] = choices
    message = (
        f"`{where}` becomes one object with the fields of all its models. Defaults that they do "
        "not share, and the markers and rules on the classes, are left out."
    )
    where.report(codes.MERGED_UNION, message)
    return TypeSchema(keywords, properties=members)


def _member(found: list[Property], models: int, where: Expr) -> Property:
    is_in_all = len(found) == models
    schema = union([member.schema for member in found], where)
    if not is_in_all:
        # The server would give one model's default to objects of the others.
        schema = schema.without("default")
    markers = tuple(
        marker
        for marker in found[0].declaration.markers
        if all(marker.text in (m.text for m in other.declaration.markers) for other in found)
        and (is_in_all or not re.match(r"\+(\w+:)*(required|default)\b", marker.text, re.I))
    )
    required = is_in_all and all(member.required for member in found)
    return Property(found[0].declaration._replace(markers=markers), schema, required)


def _choices(model: TypeSchema, merged: tuple[Property, ...]) -> list[JsonObject]:
    """What sets a model apart in the merged object: its required fields, and its tags."""
    if model.model is None and "anyOf" in model.keywords:
        return list(map(mapping, sequence(model.keywords["anyOf"])))
    outer = {member.key: member for member in merged}
    own = model.properties or ()
    required = sorted(each.key for each in own if each.required and not outer[each.key].required)
    tagged = (each for each in own if each.schema.enum not in ([], outer[each.key].schema.enum))
    tags = {each.key: {"enum": each.schema.enum} for each in tagged}
    return [{key: value for key, value in (("properties", tags), ("required", required)) if value}]


def one_of_values(values: Sequence[JsonValue], where: Expr) -> TypeSchema:
    """The schema of a `Literal` or an enum."""
    return union([_exactly(value) for value in values], where)


def _exactly(value: JsonValue) -> TypeSchema:
    if isinstance(value, list | dict | None):
        return ONLY_NONE if value is None else ANY
    return TypeSchema({"type": TYPE_NAMES[type(value)], "enum": [value]})


def tuple_of(items: list[TypeSchema], where: Expr) -> TypeSchema:
    """A tuple. A CRD has one schema for all of a list's items."""
    if not items:
        return type_schema.array_of(ANY)
    item = union([each.without("default") for each in items], where)
    return type_schema.array_of(item).with_keywords(
        {"minItems": len(items), "maxItems": len(items)}
    )
