"""Lays an applied value over the live one. Nothing is taken away here, except by replacing it.

Upstream: sigs.k8s.io/structured-merge-diff/typed (merge.go)
"""

from __future__ import annotations

from collections import deque

from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.merge.apply.topology import field_of, form_of, merges
from schemas.merge.apply.walking import parts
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
