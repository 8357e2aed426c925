"""The objects and lists of a value, each with its schema."""

from collections.abc import Iterator

from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import MapKey
from schemas.structural.node import Node

Container = JsonObject | list[JsonValue]


def containers(value: JsonValue, node: Node) -> Iterator[tuple[Container, Node, Pointer]]:
    """Parents first, in the order written. The caller may change the one that it was just given."""
    pending: list[tuple[JsonValue, Node, Pointer]] = [(value, node, ())]
    while pending:
        value, node, at = pending.pop()
        if isinstance(value, dict):
            yield value, node, at
            for name in reversed(value):
                if not isinstance(value[name], dict | list):
                    continue
                if declared := node.properties.get(name):
                    pending.append((value[name], declared, (*at, name)))
                elif node.values:
                    pending.append((value[name], node.values, (*at, MapKey(name))))
        elif isinstance(value, list):
            yield value, node, at
            if items := node.items:
                pending += [(value[i], items, (*at, i)) for i in reversed(range(len(value)))]
