"""Finds a part of a rendered object in its base, and in each patch that may have written it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, sequence, value_at
from schemas.rendering.located import Located, leaves

# By which lists' items are told apart. Of those that two items have, the first decides.
MERGE_KEYS = ("containerPort", "port", "mountPath", "devicePath", "ip", "name", "topologyKey")


class Hit(NamedTuple):
    """How far one layer has the pointer."""

    depth: int
    part: Located
    # Whether it takes the place of what earlier layers had, and is not merged with that.
    replaces: bool = False
    # Whether `part` is something inside what the pointer leads to.
    is_inside: bool = False


def followed(part: Located, rendered: JsonValue, pointer: Pointer, is_whole: bool) -> Hit:
    """Follows a rendered object's pointer in a base, or else in a patch, which is not whole."""
    for depth, step in enumerate(pointer):
        found: str | int | None = step if step in mapping(part.value) else None
        if isinstance(step, int):
            found = _same_item(sequence(part.value), sequence(rendered), step, is_whole)
        if found is None:
            return Hit(depth, part)
        part, rendered = part.at(found), value_at(rendered, (step,))
    return Hit(len(pointer), part)


def _same_item(
    items: list[JsonValue], rendered: list[JsonValue], index: int, is_whole: bool
) -> int | None:
    """A patch can move an item, and kustomize renames what refers to other objects."""
    if index >= len(rendered):
        return None
    wanted = rendered[index]
    if items[index : index + 1] == [wanted]:
        return index
    if wanted in items:
        return items.index(wanted)
    scalars = set(map(repr, leaves(wanted)))
    shared = {
        (len(scalars.intersection(map(repr, leaves(item)))), -abs(at - index)): at
        for at, item in enumerate(items)
        if _has_same_key(item, wanted)
    }
    if shared:
        return shared[max(shared)]
    is_taken = index < len(items) and any(_has_same_key(items[index], x) for x in rendered)
    return index if is_whole and len(items) == len(rendered) and not is_taken else None


def _has_same_key(one: JsonValue, other: JsonValue) -> bool:
    one, other = mapping(one), mapping(other)
    return next(
        (one[key] == other[key] for key in MERGE_KEYS if key in one and key in other), False
    )


def patch_hits(patch: Located, rendered: JsonValue, pointer: Pointer) -> Iterator[Hit]:
    """For a strategic merge patch, or a list of operations."""
    if not isinstance(patch.value, list):
        yield followed(patch, rendered, pointer, is_whole=False)
    for operation in patch.items():
        steps = _steps(operation)
        if operation.at("op").value == "test" or not _leads_along(steps, pointer):
            continue
        part = operation.at("value" if "value" in mapping(operation.value) else "path")
        if len(steps) > len(pointer):
            yield Hit(len(pointer), Located({steps[-1]: part.value}, part.place_of), False, True)
        elif operation.at("op").value != "remove":
            there = value_at(rendered, pointer[: len(steps)])
            is_exact = steps == list(map(str, pointer[: len(steps)]))
            # An index may be "-", or have moved since. Then only the value tells.
            if is_exact or part.value == there or _has_same_key(part.value, there):
                hit = followed(part, there, pointer[len(steps) :], is_whole=True)
                yield Hit(len(steps) + hit.depth, hit.part, replaces=True)


def removal(patch: Located, rendered: JsonValue, pointer: Pointer, key: str) -> Located | None:
    """Where a patch takes a key out of the mapping at a pointer."""
    for operation in patch.items():
        steps = _steps(operation)
        is_there = len(steps) == len(pointer) + 1 and _leads_along(steps, (*pointer, key))
        if is_there and operation.at("op").value == "remove":
            return operation.at("path")
    hit = followed(patch, rendered, (*pointer, key), is_whole=False)
    is_deleted = hit.part.value is None or hit.part.at("$patch").value == "delete"
    return hit.part if hit.depth > len(pointer) and is_deleted else None


def _steps(operation: Located) -> list[str]:
    steps = operation.at("path").text.split("/")[1:]
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def _leads_along(steps: list[str], pointer: Pointer) -> bool:
    pairs = zip(steps, pointer, strict=False)
    return all(isinstance(wanted, int) or step == wanted for step, wanted in pairs)
