"""Lays an applied value over the live one, and takes away what its manager no longer applies.

Upstream: sigs.k8s.io/structured-merge-diff (typed/merge.go, merge/update.go)
"""

from collections import deque

from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.merge.apply.paths import Path, ancestors
from schemas.merge.apply.topology import declares, field_of, form_of, merges
from schemas.merge.apply.walking import claimed, nodes_along, ownable_parts, parts
from schemas.structural.node import Node


def merged(live: JsonValue, applied: JsonValue, node: Node) -> JsonValue:
    """Shares parts with its arguments. A null adds nothing to a list or map that merges."""
    form = form_of(node, applied)
    if not merges(node, form):
        return applied
    if form == "list":
        return _merged_items(items, applied, node) if (items := sequence(live)) else applied
    if not (old := mapping(live)):
        return applied
    fields = mapping(applied).items()
    return old | {name: merged(old.get(name), each, field_of(node, name)) for name, each in fields}


def _merged_items(live: list[JsonValue], applied: JsonValue, node: Node) -> list[JsonValue]:
    """Applied items keep their order, and so do the others.

    The live list is read from the top. An item that is not applied stays where it is met. Applied
    items wait until the first of them that is also live is met, or else until the end.
    """
    old, new = parts(live, node), parts(applied, node)
    twins: JsonObject = {}
    for part in old:
        # Items that share their keys are all replaced by the one that is applied.
        twins[part.step] = None if part.step in twins else part.value
    waiting = deque(merged(twins.get(part.step), part.value, part.node) for part in new)
    positions = {part.step: position for position, part in enumerate(new)}
    shared = deque(part.step for part in new if part.step in twins)
    items = []
    for part in old:
        if part.step not in positions:
            items.append(part.value)
        elif shared and part.step == shared[0]:
            while len(new) - len(waiting) <= positions[part.step]:
                items.append(waiting.popleft())
            shared.popleft()
        elif waiting and not shared:
            items.append(waiting.popleft())
    return [*items, *waiting]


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
