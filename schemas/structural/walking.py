"""The objects and lists of a value, each with its schema."""

from collections.abc import Iterable, Iterator

from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import MapKey
from schemas.structural.node import Node

Container = JsonObject | list[JsonValue]


def containers(
    value: JsonValue, node: Node, keyword: str | None = None
) -> Iterable[tuple[Container, Node, Pointer]]:
    """Parents first, in the order written. The caller may change the one that it was just given.

    With one of the `SOUGHT` keywords, it may pass over the schemas that have none at or below them.
    """
    ways = node.holders[keyword] if keyword and node.holders else None
    if (type(value) is not dict and type(value) is not list) or (ways is not None and not ways):
        return ()
    return _walk(value, node, ways)


def _walk(
    value: Container, node: Node, ways: set[int] | None
) -> Iterator[tuple[Container, Node, Pointer]]:
    pending: list[tuple[Container, Node, Pointer]] = [(value, node, ())]
    while pending:
        yield (place := pending.pop())
        holder, node, at = place
        if isinstance(holder, dict):
            properties = node.properties
            for name, child in reversed(holder.items()):
                if type(child) is dict or type(child) is list:
                    below = properties.get(name) or node.values
                    if below and (ways is None or id(below.written) in ways):
                        step = name if name in properties else MapKey(name)
                        pending.append((child, below, (*at, step)))
        elif (items := node.items) and (ways is None or id(items.written) in ways):
            for index in range(len(holder) - 1, -1, -1):
                if type(child := holder[index]) is dict or type(child) is list:
                    pending.append((child, items, (*at, index)))
