"""The identity of a list's items, and the order that they come out in."""

from collections import deque
from collections.abc import Hashable, Iterable, Sequence

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping
from schemas.merge.strategic.codes import KEY_MISSING, UNMERGEABLE
from schemas.merge.strategic.directives import is_deletion
from schemas.merge.strategic.values import refusal
from schemas.problems import shown
from schemas.structural.values import described, identity

# Some steps take time by the square of this. No real list that merges comes near it.
MAX_MERGED_ITEMS = 10_000


def holds_objects(at: Pointer, *lists: Sequence[JsonValue]) -> bool:
    """Whether the items are objects and not scalars. They must all have one type."""
    if sum(map(len, lists)) > MAX_MERGED_ITEMS:
        message = f"Two lists that merge may have at most {MAX_MERGED_ITEMS:,} items between them."
        raise refusal(LIMIT_EXCEEDED, at, message)
    types = {described(item) for items in lists for item in items}
    if not types:
        raise refusal(UNMERGEABLE, at, "Neither side has an item to put in order.")
    if len(types) > 1 or types & {"null", "an array"}:
        found = " and ".join(sorted(types))
        message = f"Items must all be objects, or scalars of one type, but there is {found}."
        raise refusal(UNMERGEABLE, at, message)
    return types == {"an object"}


def key_of(item: JsonValue, key: str, at: Pointer) -> Hashable:
    """What an item is matched by: its merge key's value, or with no key, the item itself."""
    if key and not (isinstance(item, dict) and key in item):
        raise refusal(KEY_MISSING, at, f"The item {shown(item)} lacks the merge key `{key}`.")
    value = mapping(item)[key] if key else item
    if isinstance(value, dict | list):
        problem = f"`{key}` is {described(value)}" if key else "the list has no merge key"
        raise refusal(UNMERGEABLE, at, f"Items cannot be matched, since {problem}.")
    return identity(value)


def positions(items: Iterable[JsonValue], key: str, at: Pointer) -> dict[Hashable, int]:
    """Where each key first stands."""
    found: dict[Hashable, int] = {}
    for index, item in enumerate(items):
        found.setdefault(key_of(item, key, at), index)
    return found


def in_order(
    items: Sequence[JsonValue], ranks: dict[Hashable, int], key: str, at: Pointer
) -> list[JsonValue]:
    """Sorted by rank, with deletions last.

    Go's comparison puts an item with no rank before any other, and any other before it. What comes
    of that is what its insertion sort leaves.
    """
    ranked = [(ranks.get(key_of(item, key, at)), item) for item in items]
    placed: list[tuple[int | None, JsonValue]] = []
    kept = [each for each in ranked if not is_deletion(each[1])]
    if all(rank is not None for rank, _ in kept):
        placed = sorted(kept, key=lambda each: each[0] or 0)
    else:
        for rank, item in kept:
            place = 0 if rank is None else len(placed)
            while place and ((before := placed[place - 1][0]) is None or before > (rank or 0)):
                place -= 1
            placed.insert(place, (rank, item))
    return [item for _, item in placed] + [item for item in items if is_deletion(item)]


def arranged(
    items: Sequence[JsonValue],
    wanted: Sequence[JsonValue],
    before: Sequence[JsonValue],
    key: str,
    at: Pointer,
) -> list[JsonValue]:
    """The items that `wanted` names, in its order, with the rest woven in as they stood `before`.

    One of the rest goes ahead of a named item only if it was ahead of it. So a new item at the head
    of a patch goes to the head of the list.
    """
    new_ranks, old_ranks = positions(wanted, key, at), positions(before, key, at)
    named = [item for item in items if key_of(item, key, at) in new_ranks]
    others = [item for item in items if key_of(item, key, at) not in new_ranks]
    waiting = deque(in_order(others, old_ranks, key, at))
    woven = []
    for item in in_order(named, new_ranks, key, at):
        rank = old_ranks.get(key_of(item, key, at), 0)
        while waiting and old_ranks.get(key_of(waiting[0], key, at), rank) < rank:
            woven.append(waiting.popleft())
        woven.append(item)
    return [*woven, *waiting]


def without_repeats(values: Sequence[JsonValue]) -> tuple[list[JsonValue], list[JsonValue]]:
    """The distinct scalars as Go leaves them, and what is left in the array that held them.

    It fills the place of each repeat with the last value.
    """
    slots, size = [(identity(value), value) for value in values], len(values)
    if len({key for key, _ in slots}) < size:
        for first in range(size):
            later = first + 1
            while later < size:
                if slots[later][0] == slots[first][0]:
                    size -= 1
                    slots[later] = slots[size]
                else:
                    later += 1
    left = [value for _, value in slots]
    return left[:size], left
