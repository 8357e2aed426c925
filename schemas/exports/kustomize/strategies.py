"""The markers that kustomize is given for a list."""

from collections.abc import Sequence

from schemas.exports.patch_table.graph import Markers, is_list
from schemas.exports.patch_table.reading import merge_markers
from schemas.json_types import names, text
from schemas.structural.node import Node

SCALARS = frozenset(("string", "integer", "number", "boolean", "int-or-string"))


def keyed(keys: Sequence[str]) -> Markers:
    named: Markers = {"patch-merge-key": keys[0], "list-map-keys": list(keys)} if keys else {}
    return {"patch-strategy": "merge", **named}


def keys_of(markers: Markers) -> tuple[str, ...]:
    """The keys by which kustomize merges: the list-map keys, or else the patch merge key."""
    return tuple(names(markers.get("list-map-keys", [markers.get("patch-merge-key")])))


def is_scalar(schema: Node) -> bool:
    return SCALARS.issuperset(schema.type.split("|"))


def builtin_markers(schema: Node) -> Markers:
    """Kubernetes' own lists merge as they do under `kubectl patch`: by their patch strategy."""
    markers = merge_markers(schema.markers)
    if "patch-strategy" not in markers or not (is_list(schema) and _can_merge(schema, markers)):
        return {}
    keys = keys_of(markers)
    is_implied = keys == (markers.get("patch-merge-key"),)
    unread = {"list-type", "map-type", "list-map-keys" if is_implied else ""}
    return {name: value for name, value in markers.items() if name not in unread}


def custom_markers(schema: Node) -> Markers:
    """A custom kind's list merges by its patch strategy if it has one, or else by its list type."""
    if not (schema.markers and is_list(schema)):
        return {}
    markers = merge_markers(schema.markers)
    if "patch-strategy" in markers:
        return builtin_markers(schema)
    wanted = keyed(keys_of(markers) if markers.get("list-type") == "map" else ())
    return wanted if asks_to_merge(schema) and _can_merge(schema, wanted) else {}


def merges(markers: Markers) -> bool:
    return "merge" in text(markers.get("patch-strategy")).split(",")


def asks_to_merge(schema: Node) -> bool:
    """Whether a list's patch strategy, or else its list type, says that it merges."""
    markers = merge_markers(schema.markers)
    by_list_type = markers.get("list-type") in ("map", "set")
    return merges(markers) if "patch-strategy" in markers else by_list_type


def _can_merge(schema: Node, markers: Markers) -> bool:
    if keys_of(markers) or not merges(markers):
        return True
    # A reduced schema, such as stock kustomize's, leaves out the items of a list of scalars.
    if schema.keywords.get("items") is None:
        return "patch-strategy" in schema.markers
    return bool(schema.items and is_scalar(schema.items))
