"""A built-in object as Go's types hold it, which is what the server compares an apply with.

`hostNetwork: false` is not stored, and `cpu: 1` is stored as "1". So a second manager that applies
the very same text changes the field, and conflicts with the first.
"""

from __future__ import annotations

import json
from functools import cache
from typing import Any, NamedTuple

from schemas.apiserver.object_meta import read_time
from schemas.apiserver.strategies.published import PublishedNode
from schemas.builtin.go_types import table
from schemas.merge.apply.quantities import canonical_quantity
from schemas.model import definitions_in
from schemas.structural.node import Node

_ZEROS = {"string": "", "integer": 0, "number": 0, "boolean": False}
_OWN_ZEROS = {"Quantity": "0", "IntOrString": 0, "Time": None, "MicroTime": None}
_DEFAULT = "+default="


class GoField(NamedTuple):
    is_pointer: bool = True
    omits_empty: bool = True
    omits_zero: bool = False
    default: Any = None


def implicit_key(item: Node, name: str) -> Any:
    """The default that the server's own schema has for a list's key. Most documents lack it."""
    field = _go_fields(_definition(item)).get(name)
    if field is None:
        is_required = name in (*item.required, *item.loosely_required)
        field = GoField(False, not is_required, default="TCP" if name == "protocol" else None)
    if field.default is not None or field.is_pointer or field.omits_empty:
        return field.default
    return _zero(item.properties[name])


def as_go_holds(value: Any, node: Node, is_stored: bool = True) -> Any:
    """With the defaults that the types declare, and none of those that code sets.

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


def _struct(value: dict[str, Any], node: Node, is_stored: bool) -> dict[str, Any]:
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


def without_nulls(value: Any, node: Node) -> Any:
    """Go reads a null field as an absent one, and a null in a list or map as a zero value."""
    value = _zero(node) if value is None else value
    if isinstance(value, list) and node.items:
        return [without_nulls(item, node.items) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: without_nulls(each, below) if (below := node.field(name)) else each
        for name, each in value.items()
        if each is not None or name not in node.properties
    }


def _zero(node: Node) -> Any:
    if _short_name(node) in _OWN_ZEROS:
        return _OWN_ZEROS[_short_name(node)]
    return {} if node.properties else _ZEROS.get("".join(node.types))


def _short_name(node: Node) -> str:
    return node.definition if isinstance(node, PublishedNode) else ""


def _definition(node: Node) -> str:
    if not isinstance(node, PublishedNode):
        return ""
    return node.view.definition or _root_definition(node)


def _root_definition(node: PublishedNode) -> str:
    """A kind's root is reached through no $ref, and so knows only the end of its name."""
    if not node.definition:
        return ""
    found = definitions_in(node.source.document).items()
    return next((str(pointer[-1]) for pointer, raw in found if raw is node.view.raw), "")


@cache
def _records() -> dict[str, tuple[str, dict[str, Any]]]:
    """Each type's package and record, by the name of its OpenAPI definition."""
    return {
        record["in"]: (package, record)
        for package, records in table().items()
        for record in records.values()
        if "in" in record
    }


@cache
def _go_fields(definition: str) -> dict[str, GoField]:
    return _fields_of(*_records()[definition]) if definition in _records() else {}


def _fields_of(package: str, record: dict[str, Any]) -> dict[str, GoField]:
    fields = {}
    for each in record.get("fields", ()):
        name, *options = each.get("json", "").split(",")
        if name:
            flags = each["type"].startswith("*"), "omitempty" in options, "omitzero" in options
            fields[name] = GoField(*flags, _declared_default(each.get("markers", ())))
        elif each.get("embedded"):
            home, _, type_name = each["type"].rpartition(".")
            fields |= _fields_of(home or package, table()[home or package][type_name])
    return fields


def _declared_default(markers: list[str]) -> Any:
    written = next((each[len(_DEFAULT) :] for each in markers if each.startswith(_DEFAULT)), "null")
    return None if written.startswith("ref(") else json.loads(written)
