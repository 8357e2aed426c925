"""Lists and sets: Kubernetes' own functions, then those of cel-go's extensions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key, partial, reduce
from itertools import pairwise
from typing import Any

from schemas.cel.errors import Failure, no_overload
from schemas.cel.library.operators import add
from schemas.cel.library.registry import declare, function, method
from schemas.cel.limits import COST_PER_CALL
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import (
    MISSING,
    Duration,
    Uint,
    compare,
    contains,
    find,
    is_ordered,
    require_room,
    same,
)

_ORDERED = ("int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes")
_TWO_LISTS = "list(T), list(T) -> bool"


def _for_ordered(signature: str) -> str:
    return ";".join(signature.replace("*", name) for name in _ORDERED)


def _ordered(item: Any) -> Any:
    if not is_ordered(item):
        raise item if type(item) is Failure else no_overload()
    return item


def _order(left: Any, right: Any) -> int:
    """Values that cannot be compared count as equal."""
    left, right = _ordered(left), _ordered(right)
    try:
        return compare(left, right)
    except Failure:
        return 0


@method("isSorted", _for_ordered("list(*) -> bool"))
def _is_sorted(items: list[Any]) -> bool:
    return all(_order(*pair) <= 0 for pair in pairwise(items))


def _extreme(name: str, worse: int, items: list[Any]) -> Any:
    if not items:
        raise Failure(f"{name} called on empty list")
    return reduce(lambda best, each: each if _order(best, each) == worse else best, items)


def _total(zero: Any, items: list[Any]) -> Any:
    return reduce(add, items, zero)


declare("min", _for_ordered("list(*) -> *"), partial(_extreme, "min", 1), member=True)
declare("max", _for_ordered("list(*) -> *"), partial(_extreme, "max", -1), member=True)
for _name, _zero in (("int", 0), ("uint", Uint()), ("double", 0.0), ("duration", Duration())):
    declare("sum", f"list({_name}) -> {_name}", partial(_total, _zero), member=True)


def _first_match(items: list[Any], wanted: Any, places: Iterable[int]) -> int:
    return next((place for place in places if same(items[place], wanted) is True), -1)


@method("indexOf", "list(A), A -> int")
def _index_of(items: list[Any], wanted: Any) -> int:
    return _first_match(items, wanted, range(len(items)))


@method("lastIndexOf", "list(A), A -> int")
def _last_index_of(items: list[Any], wanted: Any) -> int:
    return _first_match(items, wanted, reversed(range(len(items))))


def _affordable(first: list[Any], second: list[Any]) -> bool:
    """A call is charged once it has run. If the charge will end the rule, the work is spared."""
    return len(first) * len(second) <= COST_PER_CALL


@function("sets.contains", _TWO_LISTS)
def _includes(items: list[Any], wanted: list[Any]) -> bool:
    return _affordable(items, wanted) and all(contains(items, each) for each in wanted)


@function("sets.equivalent", _TWO_LISTS)
def _equivalent(first: list[Any], second: list[Any]) -> bool:
    return _includes(first, second) and _includes(second, first)


@function("sets.intersects", _TWO_LISTS)
def _intersects(first: list[Any], second: list[Any]) -> bool:
    return _affordable(first, second) and any(_index_of(second, each) >= 0 for each in first)


def append_in_place(result: list[Any], items: list[Any]) -> list[Any]:
    """One step of `map` or `filter`, whose result nothing else can see yet."""
    result.extend(items)
    return result


@function("cel.@mapInsert", "map(K, V), K, V -> map(K, V)")
def _insert(result: dict[Any, Any], key: Any, value: Any) -> dict[Any, Any]:
    if find(result, key) is not MISSING:
        raise Failure(f"insert failed: key {plain(key)} already exists")
    result[object() if isinstance(key, list | dict) else key] = value
    return result


@function("cel.@mapInsert", "map(K, V), map(K, V) -> map(K, V)")
def _insert_all(result: dict[Any, Any], entries: Any) -> dict[Any, Any]:
    for key in entries:
        _insert(result, key, find(entries, key))
    return result


@method("slice", "list(T), int, int -> list(T)", stored_only=True)
def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if start < 0 or end < 0:
        problem = "negative indexes not supported"
    elif start > end:
        problem = "start index must be less than or equal to end index"
    elif end > len(items):
        problem = f"list is length {len(items)}"
    else:
        return items[start:end]
    raise Failure(f"cannot slice({start}, {end}), {problem}")


@method(
    "flatten",
    "list(list(T)) -> list(T); list(dyn), int -> list(dyn)",
    guarded=False,
    stored_only=True,
)
def _flatten(items: Any, depth: Any = 1) -> list[Any]:
    if not isinstance(items, list) or type(depth) is not int:
        raise no_overload("flatten")
    if depth < 0:
        raise Failure("level must be non-negative")
    flat = []
    for each in items:
        flat += _flatten(each, depth - 1) if depth and isinstance(each, list) else [each]
        require_room(len(flat))
    return flat


@method("@sortBy", _for_ordered("list(T), list(*) -> list(T)"), guarded=False, stored_only=True)
@method("sort", _for_ordered("list(*) -> list(*)"), guarded=False, stored_only=True)
def _sort(items: Any, keys: Any = None) -> list[Any]:
    if not isinstance(items, list):
        raise no_overload("sort")
    keys = items if keys is None else keys
    if keys and not is_ordered(keys[0]):
        raise Failure("list elements must be comparable")
    if len(set(map(type, keys))) > 1:
        raise Failure("list elements must have the same type")
    rank = cmp_to_key(_order)
    return [items[place] for place in sorted(range(len(items)), key=lambda at: rank(keys[at]))]


@function("lists.range", "int -> list(int)", stored_only=True)
def _range(count: int) -> list[int]:
    require_room(count)
    return list(range(count))


@method("reverse", "list(T) -> list(T)", stored_only=True)
def _reverse(items: list[Any]) -> list[Any]:
    return items[::-1]


@method("distinct", "list(T) -> list(T)", stored_only=True)
def _distinct(items: list[Any]) -> list[Any]:
    kept: list[Any] = []
    for each in items if _affordable(items, items) else ():
        if not contains(kept, each):
            kept.append(each)
    return kept
