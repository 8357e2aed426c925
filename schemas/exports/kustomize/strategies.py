"""The markers that kustomize is given for a list."""

from collections.abc import Sequence

from schemas.exports.patch_table.graph import Markers
from schemas.exports.patch_table.reading import merge_markers
from schemas.json_types import names, text
from schemas.structural.node import Node

SCALARS = frozenset(("string", "integer", "number", "boolean", "int-or-string"))


def keyed(keys: Sequence[str]) -> Markers:
    named: Markers = {"patch-merge-key": keys[0], "list-map-keys": list(keys)} if keys else {}
    return {"patch-strategy": "merge", **named}


def keys_of(markers: Markers) -> tuple[str, ...]:
    """kustomize prefers the list-map keys."""
    return tuple(names(markers.get("list-map-keys", [markers.get("patch-merge-key")])))


def is_scalar(schema: Node) -> bool:
    return SCALARS.issuperset(schema.type.split("|"))


def builtin_markers(schema: Node) -> Markers:
    """Kubernetes' own lists merge as they do under `kubectl patch`: by their patch strategy."""
    markers = merge_markers(schema.markers)
    if "patch-strategy" not in markers or not (_is_list(schema) and _can_merge(schema, markers)):
        return {}
    keys = keys_of(markers)
    is_implied = keys == (markers.get("patch-merge-key"),)
    unread = {"list-type", "map-type", "list-map-keys" if is_implied else ""}
    return {name: value for name, value in markers.items() if name not in unread}


def custom_markers(schema: Node) -> Markers:
    """A patch strategy that the schema has stands. Otherwise the list type gives one."""
    markers = merge_markers(schema.markers)
    if "patch-strategy" in markers:
        return builtin_markers(schema)
    if not asks_to_merge(schema):
        return {}
    wanted = keyed(keys_of(markers) if markers["list-type"] == "map" else ())
    return wanted if _can_merge(schema, wanted) else {}


def merges(markers: Markers) -> bool:
    return "merge" in text(markers.get("patch-strategy")).split(",")


def asks_to_merge(schema: Node) -> bool:
    markers = merge_markers(schema.markers)
    if "patch-strategy" in markers:
        return _is_list(schema) and merges(markers)
    return _is_list(schema) and markers.get("list-type") in ("map", "set")


def _is_list(schema: Node) -> bool:
    return "array" in schema.type.split("|")


def _can_merge(schema: Node, markers: Markers) -> bool:
    if keys_of(markers) or not merges(markers):
        return True
    # A reduced schema, such as stock kustomize's, leaves out the items of a list of scalars.
    if schema.keywords.get("items") is None:
        return "patch-strategy" in schema.markers
    return bool(schema.items and is_scalar(schema.items))
