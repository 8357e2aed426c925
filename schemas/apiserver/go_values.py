"""A built-in object as Go's types hold it, which is what the server compares an apply with.

`hostNetwork: false` is not stored, and `cpu: 1` is stored as "1". So a second manager that applies
the very same text changes the field, and conflicts with the first.
"""

import json
from functools import cache
from typing import NamedTuple

from schemas.apiserver.object_meta import read_time
from schemas.apiserver.published_nodes import PublishedNode
from schemas.builtin.go_types import table
from schemas.documents import Pointer
from schemas.formats.quantities import canonical_quantity
from schemas.json_types import JsonObject, JsonValue, mapping, names, sequence, text
from schemas.structural.node import Node
from schemas.structural.walking import containers

_ZEROS: JsonObject = {"string": "", "integer": 0, "number": 0, "boolean": False}
_OWN_ZEROS: JsonObject = {"Quantity": "0", "IntOrString": 0, "Time": None, "MicroTime": None}
_DEFAULT = "+default="


class GoField(NamedTuple):
    """What a struct field's Go type and tags say about how it is written as JSON."""

    is_pointer: bool = True
    omits_empty: bool = True
    omits_zero: bool = False
    default: JsonValue = None


def implicit_key(item: Node, name: str) -> JsonValue:
    """The default that the server's own schema has for a list's key. Most documents lack it."""
    field = _go_fields(_definition(item)).get(name)
    if field is None:
        is_required = name in (*item.required, *item.loosely_required)
        field = GoField(False, not is_required, default="TCP" if name == "protocol" else None)
    if field.default is not None or field.is_pointer or field.omits_empty:
        return field.default
    return _zero(item.properties[name])


def as_go_holds(value: JsonValue, node: Node, is_stored: bool = True) -> JsonValue:
    """A value as Go writes it back, with only the defaults that its types declare.

    Storage does not tell an empty list or map from none, though a request does.
    """
    value = _zero(node) if value is None else value
    if isinstance(value, list) and node.items:
        return [as_go_holds(item, node.items, is_stored) for item in value]
    if isinstance(value, dict) and node.values:
        return {key: as_go_holds(each, node.values, is_stored) for key, each in value.items()}
    if isinstance(value, dict) and node.properties:
        return _struct(value, node, is_stored)
    if node.format == "quantity":
        return canonical_quantity(str(value))
    if isinstance(value, str) and _definition(node).endswith(".Time"):
        return read_time(value)
    return value


def _struct(value: JsonObject, node: Node, is_stored: bool) -> JsonObject:
    fields, struct = _go_fields(_definition(node)), {}
    for name, child in node.properties.items():
        field, given = fields.get(name) or GoField(), value.get(name)
        if given is not None or not field.is_pointer:
            given = as_go_holds(given, child, is_stored)
        is_struct = bool(child.properties) or _short_name(child) in _OWN_ZEROS
        is_collection = child.items or child.values
        is_empty = given is None if field.is_pointer and not is_collection else not given
        if is_empty and field.default is not None:
            given, is_empty = field.default, not (field.default or field.is_pointer)
        is_omitted = field.omits_zero or (field.omits_empty and (field.is_pointer or not is_struct))
        if not (is_empty and is_omitted):
            struct[name] = None if is_empty and is_collection and is_stored else given
    return struct


def read_nulls(value: JsonValue, root: Node) -> list[Pointer]:
    """Removes null fields in place and lists them. A null in a list or map becomes a zero value."""
    dropped = []
    for holder, node, at in containers(value, root):
        if isinstance(holder, list):
            if node.items and None in holder:
                holder[:] = [_zero(node.items) if item is None else item for item in holder]
        elif None in holder.values():
            for name in [name for name, child in holder.items() if child is None]:
                if name in node.properties:
                    del holder[name]
                    dropped.append((*at, name))
                elif node.values:
                    holder[name] = _zero(node.values)
    return dropped


def _zero(node: Node) -> JsonValue:
    if _short_name(node) in _OWN_ZEROS:
        return _OWN_ZEROS[_short_name(node)]
    return {} if node.properties else _ZEROS.get("".join(node.types))


def _short_name(node: Node) -> str:
    return node.short_type_name if isinstance(node, PublishedNode) else ""


def _definition(node: Node) -> str:
    return node.type_name if isinstance(node, PublishedNode) else ""


@cache
def _records() -> dict[str, tuple[str, JsonObject]]:
    """Each type's package and record, by the name of its OpenAPI definition."""
    return {
        text(record["in"]): (package, record)
        for package, records in table().items()
        for record in records.values()
        if "in" in record
    }


@cache
def _go_fields(definition: str) -> dict[str, GoField]:
    return _fields_of(*_records()[definition]) if definition in _records() else {}


def _fields_of(package: str, record: JsonObject) -> dict[str, GoField]:
    fields = {}
    for each in map(mapping, sequence(record.get("fields"))):
        name, *options = text(each.get("json")).split(",")
        if name:
            flags = (
                text(each["type"]).startswith("*"),
                "omitempty" in options,
                "omitzero" in options,
            )
            fields[name] = GoField(*flags, _declared_default(names(each.get("markers"))))
        elif each.get("embedded"):
            home, _, type_name = text(each["type"]).rpartition(".")
            fields |= _fields_of(home or package, table()[home or package][type_name])
    return fields


def _declared_default(markers: list[str]) -> JsonValue:
    written = next((each[len(_DEFAULT) :] for each in markers if each.startswith(_DEFAULT)), "null")
    default: JsonValue = None if written.startswith("ref(") else json.loads(written)
    return default
