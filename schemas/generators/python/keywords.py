"""Adds JSON Schema keywords to a schema, in the only forms that a CRD may have them."""

import math
from dataclasses import replace

from schemas import extensions
from schemas.extensions import EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE
from schemas.formats import compile_pattern
from schemas.generators.markers.table import RULE
from schemas.generators.python import type_schema
from schemas.generators.python.type_schema import ANY, ANY_OBJECT, INTEGER_OR_STRING, TypeSchema
from schemas.json_types import JsonValue, number, sequence
from schemas.structural.values import TYPE_NAMES

_SCALARS = ("string", "integer", "number", "boolean")

# Keywords that are copied: the type of their value, and the types that they can be said of.
_PLAIN: dict[str, tuple[str, tuple[str, ...]]] = {
    "description": ("string", ()),
    "title": ("string", ()),
    "nullable": ("boolean", ()),
    "format": ("string", _SCALARS),
    **dict.fromkeys(("minLength", "maxLength"), ("integer", ("string",))),
    **dict.fromkeys(("minItems", "maxItems"), ("integer", ("array",))),
    **dict.fromkeys(("minProperties", "maxProperties"), ("integer", ("object",))),
}
_NOT_RE2 = "the server's RE2 cannot compile it (RE2 has no look-around or back-references)"
# Other keywords depend on these.
APPLIED_FIRST = ("type", INT_OR_STRING, PRESERVE, LIST_KEYS, "minimum", "maximum")
_FLAGS = (PRESERVE, INT_OR_STRING, EMBEDDED, "uniqueItems")


class Refused(Exception):
    """Says why a CRD cannot have a keyword, or a default."""


def with_keyword(schema: TypeSchema, key: str, value: JsonValue) -> TypeSchema:
    """Raises `Refused`. Exclusive bounds may come in the Draft 4 form or in the later one."""
    if key in _PLAIN:
        value_type, types = _PLAIN[key]
        _expect(TYPE_NAMES[type(value)] == value_type, f"its value must be of type {value_type}")
        _applies(schema, *types)
    if key in _FLAGS and value is not True:
        _expect(value is False, "its value must be true or false")
        return schema
    match key:
        case "description":
            return schema.described(str(value))
        case "minimum" | "maximum":
            return _bounded(schema, key, value, exclusive=False)
        case "exclusiveMinimum" | "exclusiveMaximum":
            if not isinstance(value, bool):
                side = key.removeprefix("exclusive").lower()
                return _bounded(schema, side, value, exclusive=True)
        case "multipleOf":
            _applies(schema, "integer", "number")
            _expect((number(value) or 0) > 0, "it must be a number above zero")
            _expect(schema.type == "number" or not _number(value) % 1, "it must be a whole number")
        case "pattern":
            _applies(schema, "string")
            _expect(isinstance(value, str) and compile_pattern(value) is not None, _NOT_RE2)
        case "const":
            key, value = "enum", [value]
        case "enum":
            _expect(bool(sequence(value)), "it must list the values")
        case "examples":
            _expect(isinstance(value, list), "it must be a list")
            return schema.with_keywords({"example": sequence(value)[0]}) if value else schema
        case "externalDocs":
            _expect(isinstance(value, dict) and "url" in value, "it must have a url")
        case "type":
            return _retyped(schema, value)
        case "uniqueItems":
            return as_set(schema)
        case _ if key not in (*_PLAIN, "example"):
            return _with_extension(schema, key, value)
    return schema.with_keywords({key: value})


def _with_extension(schema: TypeSchema, key: str, value: JsonValue) -> TypeSchema:
    if key == INT_OR_STRING:
        return schema if key in schema.keywords else _replaced(schema, INTEGER_OR_STRING)
    if key == LIST_TYPE and value == "set":
        return as_set(schema)
    if key == PRESERVE:
        _expect(INT_OR_STRING not in schema.keywords, "an int-or-string cannot have it")
    elif key == LIST_TYPE:
        _applies(schema, "array")
        _expect(value in ("atomic", "map"), "it must be atomic, set or map")
        _expect(value == "atomic" or LIST_KEYS in schema.keywords, f"it needs usable {LIST_KEYS}")
    elif key == LIST_KEYS:
        _check_map_keys(schema, sequence(value))
        schema = schema.with_keywords({LIST_TYPE: "map"})
    elif key == MAP_TYPE:
        _applies(schema, "object")
        _expect(value in ("atomic", "granular"), "it must be atomic or granular")
    elif key == EMBEDDED:
        schema = schema if schema.type else _replaced(schema, ANY_OBJECT)
        is_open = PRESERVE in schema.keywords and not schema.element
        _expect(schema.type == "object" and bool(schema.properties or is_open), "it needs a model")
    elif key == extensions.RULES:
        _expect(isinstance(value, list) and all(map(_is_rule, value)), "it must list rules")
        value = [*sequence(schema.keywords.get(key)), *sequence(value)]
    elif key in ("items", "properties", "required", "additionalProperties", "anyOf", "oneOf"):
        raise Refused("the schema's structure is taken from the annotations")
    else:
        raise Refused("a CRD has no such keyword")
    return schema.with_keywords({key: value})


