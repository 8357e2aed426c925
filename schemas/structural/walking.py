"""The objects and lists of a value, each with its schema."""

from collections.abc import Iterator
from typing import Any

from schemas.documents import Pointer
from schemas.problems import MapKey
from schemas.structural.node import Node


def containers(value: Any, node: Node) -> Iterator[tuple[Any, Node, Pointer]]:
    """Parents first, in the order written. The caller may change the one that it was just given."""
    pending: list[tuple[Any, Node, Pointer]] = [(value, node, ())]
    while pending:
        value, node, at = entry = pending.pop()
        if isinstance(value, dict):
            yield entry
            for name in reversed(value):
                if not isinstance(value[name], dict | list):
                    continue
                if declared := node.properties.get(name):
                    pending.append((value[name], declared, (*at, name)))
                elif node.values:
                    pending.append((value[name], node.values, (*at, MapKey(name))))
        elif isinstance(value, list):
            yield entry
            if items := node.items:
                pending += [(value[i], items, (*at, i)) for i in reversed(range(len(value)))]
