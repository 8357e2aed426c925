"""Turns a constant into a schema's default, provided that the server would accept it."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace

from schemas.apiserver import lone_values
from schemas.apiserver.list_types import repeats
from schemas.extensions import LIST_TYPE
from schemas.generators.declarations import MarkerComment
from schemas.generators.markers import MarkerReader, Target
from schemas.generators.markers.table import ITEMS
from schemas.generators.python import codes
from schemas.generators.python.constants import Instance, NotConstant, constant, enum_value
from schemas.generators.python.keywords import Refused
from schemas.generators.python.scopes import Expr
from schemas.generators.python.source import as_text
from schemas.generators.python.type_schema import ANY, TypeSchema
from schemas.generators.releases import DEFAULT_RELEASE, GeneratorRelease
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import LimitReached, object_path


def with_default(schema: TypeSchema, expr: Expr) -> TypeSchema:
    """The schema with the expression as its default, or as it was and with a finding."""
    try:
        if (value := constant(expr)) is None:
            return schema
        default = _stored(value, schema)
        for pointer in lone_values.unknown_fields(default, schema.json_schema):
            raise Refused(f"It has the unknown field {object_path(pointer)}.")
        for check in (lone_values.schema_problems, lone_values.metadata_problems):
            for problem in check(default, schema.json_schema):
                raise Refused(problem.message.replace("The object ", "It ", 1))
        return schema.with_keywords({"default": default})
    except (NotConstant, LimitReached):
        report_computed_default(expr)
    except Refused as reason:
        message = f"The default `{expr}` is left out, as the server would refuse it. {reason}"
        expr.report(codes.INVALID_DEFAULT, message)
    return schema


def with_marker_keywords(
    schema: TypeSchema, comments: Sequence[MarkerComment], target: Target
) -> TypeSchema:
    """The builder applies the markers, and reports on them. This only notes their keywords."""
    if not comments:
        return schema
    own = dict(schema.marked)
    of_items: JsonObject = {}
    for name, found in (
        MarkerReader(GeneratorRelease.named(DEFAULT_RELEASE)).read(comments, target).items()
    ):
        definition, value, _ = found[-1]
        # The values of k8s:enum are Go constants, which no Python type has.
        if definition.keyword and name != "k8s:enum":
            keywords = of_items if name.startswith(ITEMS) else own
            keywords[definition.keyword] = True if definition.arguments is None else value
    element = schema.element and replace(schema.element, marked=schema.element.marked | of_items)
    return replace(schema, marked=own, element=element if of_items else schema.element)


def report_computed_default(expr: Expr) -> None:
    message = f"What `{expr}` is stored as is not known without running it, so there is no default."
    expr.report(codes.COMPUTED_DEFAULT, message)


def as_json(value: object) -> JsonValue:
    """Raises `NotConstant` for a value that has no one form in JSON."""
    value = enum_value(value)
    if isinstance(value, list | tuple | set | frozenset):
        return _in_order([as_json(each) for each in value], value)
    if isinstance(value, dict):
        return {_key(key): as_json(each) for key, each in value.items()}
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        # As the server reads such a number.
        return float(value)
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise NotConstant


def _key(key: object) -> str:
    key = as_json(key)
    return key if isinstance(key, str) else json.dumps(key)


def _in_order(items: list[JsonValue], collection: object) -> list[JsonValue]:
    """A set's items are sorted, so that every run writes the same default."""
    if isinstance(collection, list | tuple):
        return items
    is_uniform = {type(each) for each in items} in ({int}, {float}, {str})
    return sorted(
        items, key=lambda x: x if is_uniform and isinstance(x, int | float | str) else json.dumps(x)
    )


def _stored(value: object, schema: TypeSchema) -> JsonValue:
    """The value in JSON, as the library writes it for a field with this schema."""
    value = enum_value(value)
    if schema.is_converted:
        raise NotConstant
    if isinstance(value, Instance):
        value = _by_serialised_name(value, schema)
    if isinstance(value, float) and not math.isfinite(value):
        raise Refused("JSON has no such number.")
    if isinstance(value, list | tuple | set | frozenset) and schema.type == "array":
        items = _in_order([_stored(each, schema.element or ANY) for each in value], value)
        # The server accepts such a CRD, and then refuses each object that gets the default.
        if schema.json_schema.get(LIST_TYPE) == "set" and any(repeats(items, "is", ())):
            raise Refused("It repeats an item of a set.")
        return items
    if isinstance(value, dict) and schema.type == "object":
        fields = {member.key: member.schema for member in schema.properties or ()}
        given = {_key(key): each for key, each in value.items()}
        return {
            key: _stored(each, inner)
            if (inner := fields.get(key, schema.element))
            else as_json(each)
            for key, each in given.items()
            if each is not None or key not in fields
        }
    if isinstance(value, float) and schema.type == "integer" and value.is_integer():
        value = int(value)
    return as_json(value)


def _by_serialised_name(instance: Instance, schema: TypeSchema) -> dict[str, object]:
    if schema.properties is None or schema.model != instance.cls.node:
        # A subclass, or a member of a union, has defaults of its own that this schema lacks.
        raise NotConstant
    keys = {member.declaration.name: member.key for member in schema.properties}
    given = {keys.get(name, name): value for name, value in instance.attributes.items()}
    tags = (each for each in schema.properties if each.required and len(each.schema.enum) == 1)
    return {each.key: each.schema.enum[0] for each in tags} | given
