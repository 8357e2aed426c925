"""Keywords and values that no CRD may use, or not where they stand, such as list types."""

from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed, suggestion
from schemas.apiserver.crd.written_schema import TYPES, WrittenSchema
from schemas.extensions import EMBEDDED, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, RULES
from schemas.json_types import JsonObject, JsonValue, mapping, names, sequence, text
from schemas.problems import Problem

_INLINE = "Write the schema out at each place that uses it."
_FORBIDDEN = {
    "id": "Remove it.",
    "$ref": _INLINE,
    "definitions": _INLINE,
    "patternProperties": "Use `additionalProperties`, and a CEL rule for the keys.",
    "additionalItems": "Give all items one schema.",
    "dependencies": "Use a CEL rule, such as `!has(self.a) || has(self.b)`.",
    "uniqueItems": "Use `x-kubernetes-list-type: set`, or `map` for objects.",
}
_ALLOWED_EMPTY = ("definitions", "patternProperties")
_UNREADABLE = frozenset((*_FORBIDDEN, "$schema", "items", PRESERVE)) - {"uniqueItems"}
_BESIDE_STATUS = frozenset(
    (
        *("description", "type", "format", "title", "example", "externalDocs", "pattern"),
        *("maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "multipleOf"),
        *("maxLength", "minLength", "maxItems", "minItems", "uniqueItems"),
        *("required", "items", "properties", PRESERVE, RULES),
    )
)
_CHOICES = {
    LIST_TYPE: ("array", ("atomic", "set", "map")),
    MAP_TYPE: ("object", ("atomic", "granular")),
}
_MARKERS = frozenset((LIST_TYPE, LIST_KEYS, MAP_TYPE))


def blocking_keyword(schema: JsonObject) -> str | None:
    """A keyword that keeps the server from building the structural form of the whole schema."""
    for keyword, value in schema.items():
        if keyword not in _UNREADABLE:
            continue
        if keyword == "items":
            is_blocking = isinstance(value, list) and bool(value)
        elif keyword == PRESERVE:
            is_blocking = not value
        else:
            is_blocking = bool(value) or keyword == "additionalItems"
        if is_blocking:
            return keyword
    return None


def keyword_problems(node: WrittenSchema) -> Iterator[Problem]:
    """The faults of one schema that the server looks for whatever else is wrong."""
    schema = node.keywords
    for keyword, value in schema.items():
        if keyword in _FORBIDDEN and (value or keyword not in _ALLOWED_EMPTY):
            message = f"A CRD cannot use `{keyword}`. {_FORBIDDEN[keyword]}"
            yield node.problem(codes.KEYWORD, message, keyword)
    if schema.get("type", "object") not in TYPES:
        mend = suggestion(text(schema["type"]), TYPES, f"Use {listed(TYPES, 'or')}.")
        if schema["type"] == "null":
            mend = "Use another type with `nullable: true`."
        yield node.problem(codes.KEYWORD, f"A CRD has no type `{schema['type']}`. {mend}", "type")
    if isinstance(schema.get("items"), list) and schema["items"]:
        message = "`items` must be one schema for all items, not a list of schemas."
        yield node.problem(codes.KEYWORD, message, "items")
    if schema.get("additionalProperties", True) is not True and schema.get("properties"):
        message = "An object has `properties` or `additionalProperties`, not both. "
        is_closed = schema["additionalProperties"] is False
        message += "Remove the latter: other fields are pruned." if is_closed else "Remove one."
        yield node.problem(codes.KEYWORD, message, "additionalProperties")
    if schema.get(PRESERVE) is False:
        yield node.problem(codes.KEYWORD, f"`{PRESERVE}` cannot be false. Leave it out.", PRESERVE)
    if node.header_of:
        yield from _header(node, node.header_of)
    if not _MARKERS.isdisjoint(schema):
        yield from _list_and_map_types(node)


def _header(node: WrittenSchema, resource: WrittenSchema) -> Iterator[Problem]:
    if EMBEDDED in node.keywords:
        message = "A resource cannot be embedded in another's apiVersion, kind or metadata."
        yield node.problem(codes.RESOURCE, message, EMBEDDED)
    if "default" not in node.keywords:
        return
    if resource.parent is None:
        message = "The root's apiVersion, kind and metadata take no defaults. Remove it."
        yield node.problem(codes.DEFAULT, message, "default")
    elif any(each.is_map_value and each.header_of for each in node.with_ancestors()):
        message = "The values of a map in a resource's metadata take no defaults. Remove it."
        yield node.problem(codes.DEFAULT, message, "default")


def root_problems(root: WrittenSchema, has_status: bool) -> Iterator[Problem]:
    schema = root.keywords
    if "nullable" in schema:
        yield root.problem(codes.RESOURCE, "The root cannot be nullable. Remove it.", "nullable")
    if not has_status:
        return
    extras = [keyword for keyword in schema if keyword not in _BESIDE_STATUS]
    # The server reports one fault here, and looks at these three keywords before the type.
    if schema.get("type", "object") != "object" and not {"id", "$schema", "$ref"} & set(extras):
        message = "With the status subresource, the root must have `type: object`."
        yield root.problem(codes.SUBRESOURCE, message, "type")
    elif extras:
        message = (
            f"With the status subresource, the root cannot use {listed(f'`{x}`' for x in extras)}."
            " Move the constraint into `spec`, or write it as a CEL rule."
        )
        yield Problem(codes.SUBRESOURCE, message, (extras[0],), "")


def _list_and_map_types(node: WrittenSchema) -> Iterator[Problem]:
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
    needed = non_atomic_marker(items)
    if needed and list_type == "set" and schema.get("type") == "array":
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
