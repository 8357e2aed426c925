"""Removes the fields that a schema does not declare.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning
"""

from typing import NamedTuple

from schemas.documents import Pointer
from schemas.json_types import JsonValue
from schemas.structural.node import Node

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

    def visit(value: JsonValue, node: Node | None, at: Pointer, keep: bool) -> None:
        keep = keep or (node is not None and node.preserves)
        if isinstance(value, list):
            # A list hands its marker down to its items; an object does not.
            items = node and node.items
            if items or not keep:
                for index, item in enumerate(value):
                    visit(item, items, (*at, index), keep)
        elif isinstance(value, dict):
            is_resource = (resource and not at) or (node is not None and node.embedded)
            for name, child in list(value.items()):
                if is_resource and name in RESOURCE_FIELDS:
                    continue
                if node is not None and (name in node.properties or node.is_map):
                    if isinstance(child, dict | list):
                        visit(child, node.field(name), (*at, name), False)
                elif not (keep or (node is not None and node.keeps(name))):
                    found.append(UnknownField((*at, name), node))
                    del value[name]

    visit(value, node, (), False)
    return found
