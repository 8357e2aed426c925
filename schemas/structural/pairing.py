"""Pairs the parts of an update with those of the old object, to tell which are unchanged."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from schemas.apiserver import codes
from schemas.problems import Problem
from schemas.structural.node import Node
from schemas.structural.values import identity


class Pair:
    """Fields pair by name, and the items of a list of type map by their keys. Nothing else does."""

    def __init__(self, new: Any, old: Any, node: Node) -> None:
        self.new, self.old, self.node = new, old, node
        self._children: dict[str | int, Pair | None] = {}

    def child(self, step: str | int) -> Pair | None:
        if step not in self._children:
            self._children[step] = self._field(step) if isinstance(step, str) else self._item(step)
        return self._children[step]

    def _field(self, name: str) -> Pair | None:
        node = self.node.field(name)
        if node is None or not isinstance(self.old, dict) or name not in self.old:
            return None
        return Pair(self.new[name], self.old[name], node)

    def _item(self, index: int) -> Pair | None:
        old = self._old_items.get(self._key(self.new[index]))
        return Pair(self.new[index], old, self.node.items) if old and self.node.items else None

    @cached_property
    def _old_items(self) -> dict[Any, Any]:
        if self.node.list_type != "map" or not isinstance(self.old, list):
            return {}
        return {key: item for item in reversed(self.old) if (key := self._key(item))}

    def _key(self, item: Any) -> tuple[Any, ...]:
        values = [item.get(name) for name in self.node.list_keys] if isinstance(item, dict) else []
        is_whole = all(isinstance(value, str | int | float) for value in values)
        return tuple(map(identity, values)) if is_whole else ()

    @cached_property
    def unchanged(self) -> bool:
        """A field that has no schema counts as changed, and a map list's order does not count."""
        new, old = self.new, self.old
        if type(new) is not type(old):
            return False
        if isinstance(new, dict) or (isinstance(new, list) and self.node.list_type == "map"):
            pairs = map(self.child, new if isinstance(new, dict) else range(len(new)))
            return len(new) == len(old) and all(pair and pair.unchanged for pair in pairs)
        return bool(identity(new) == identity(old))


def ratcheted(problem: Problem) -> Problem:
    message = f"{problem.message} The update may keep it, as it is unchanged."
    return Problem(codes.RATCHETED, message, problem.pointer)
