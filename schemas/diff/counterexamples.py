"""Candidate values that the old schema accepts and the new one may refuse, simplest first."""

import math
from collections.abc import Iterator
from itertools import islice

from schemas.apiserver.scale import MOST_REPLICAS
from schemas.diff import codes
from schemas.diff.changes import Change
from schemas.diff.proofs.patterns import lost_string
from schemas.exports.pattern_examples import pattern_examples
from schemas.exports.sample_values import SampleBuilder
from schemas.exports.scalars import candidates
from schemas.json_types import JsonObject, JsonValue
from schemas.structural.node import Node

# Stands for leaving the field out, and is told by its identity.
ABSENT: JsonValue = {"absent": None}
# An example past a larger limit would not be small.
LONGEST_STRING, LONGEST_LIST = 5_000, 130

_UNKNOWN: tuple[JsonObject, ...] = ({"unknown": "example"}, {"unknown": {"nested": "example"}})
_OF_EACH_TYPE: list[JsonValue] = ["example", 1, 1.5, True, {}, ["example"], [], _UNKNOWN[0]]
_ODD_STRINGS = ("Not so plain!", "", "EXAMPLE", "-", "0", "a_b", "é")
_RESOURCE: JsonObject = {
    "apiVersion": "v1",
    "kind": "ConfigMap",
    "metadata": {"labels": {"app": "example"}},
}
_FREE_FORM = (codes.PRESERVE_REMOVED, codes.PRUNING_ENABLED, codes.UNKNOWN_REFUSED)


def counterexamples(
    change: Change, current: JsonValue, old: Node | None, new: Node | None, builder: SampleBuilder
) -> Iterator[JsonValue]:
    """Yields candidates for a change, starting from `current`, a value that the old node accepts.

    A node is None where its side declares nothing. A dry run decides which candidate shows it.
    """
    code = change.code
    if code in (codes.REQUIRED_ADDED, codes.NULLABLE_REMOVED):
        yield ABSENT if code is codes.REQUIRED_ADDED else None
        return
    if code is codes.SCALE_RESTRICTS:
        yield from (-1, MOST_REPLICAS + 1, None)
    if current is not None:
        yield current
    if code in _FREE_FORM or code is codes.EMBEDDED_REMOVED:
        held = current if isinstance(current, dict) else {}
        yield from [held | _RESOURCE] if code is codes.EMBEDDED_REMOVED else ()
        yield from [held | {"key": builder.supply(old, "key")}] if old and old.values else ()
        yield from (held | unknown for unknown in _UNKNOWN)
    elif old and new and isinstance(current, list):
        yield from _lists(current, old, new, builder)
    elif old and new and isinstance(current, dict):
        yield from _objects(current, old, new, builder)
    elif old and new:
        yield from (each for each in old.enum if each not in new.enum)
        yield from numbers_at_bounds(old, new)
        yield from strings_at_limits(old, new)
        yield from islice(candidates(old, ""), 15)
    if change.place.steps and (not old or not old.types or code is codes.TYPE_CHANGED):
        yield from _OF_EACH_TYPE


def _past_limits(old: Node, new: Node, kind: type, longest: int) -> list[int]:
    least, most = new.sizes.get(kind, (None, None))
    sizes = [] if most is None else [most + 1, old.sizes.get(kind, (None,))[0] or 0]
    sizes += [least - 1, old.sizes.get(kind, (None,))[0] or 0] if least else []
    return [int(size) for size in sizes if 0 <= size <= longest]


def numbers_at_bounds(old: Node, new: Node) -> Iterator[float]:
    step = abs(old.multiple_of or 1)
    for bound in (new.maximum, new.minimum, old.maximum, old.minimum):
        if bound is not None and math.isfinite(bound / step):
            yield from ((math.floor(bound / step) + offset) * step for offset in (0, 1, -1))
            yield from (bound, bound + 0.5, bound - 0.5) if "number" in old.types else ()


def strings_at_limits(old: Node, new: Node) -> Iterator[str]:
    if old.types and "string" not in old.types:
        return
    matching = list(pattern_examples(old.pattern)) if old.pattern else []
    for size in _past_limits(old, new, str, LONGEST_STRING):
        for text in filter(None, ("example", *matching[:1], *matching[-2:])):
            yield text[:size].ljust(size, text[-1])
            yield text[-size:].rjust(size, text[0])
    yield from _ODD_STRINGS
    if new.pattern and isinstance(lost := lost_string(old.pattern or "", new.pattern), str):
        yield lost
    if new.pattern and old.pattern:
        refusing = Node({"type": "string", "pattern": old.pattern, "not": {"pattern": new.pattern}})
        yield from islice(candidates(refusing, "", matching), 3)


def _lists(
    current: list[JsonValue], old: Node, new: Node, builder: SampleBuilder
) -> Iterator[list[JsonValue]]:
    first = current[0] if current else builder.supply(old, 0)
    yield [*current, first] if current else [first, first]
    if isinstance(first, dict) and old.items:
        # Two items that the old keys tell apart, and the new ones do not.
        for name in [each for each in old.list_keys or first if each not in new.list_keys]:
            field = old.items.field(name)
            if len(two := list(islice(candidates(field, name), 2)) if field else []) == 2:
                keys = {key: builder.supply(old.items, key) for key in new.list_keys}
                yield [keys | first | {name: value} for value in two]
        declared = filter(old.items.field, new.list_keys)
        yield [{key: builder.supply(old.items, key) for key in declared} | first] * 2
    for size in _past_limits(old, new, list, LONGEST_LIST):
        yield [builder.supply(old, index) for index in range(size)]


def _objects(
    current: JsonObject, old: Node, new: Node, builder: SampleBuilder
) -> Iterator[JsonValue]:
    for size in _past_limits(old, new, dict, LONGEST_LIST):
        spare = [*current, *old.properties, *(f"key{number}" for number in range(size))]
        names = list(dict.fromkeys(spare))[:size]
        yield {name: current.get(name, builder.supply(old, name)) for name in names}
