"""The type that a schema has in CEL, with the sizes that cost estimates rest on.

Upstream: k8s.io/apiserver/pkg/cel/common (SchemaDeclType)
"""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from schemas.cel.names import escape
from schemas.cel.types import DeclType
from schemas.json_types import JsonObject, JsonValue, mapping, number, sequence
from schemas.server_limits import API_REQUEST_BYTES
from schemas.structural.node import Node

UNBOUNDED_BYTES = API_REQUEST_BYTES - 2
BYTES_PER_CHARACTER = 4
# Kind, most and fewest bytes.
_SCALARS = {"boolean": ("bool", 0, 4), "number": ("double", 0, 1), "integer": ("int", 0, 1)}
_TIMES = {
    "duration": ("duration", 32, 3),
    "date": ("timestamp", 12, 12),
    "date-time": ("timestamp", 32, 21),
}
_STRING = {"type": "string"}
_RESOURCE_FIELDS: JsonObject = {
    "apiVersion": _STRING,
    "kind": _STRING,
    "metadata": {"type": "object", "properties": {"name": _STRING, "generateName": _STRING}},
}
_RESOURCE = Node({"properties": _RESOURCE_FIELDS})
# Most fields are strings with no other keyword than these.
_SAY_NOTHING_OF_SIZE = frozenset(("type", "description", "default", "pattern", "minLength"))
_NAME_LIMITS = {"name": 253, "generateName": 252}
# Not a keyword of any schema: `as_resource` leaves it for `_string`.
_NAME_LIMIT = "name limit"
_OBJECTS: WeakKeyDictionary[Node, DeclType] = WeakKeyDictionary()


def as_resource(node: Node) -> Node:
    """The schema with the four fields that rules can read on any resource.

    Unless it declares all four, the server replaces its own versions of them, bounds and all.
    """
    if _declares(node, _RESOURCE):
        return node
    own, names = node.properties.get("metadata"), {}
    for name, limit in _NAME_LIMITS.items():
        field = own and own.properties.get(name)
        bound = size_bound(field, "maxLength") if field else None
        names[name] = _STRING | {_NAME_LIMIT: limit if bound is None else min(bound, limit)}
    header = _RESOURCE_FIELDS | {"metadata": {"type": "object", "properties": names}}
    return Node(node.keywords | {"properties": mapping(node.keywords.get("properties")) | header})


def _declares(node: Node, wanted: Node) -> bool:
    return all(
        (found := node.properties.get(name)) is not None
        and found.declared_type == field.declared_type
        and _declares(found, field)
        for name, field in wanted.properties.items()
    )


def size_bound(node: Node, keyword: str) -> int | None:
    """A schema's maxLength, maxItems or maxProperties, as the estimate reads it."""
    found = number(node.keywords.get(keyword))
    return max(int(found), 0) if found is not None and abs(found) < 2**64 else None


def has_type(schema: object) -> bool:
    """Whether `self` has a type in the rules of a CRD's schema. Without one, none can run."""
    return decl_type(Node(schema)) is not None


@lru_cache(maxsize=16384)
def _shared(
    kind: str,
    largest: int,
    fewest_bytes: int,
    element: DeclType | None = None,
    fields: tuple[tuple[str, DeclType], ...] = (),
    hidden: tuple[str, ...] = (),
    name_limit: int | None = None,
) -> DeclType:
    return DeclType(kind, largest, fewest_bytes, element, dict(fields), hidden, name_limit)


def decl_type(node: Node, is_root: bool = False) -> DeclType | None:
    """None for a schema without a type, and for lists and maps of such."""
    keywords = node.keywords
    if keywords.get("type") == "string" and keywords.keys() <= _SAY_NOTHING_OF_SIZE:
        return _shared("string", UNBOUNDED_BYTES, 2)
    if node.int_or_string:
        return _shared("dyn", _longest(node, []), 1)
    kind = node.declared_type
    if kind == "string":
        return _string(node)
    if kind == "array":
        return _container("list", node.items, size_bound(node, "maxItems"), 1)
    if kind != "object":
        return _shared(*_SCALARS[kind]) if kind in _SCALARS else None
    if node.values:
        return _container("map", node.values, size_bound(node, "maxProperties"), 6)
    if is_root or node.embedded:
        return _object(as_resource(node))
    # Each rule above an object asks for its type again.
    if (known := _OBJECTS.get(node)) is None:
        known = _OBJECTS[node] = _object(node)
    return known


def _string(node: Node) -> DeclType:
    if (limit := size_bound(node, _NAME_LIMIT)) is not None:
        return _shared("string", UNBOUNDED_BYTES, 2, name_limit=limit * BYTES_PER_CHARACTER)
    if node.format in _TIMES:
        return _shared(*_TIMES[node.format])
    if node.format == "byte":
        length = size_bound(node, "maxLength")
        return _shared("bytes", UNBOUNDED_BYTES if length is None else length, 2)
    return _shared("string", _longest(node, sequence(node.keywords.get("enum"))), 2)


def _longest(node: Node, choices: Sequence[JsonValue]) -> int:
    if (length := size_bound(node, "maxLength")) is not None:
        return length * BYTES_PER_CHARACTER
    lengths = (len(each.encode(errors="replace")) for each in choices if isinstance(each, str))
    return max(lengths, default=0 if choices else UNBOUNDED_BYTES)


def _container(kind: str, held: Node | None, most: int | None, overhead: int) -> DeclType | None:
    element = None if held is None else decl_type(held)
    if element is None:
        return None
    if most is None:
        most = UNBOUNDED_BYTES // (element.fewest_bytes + overhead)
    return _shared(kind, most, 2, element)


def _object(node: Node) -> DeclType:
    fields, hidden, fewest_bytes = [], [], 2
    for name, field in node.properties.items():
        own = decl_type(field)
        if own is None:
            hidden.append(name)
            continue
        if spelling := escape(name):
            fields.append((spelling, own))
        if name in node.required and field.keywords.get("default") is None:
            fewest_bytes += len(name.encode(errors="replace")) + own.fewest_bytes + 4
    return _shared("object", 0, fewest_bytes, None, tuple(fields), tuple(hidden))
