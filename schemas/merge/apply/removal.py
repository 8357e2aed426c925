"""Takes away what a manager applied last time, no longer applies, and shares with nobody.

Upstream: sigs.k8s.io/structured-merge-diff/merge (prune in update.go)
"""

from __future__ import annotations

from schemas.json_types import JsonValue
from schemas.merge.apply.paths import Path, ancestors
from schemas.merge.apply.topology import declares, form_of
from schemas.merge.apply.walking import claimed, nodes_along, ownable_parts
from schemas.structural.node import Node


def without_abandoned(
    value: JsonValue, node: Node, before: set[Path], owned: set[Path]
) -> JsonValue:
    """`before` is what the manager owned, and `owned` what anyone owns now, the manager included.

    A declared parent counts as owned by whoever owns something in it. So it goes with the last
    owned field, and takes the fields that nobody owns, such as defaults, along.
    """
    if not before:
        return value

    def held_in(each: JsonValue) -> set[Path]:
        return _with_parents(claimed(each, node), node)

    present, before = held_in(value), _with_parents(before, node)
    untouched = held_in(_without(value, node, before))
    kept = _without(value, node, present - untouched - _with_parents(owned, node))
    return _without(value, node, (present - held_in(kept)) & before)


def _with_parents(paths: set[Path], node: Node) -> set[Path]:
    parents = {parent for path in paths for parent in ancestors(path)} - paths
    return paths | {path for path in parents if _is_declared(path, node)}


def _is_declared(path: Path, node: Node) -> bool:
    *_, holder = nodes_along(path, node)
    return path[-1][0] == "f" and declares(holder, path[-1][2:])


def _without(root: JsonValue, root_node: Node, gone: set[Path]) -> JsonValue:
    """A list or map that this leaves empty becomes null."""
    touched = {(), *(parent for path in gone for parent in ancestors(path))}

    def rest(value: JsonValue, node: Node, at: Path) -> JsonValue:
        if at not in touched or form_of(node, value) == "scalar":
            return value
        left = {
            part.slot: rest(part.value, part.node, (*at, part.step))
            for part in ownable_parts(value, node)
            if (*at, part.step) not in gone
        }
        if isinstance(value, dict):
            return {str(name): each for name, each in left.items()} or None
        return list(left.values()) or None

    return rest(root, root_node, ())
