"""What a schema node means to server-side apply: which values merge, and by what.

A node with no type takes any value, and each value is treated by the type that it has.

Upstream: k8s.io/kube-openapi/pkg/schemaconv
"""

from functools import lru_cache
from typing import Literal

from schemas.apiserver.go_json import implicit_key
from schemas.apiserver.object_meta import OBJECT_META
from schemas.apiserver.published_nodes import BuiltinNode, PublishedNode
from schemas.apiserver.resource import CACHED_KINDS, Resource
from schemas.extensions import EMBEDDED, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.structural.node import Node

Form = Literal["map", "list", "scalar"]

_FORMS: dict[type, Form] = {dict: "map", list: "list", type(None): "map"}
_TYPE_FORMS: dict[str, Form] = {"object": "map", "array": "list"}
_TYPE_NAMES: dict[object, str] = {str: "string", int: "integer", bool: "boolean"}


def _schema_of(go_type: object) -> JsonObject:
    if isinstance(go_type, list):
        return {"type": "array", "items": _schema_of(go_type[0])}
    if not isinstance(go_type, dict):
        return {"type": _TYPE_NAMES.get(go_type)}
    fields = {name: _schema_of(each) for name, each in go_type.items()}
    if "*" in fields:
        return {"type": "object", "additionalProperties": fields["*"]}
    return {"type": "object", "properties": fields}


def _resource_fields() -> dict[str, Node]:
    """The server gives these to every custom and embedded resource, whatever its CRD says."""
    metadata = _schema_of(OBJECT_META)
    owners = ("properties", "ownerReferences")
    for at, keywords in (
        (owners, {LIST_TYPE: "map", LIST_KEYS: ["uid"]}),
        ((*owners, "items"), {MAP_TYPE: "atomic"}),
        ((*owners, "items", "properties", "uid"), {"default": ""}),
        (("properties", "finalizers"), {LIST_TYPE: "set"}),
    ):
        mapping(value_at(metadata, at)).update(mapping(keywords))
    string = Node({"type": "string"})
    return {"apiVersion": string, "kind": string, "metadata": Node(metadata)}


_RESOURCE_FIELDS = _resource_fields()
_ANYTHING = Node({})


@lru_cache(maxsize=CACHED_KINDS)
def apply_root(resource: Resource) -> Node:
    """A kind's schema for apply, to which a custom resource is like an embedded one."""
    root = resource.root
    if resource.is_builtin:
        return root
    return root.read(
        root.written | {EMBEDDED: True} | ({} if resource.prunes else {PRESERVE: True})
    )


def declares(node: Node, name: str) -> bool:
    """Whether a field is one of a struct, and not a key of a map."""
    return name in node.properties or (node.embedded and name in _RESOURCE_FIELDS)


def field_of(node: Node, name: str) -> Node:
    if node.embedded and name in _RESOURCE_FIELDS:
        return _RESOURCE_FIELDS[name]
    return node.field(name) or _ANYTHING


def items_of(node: Node) -> Node:
    return node.items or _ANYTHING


def form_of(node: Node, value: object) -> Form:
    """Whether apply takes a value for a map, a list or a scalar."""
    if len(node.types) == 1:
        return _TYPE_FORMS.get(node.types[0], "scalar")
    return _FORMS.get(type(value), "scalar")


def merges(node: Node, form: Form) -> bool:
    """Whether a value of this form is merged and owned part by part."""
    if form == "map":
        is_raw = isinstance(node, PublishedNode) and node.short_type_name == "RawExtension"
        return not is_raw and node.map_type != "atomic"
    return form == "list" and list_type(node) != "atomic"


def list_type(node: Node) -> str:
    """`map`, `set` or `atomic`."""
    if list_keys(node):
        return "map"
    declared = text(node.keywords.get(LIST_TYPE))
    return "set" if declared == "set" or (not declared and _has_merge_tag(node)) else "atomic"


def list_keys(node: Node) -> list[str]:
    """The fields that identify an item of a list of type map. Empty for any other list."""
    if declared := text(node.keywords.get(LIST_TYPE)):
        return sorted(node.list_keys) if declared == "map" else []
    return [node.patch_merge_key] if _has_merge_tag(node) and node.patch_merge_key else []


def _has_merge_tag(node: Node) -> bool:
    # On any other kind, patch markers were added for kustomize and the server has none.
    return isinstance(node, BuiltinNode) and "merge" in node.patch_strategy


def key_default(item: Node, name: str) -> JsonValue:
    """What identifies an item that leaves the key out. None if nothing does."""
    if not declares(item, name):
        return None
    default = field_of(item, name).keywords.get("default")
    is_implicit = default is None and isinstance(item, BuiltinNode)
    return implicit_key(item, name) if is_implicit else default
