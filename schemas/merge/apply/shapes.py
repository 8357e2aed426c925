"""A schema as server-side apply reads it: which values merge, and by what."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import Any, Literal

from schemas.apiserver.object_meta import OBJECT_META
from schemas.apiserver.resource import CACHED_KINDS, Resource
from schemas.apiserver.strategies.published import PublishedNode
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE
from schemas.markers import PREFIX
from schemas.merge.apply.go_values import implicit_key
from schemas.model import text
from schemas.structural.node import Node, names

Form = Literal["map", "list", "scalar"]

_FORMS: dict[type, Form] = {dict: "map", list: "list"}
_TYPE_FORMS: dict[str, Form] = {"object": "map", "array": "list"}
_TYPE_NAMES = {str: "string", int: "integer", bool: "boolean"}


def _schema_of(shape: Any) -> dict[str, Any]:
    if isinstance(shape, list):
        return {"type": "array", "items": _schema_of(shape[0])}
    if not isinstance(shape, dict):
        return {"type": _TYPE_NAMES.get(shape)}
    if "*" in shape:
        return {"type": "object", "additionalProperties": _schema_of(shape["*"])}
    return {"type": "object", "properties": {key: _schema_of(each) for key, each in shape.items()}}


def _resource_fields() -> dict[str, Node]:
    """The server gives these to every custom and embedded resource, whatever its CRD says."""
    metadata = _schema_of(OBJECT_META)
    owners = metadata["properties"]["ownerReferences"]
    owners |= {LIST_TYPE: "map", LIST_KEYS: ["uid"]}
    owners["items"][MAP_TYPE] = "atomic"
    owners["items"]["properties"]["uid"]["default"] = ""
    metadata["properties"]["finalizers"][LIST_TYPE] = "set"
    string = Node({"type": "string"})
    return {"apiVersion": string, "kind": string, "metadata": Node(metadata)}


_RESOURCE_FIELDS = _resource_fields()


class Shape:
    """A node with no type takes any form, and each value is treated by the form that it has."""

    def __init__(self, node: Node, inherits_openness: bool = False, is_root: bool = False) -> None:
        self.node, raw = node, node.raw
        published = node if isinstance(node, PublishedNode) else None
        self._is_builtin = published is not None and published.source.is_builtin
        self._is_resource = node.embedded or (is_root and not self._is_builtin)
        # Unlike pruning, apply lets unknown fields through at every depth below the marker.
        self._is_open = inherits_openness or raw.get(PRESERVE) is True
        self._fields: dict[str, Shape] = {}
        self.type = node.types[0] if len(node.types) == 1 else ""
        self._form = _TYPE_FORMS.get(self.type, "scalar") if self.type else None
        is_raw = published is not None and published.definition == "RawExtension"
        self._is_atomic_map = raw.get(MAP_TYPE) == "atomic" or is_raw
        self.list_type, self.keys = self._list_markers()

    def _list_markers(self) -> tuple[str, list[str]]:
        get = self.node.raw.get
        if list_type := text(get(LIST_TYPE)):
            keys = sorted(names(get(LIST_KEYS))) if list_type == "map" else []
            return ("map" if keys else "set" if list_type == "set" else "atomic"), keys
        # On any other kind, patch markers were added for kustomize and the server has none.
        if self._is_builtin and "merge" in text(get(f"{PREFIX}patch-strategy")):
            key = text(get(f"{PREFIX}patch-merge-key"))
            return ("map", [key]) if key else ("set", [])
        return "atomic", []

    def form(self, value: Any) -> Form:
        return self._form or ("map" if value is None else _FORMS.get(type(value), "scalar"))

    def merges(self, form: Form) -> bool:
        """Whether a value of this form is merged and owned part by part."""
        if form == "map":
            return not self._is_atomic_map
        return form == "list" and self.list_type != "atomic"

    def declares(self, name: str) -> bool:
        return name in self.node.properties or (self._is_resource and name in _RESOURCE_FIELDS)

    def allows(self, name: str) -> bool:
        node = self.node
        if self.declares(name) or node.keeps(name):
            return True
        if node.closed:
            return False
        is_bare = not (node.properties or self._is_resource)
        return is_bare or node.is_map or node.preserves or self._is_open

    def field(self, name: str) -> Shape:
        if not self.declares(name):
            return self._values
        if name not in self._fields:
            if self._is_resource and name in _RESOURCE_FIELDS:
                self._fields[name] = Shape(_RESOURCE_FIELDS[name])
            else:
                self._fields[name] = self._below(self.node.properties[name])
        return self._fields[name]

    @cached_property
    def _values(self) -> Shape:
        return self._below(self.node.values)

    @cached_property
    def items(self) -> Shape:
        return self._below(self.node.items)

    def _below(self, node: Node | None) -> Shape:
        return Shape(node, self._is_open) if node else _ANYTHING

    def key_default(self, name: str) -> Any:
        """What identifies an item of this shape that leaves the key out. None if nothing does."""
        key = self.field(name).node if self.declares(name) else None
        if key and key.raw.get("default") is None and self._is_builtin:
            return implicit_key(self.node, name)
        return key and key.raw.get("default")


_ANYTHING = Shape(Node({}))


@lru_cache(maxsize=CACHED_KINDS)
def root_shape(resource: Resource) -> Shape:
    return Shape(resource.root, not resource.prunes, is_root=True)
