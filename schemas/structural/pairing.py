"""Pairs the parts of an update with those of the old object, to tell which are unchanged.

Upstream: k8s.io/apiserver/pkg/cel/common (CorrelatedObject, MapList)
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from schemas.json_types import JsonValue, mapping, sequence
from schemas.structural.lazy import lazy
from schemas.structural.node import Node
from schemas.structural.values import identity


def item_key(node: Node, item: JsonValue) -> tuple[Hashable, ...]:
    """What identifies an item of a list of type map. Empty unless every key is a scalar."""
    values = [mapping(item).get(name) for name in node.list_keys]
    is_whole = all(isinstance(value, str | int | float) for value in values)
    return tuple(map(identity, values)) if is_whole else ()


def old_item_finder(node: Node, old: JsonValue) -> Callable[[JsonValue], JsonValue]:
    """A function from a list's item to its old self, or None. Only a map list's items have one."""
    if node.list_type != "map" or not isinstance(old, list):
        return lambda item: None
    by_key = {key: item for item in reversed(old) if (key := item_key(node, item))}
    return lambda item: by_key.get(item_key(node, item))


class Pair:
    """A value and its old self. Fields pair by name, and a map list's items by their keys."""

    def __init__(self, new: JsonValue, old: JsonValue, node: Node) -> None:
        self.new, self.old, self.node = new, old, node
        self._children: dict[str | int, Pair | None] = {}

    def child(self, step: str | int) -> Pair | None:
        """The pair for a field or an item of the new value. None if it has no old self."""
        if step not in self._children:
            self._children[step] = self._field(step) if isinstance(step, str) else self._item(step)
        return self._children[step]

    def _field(self, name: str) -> Pair | None:
        node = self.node.field(name)
        if node is None or not isinstance(self.old, dict) or name not in self.old:
            return None
        return Pair(mapping(self.new)[name], self.old[name], node)

    def _item(self, index: int) -> Pair | None:
        new = sequence(self.new)[index]
        old = self._old_item(new)
        return Pair(new, old, self.node.items) if old and self.node.items else None

    @lazy
    def _old_item(self) -> Callable[[JsonValue], JsonValue]:
        return old_item_finder(self.node, self.old)

    @lazy
    def unchanged(self) -> bool:
        """A field that has no schema counts as changed, and a map list's order does not count."""
        new, old = self.new, self.old
        if isinstance(new, dict) and isinstance(old, dict):
            pairs = map(self.child, new)
        elif isinstance(new, list) and isinstance(old, list) and self.node.list_type == "map":
            pairs = map(self.child, range(len(new)))
        else:
            return identity(new) == identity(old)
        return len(new) == len(old) and all(pair and pair.unchanged for pair in pairs)