def as_set(schema: TypeSchema) -> TypeSchema:
    """A set list, whose items the server compares whole, and so wants to be atomic."""
    _expect(schema.type == "array", "only a list can be a set")
    item = schema.element or ANY
    _expect(not item.keywords.get("nullable"), "the items of a set list cannot be null")
    if item.type == "object":
        item = item.with_keywords({MAP_TYPE: "atomic"})
    elif LIST_TYPE in item.keywords:
        item = item.without(LIST_KEYS).with_keywords({LIST_TYPE: "atomic"})
    schema = replace(schema, element=item, declared=None)
    return schema.without(LIST_KEYS).with_keywords({LIST_TYPE: "set"})


def _check_map_keys(schema: TypeSchema, keys: list[JsonValue]) -> None:
    item = schema.element if schema.type == "array" else None
    members = {member.key: member for member in (item and item.properties) or ()}
    _expect(item is not None and not item.allows_none, "it needs a list of models")
    _expect(bool(keys), "it must list the keys")
    for key in keys:
        member = members.get(str(key))
        if not member or keys.count(key) > 1:
            raise Refused(f"the items must have a field {key}, and it is named once")
        _expect(member.schema.type not in ("object", "array"), f"{key} is not a scalar")
        is_present = member.required or "default" in member.schema.keywords
        _expect(is_present, f"{key} must be required or have a default")


def _is_rule(rule: JsonValue) -> bool:
    return isinstance(rule, dict) and bool(rule.get("rule")) and rule.keys() <= RULE.keys()


def _retyped(schema: TypeSchema, name: JsonValue) -> TypeSchema:
    if name == schema.type:
        return schema
    if name in _SCALARS:
        return _replaced(schema, TypeSchema({"type": name}))
    _expect(name in ("object", "array"), "a CRD's field has one type")
    return _replaced(schema, ANY_OBJECT if name == "object" else type_schema.array_of(ANY))


def _replaced(old: TypeSchema, new: TypeSchema) -> TypeSchema:
    described = new.with_keywords(type_schema.only_prose(old.keywords))
    return replace(described, allows_none=old.allows_none)


def _bounded(schema: TypeSchema, side: str, bound: JsonValue, exclusive: bool) -> TypeSchema:
    _applies(schema, "integer", "number")
    value = _number(bound)
    is_lower, flag = side == "minimum", f"exclusive{side.title()}"
    if schema.type != "number":
        if value != int(value):
            value, exclusive = math.ceil(value) if is_lower else math.floor(value), False
        value = int(value)
        if not -(2**63) < value < 2**63 - 512:
            # The server holds bounds as floats, and this one would wrap around as an integer.
            return schema
    if side in schema.keywords and schema.keywords.get(flag, False) != exclusive:
        # `ge` beside `gt`: both hold, so the tighter one counts.
        earlier = _number(schema.keywords[side])
        is_tighter = earlier > value if is_lower else earlier < value
        if is_tighter or (earlier == value and not exclusive):
            return schema
    schema = schema.without(flag).with_keywords({side: value})
    return schema.with_keywords({flag: True}) if exclusive else schema


def _number(value: JsonValue) -> float:
    if (found := number(value)) is None:
        raise Refused("it must be a finite number")
    return found


def _applies(schema: TypeSchema, *types: str) -> None:
    own = {"integer", "string"} if INT_OR_STRING in schema.keywords else {schema.type}
    described = f"of type {schema.type}" if schema.type else "with no one type"
    _expect(not types or bool(own & set(types)), f"it does not apply to a value {described}")


def _expect(condition: bool, reason: str) -> None:
    if not condition:
        raise Refused(reason)
