"""Removes the fields that a schema does not declare.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning
"""

from typing import NamedTuple

from schemas.documents import Pointer
from schemas.json_types import JsonValue
from schemas.structural.node import Node
from schemas.structural.walking import Container

RESOURCE_FIELDS = frozenset(("apiVersion", "kind", "metadata"))


class UnknownField(NamedTuple):
    """A field that was pruned."""

    pointer: Pointer
    # The schema of the object that held the field, if it has one.
    holder: Node | None
    # Set for a field of metadata, which no schema decides: the path that the server warns of.
    metadata_path: str | None = None


def prune(value: JsonValue, node: Node, resource: bool = False) -> list[UnknownField]:
    """Removes the unknown fields of a value, in place. A `resource` keeps `RESOURCE_FIELDS`."""
    found: list[UnknownField] = []
    if type(value) is dict or type(value) is list:
        _prune(value, node, (), False, resource, found)
    return found


def _prune(
    value: Container,
    node: Node | None,
    at: Pointer,
    keep: bool,
    is_resource: bool,
    found: list[UnknownField],
) -> None:
    if isinstance(value, list):
        # A list hands its marker down to its items; an object does not.
        items, keep = node and node.items, keep or (node is not None and node.preserves)
        for index, item in enumerate(value) if items or not keep else ():
            if type(item) is dict or type(item) is list:
                _prune(item, items, (*at, index), keep, False, found)
        return
    properties = node.properties if node else {}
    own = RESOURCE_FIELDS if is_resource or (node and node.embedded) else ()
    unknown = []
    for name, child in value.items():
        if name in own:
            continue
        if name in properties or (node and node.is_map):
            if type(child) is dict or type(child) is list:
                below = properties.get(name) or (node and node.values)
                _prune(child, below, (*at, name), False, False, found)
        elif not (keep or (node and (node.preserves or node.keeps(name)))):
            found.append(UnknownField((*at, name), node))
            unknown.append(name)
    for name in unknown:
        del value[name]
