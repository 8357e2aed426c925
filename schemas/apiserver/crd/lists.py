"""List types, map types and the keys of map lists."""

from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed, suggestion
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.json_types import (
    JsonObject,
    JsonValue,
    mapping,
    names,
    sequence,
)
from schemas.problems import Problem

_CHOICES = {
    LIST_TYPE: ("array", ("atomic", "set", "map")),
    MAP_TYPE: ("object", ("atomic", "granular")),
}
MARKERS = frozenset((LIST_TYPE, LIST_KEYS, MAP_TYPE))


def list_problems(node: WrittenSchema) -> Iterator[Problem]:
    schema = node.keywords
    for marker, (holder, choices) in _CHOICES.items():
        if marker not in schema:
            continue
        if schema.get("type") != holder:
            message = f"`{marker}` needs `type: {holder}`. Change the type, or remove the marker."
            yield node.problem(codes.LIST_TYPE, message, "type")
        if schema[marker] not in choices:
            message = f"`{marker}` must be {listed(choices, 'or')}, not `{schema[marker]}`."
            yield node.problem(codes.LIST_TYPE, message, marker)
    list_type, items = schema.get(LIST_TYPE), schema.get("items")
    if schema.get(LIST_KEYS) and list_type != "map":
        message = f"Only a map list has keys. Set `{LIST_TYPE}: map`, or remove `{LIST_KEYS}`."
        yield node.problem(codes.LIST_TYPE, message, LIST_TYPE)
    if list_type == "map":
        yield from _map_list(node, items)
    if list_type not in ("map", "set") or not isinstance(items, dict):
        return
    if "nullable" in items:
        message = f"The items of a {list_type} list cannot be nullable. Remove `nullable`."
        yield node.problem(codes.LIST_TYPE, message, "items", "nullable")
    if (
        list_type == "set"
        and schema.get("type") == "array"
        and (needed := non_atomic_marker(items))
    ):
        message = (
            f"The items of a set are compared whole. Give them `{needed}: atomic`, or use another "
            "list type."
        )
        yield node.problem(codes.LIST_TYPE, message, "items", needed)


def non_atomic_marker(items: JsonObject) -> str | None:
    """The marker that has to say atomic, and does not, for these to be the items of a set."""
    if items.get("type") == "object" and items.get(MAP_TYPE) != "atomic":
        return MAP_TYPE
    if items.get("type") == "array" and items.get(LIST_TYPE, "atomic") != "atomic":
        return LIST_TYPE
    return None


def _map_list(node: WrittenSchema, items: JsonValue) -> Iterator[Problem]:
    keys = names(node.keywords.get(LIST_KEYS))
    if not keys:
        message = f"A map list needs `{LIST_KEYS}`: the fields that tell its items apart."
        yield node.problem(codes.LIST_KEY, message, LIST_KEYS)
    if not isinstance(items, dict):
        yield node.problem(codes.LIST_TYPE, "A map list needs one schema for its items.", "items")
        return
    holds_objects = items.get("type") == "object"
    if not holds_objects:
        message = "The items of a map list must have `type: object`. For scalars, use a set."
        yield node.problem(codes.LIST_TYPE, message, "items", "type")
    elif len(set(keys)) < len(keys):
        yield node.problem(codes.LIST_KEY, "A key is listed twice. Remove one.", LIST_KEYS)
    properties = mapping(items.get("properties"))
    for key in dict.fromkeys(keys):
        field, at = mapping(properties.get(key)), ("items", "properties", key)
        if key not in properties:
            if holds_objects:
                mend = suggestion(key, properties, "Declare it, or choose another key.")
                message = f"The key `{key}` is not a property of the items. {mend}"
                yield node.problem(codes.LIST_KEY, message, LIST_KEYS)
            continue
        if holds_objects and field.get("type") in ("array", "object"):
            message = f"The key `{key}` is an {field['type']}. Choose a scalar field."
            yield node.problem(codes.LIST_KEY, message, *at, "type")
        if key not in sequence(items.get("required")) and "default" not in field:
            message = f"`{key}` is a key of this map list. Make it required, or give it a default."
            yield node.problem(codes.LIST_KEY, message, *at, "default")
        if "nullable" in field:
            message = f"`{key}` is a key of this map list, so it cannot be nullable."
            yield node.problem(codes.LIST_KEY, message, *at, "nullable")
