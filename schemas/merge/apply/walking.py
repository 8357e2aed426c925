"""Walks a value as server-side apply does, with both its ownership paths and its pointers."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from schemas.documents import Pointer
from schemas.json_types import JsonValue
from schemas.merge.apply.paths import Path
from schemas.merge.apply.topology import (
    declares,
    field_of,
    form_of,
    items_of,
    key_default,
    list_keys,
    list_type,
    merges,
)
from schemas.merge.go_json import go_json
from schemas.structural.node import Node


class Part(NamedTuple):
    """A field or an item, with its step in an ownership path and its `slot` in its parent."""

    step: str
    slot: str | int
    value: JsonValue
    node: Node


class OwnableValue(NamedTuple):
    """A value at any depth that a manager can own."""

    path: Path
    pointer: Pointer
    value: JsonValue
    node: Node


def item_step(item: JsonValue, node: Node) -> str:
    """What identifies an item of a list that merges. Empty if nothing does."""
    if list_type(node) == "set":
        return "" if item is None or isinstance(item, dict | list) else f"v:{go_json(item)}"
    if not isinstance(item, dict):
        return ""
    keys = {}
    for name in list_keys(node):
        if name in item:
            keys[name] = item[name]
        elif (default := key_default(items_of(node), name)) is not None:
            keys[name] = default
    return f"k:{go_json(keys)}" if keys else ""


def parts(value: JsonValue, node: Node) -> list[Part]:
    """The fields or items of a value, whether or not it merges."""
    if isinstance(value, dict):
        return [Part(f"f:{name}", name, each, field_of(node, name)) for name, each in value.items()]
    if not isinstance(value, list):
        return []
    is_merged, items = merges(node, "list"), items_of(node)
    return [
        Part((is_merged and item_step(item, node)) or f"i:{index}", index, item, items)
        for index, item in enumerate(value)
    ]


def ownable_parts(value: JsonValue, node: Node) -> list[Part]:
    """The fields or items of a value that merges. An atomic one is owned only whole."""
    return parts(value, node) if value and merges(node, form_of(node, value)) else []


def ownable_values(
    value: JsonValue, node: Node, path: Path = (), pointer: Pointer = ()
) -> Iterator[OwnableValue]:
    """Everything in a value that can have an owner, parents first."""
    for part in ownable_parts(value, node):
        found = OwnableValue((*path, part.step), (*pointer, part.slot), part.value, part.node)
        yield found
        yield from ownable_values(found.value, found.node, found.path, found.pointer)


def claimed(value: JsonValue, node: Node, at: Path = ()) -> set[Path]:
    """What a manager owns by applying a value. A declared field that only holds others is left."""
    paths: set[Path] = set()
    found = ownable_parts(value, node)
    counts = Counter(part.step for part in found)
    for step, slot, child, below in found:
        is_holder = child not in (None, {}) and merges(below, form_of(below, child))
        if not (is_holder and isinstance(slot, str) and declares(node, slot)):
            paths.add((*at, step))
        if is_holder and counts[step] == 1:
            paths |= claimed(child, below, (*at, step))
    return paths


def nodes_along(path: Path, node: Node) -> Iterator[Node]:
    """The node that holds each step of a path."""
    for step in path:
        yield node
        node = field_of(node, step[2:]) if step[0] == "f" else items_of(node)


class Locator:
    """Turns paths into pointers in one value, and back, as far as the value goes."""

    def __init__(self, value: JsonValue, node: Node) -> None:
        self._root = Part("", "", value, node)
        self._known: dict[tuple[int, int], dict[str | int, Part]] = {}

    def _follow(self, way: Path | Pointer, by_step: bool) -> Iterator[Part]:
        holder = self._root
        for each in way:
            key = id(holder), by_step
            if key not in self._known:
                found = reversed(parts(holder.value, holder.node))
                self._known[key] = {part.step if by_step else part.slot: part for part in found}
            if each not in self._known[key]:
                return
            holder = self._known[key][each]
            yield holder

    def pointer(self, path: Path) -> Pointer:
        return tuple(part.slot for part in self._follow(path, by_step=True))

    def path(self, pointer: Pointer) -> Path:
        return tuple(part.step for part in self._follow(pointer, by_step=False))
