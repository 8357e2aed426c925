"""Lists and sets: Kubernetes' own functions, then those of cel-go's extensions."""

from functools import cmp_to_key, partial, reduce
from itertools import pairwise

from schemas.cel.errors import EvalError, no_overload
from schemas.cel.library.operators import add
from schemas.cel.library.registry import declare, function, method
from schemas.cel.limits import COST_PER_CALL
from schemas.cel.runtime import values
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import MISSING, Duration, Map, Uint, Unique, Value

_ORDERED = ("int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes")
_TWO_LISTS = "list(T), list(T) -> bool"


def _for_ordered(signature: str) -> str:
    return ";".join(signature.replace("*", name) for name in _ORDERED)


def _ordered(item: Value) -> Value:
    if not values.is_ordered(item):
        raise item if isinstance(item, EvalError) else no_overload()
    return item


def _order(left: Value, right: Value) -> int:
    """Values that cannot be compared count as equal."""
    left, right = _ordered(left), _ordered(right)
    try:
        return values.compare(left, right)
    except EvalError:
        return 0


@method("isSorted", _for_ordered("list(*) -> bool"))
def _is_sorted(items: list[Value]) -> bool:
    return all(_order(*pair) <= 0 for pair in pairwise(items))


def _extreme(name: str, worse: int, items: list[Value]) -> Value:
    if not items:
        raise EvalError(f"{name} called on empty list")
    return reduce(lambda best, each: each if _order(best, each) == worse else best, items)


def _total(zero: Value, items: list[Value]) -> Value:
    return reduce(add, items, zero)


declare("min", _for_ordered("list(*) -> *"), partial(_extreme, "min", 1), member=True)
declare("max", _for_ordered("list(*) -> *"), partial(_extreme, "max", -1), member=True)
for _name, _zero in (("int", 0), ("uint", Uint()), ("double", 0.0), ("duration", Duration())):
    declare("sum", f"list({_name}) -> {_name}", partial(_total, _zero), member=True)


@method("indexOf", "list(A), A -> int")
def _index_of(items: list[Value], wanted: Value, step: int = 1) -> int:
    places = range(len(items))[::step]
    return next((place for place in places if values.same(items[place], wanted) is True), -1)


declare("lastIndexOf", "list(A), A -> int", partial(_index_of, step=-1), member=True)


@method("includes", "dyn, dyn -> bool")
def _is_or_has(target: Value, wanted: Value) -> bool:
    return _index_of(target if isinstance(target, list) else [target], wanted) >= 0


def _affordable(first: list[Value], second: list[Value]) -> bool:
    """A call is charged once it has run. If the charge will end the rule, the work is spared."""
    return len(first) * len(second) <= COST_PER_CALL


@function("sets.contains", _TWO_LISTS)
def _includes(items: list[Value], wanted: list[Value]) -> bool:
    return _affordable(items, wanted) and all(values.contains(items, each) for each in wanted)


@function("sets.equivalent", _TWO_LISTS)
def _equivalent(first: list[Value], second: list[Value]) -> bool:
    return _includes(first, second) and _includes(second, first)


@function("sets.intersects", _TWO_LISTS)
def _intersects(first: list[Value], second: list[Value]) -> bool:
    return _affordable(first, second) and any(_index_of(second, each) >= 0 for each in first)


def append_in_place(result: list[Value], items: list[Value]) -> list[Value]:
    """One step of `map` or `filter`, whose result nothing else can see yet."""
    result.extend(items)
    return result


@function("cel.@mapInsert", "map(K, V), K, V -> map(K, V)")
def _insert(result: dict[Value, Value], key: Value, value: Value) -> dict[Value, Value]:
    if values.find(result, key) is not MISSING:
        raise EvalError(f"insert failed: key {plain(key)} already exists")
    result[Unique() if isinstance(key, list | dict) else key] = value
    return result


@function("cel.@mapInsert", "map(K, V), map(K, V) -> map(K, V)")
def _insert_all(result: dict[Value, Value], entries: Map) -> dict[Value, Value]:
    for key in entries:
        _insert(result, key, values.find(entries, key))
    return result


@method("slice", "list(T), int, int -> list(T)")
def _slice(items: list[Value], start: int, end: int) -> list[Value]:
    if start < 0 or end < 0:
        problem = "negative indexes not supported"
    elif start > end:
        problem = "start index must be less than or equal to end index"
    elif end > len(items):
        problem = f"list is length {len(items)}"
    else:
        return items[start:end]
    raise EvalError(f"cannot slice({start}, {end}), {problem}")


@method("flatten", "list(list(T)) -> list(T); list(dyn), int -> list(dyn)", guarded=False)
def _flatten(items: Value, depth: Value = 1) -> list[Value]:
    if not isinstance(items, list) or type(depth) is not int:
        raise no_overload("flatten")
    if depth < 0:
        raise EvalError("level must be non-negative")
    flat: list[Value] = []
    for each in items:
        flat += _flatten(each, depth - 1) if depth and isinstance(each, list) else [each]
        values.require_room(len(flat))
    return flat


@method("@sortBy", _for_ordered("list(T), list(*) -> list(T)"), guarded=False)
@method("sort", _for_ordered("list(*) -> list(*)"), guarded=False)
def _sort(items: Value, keys: Value = None) -> list[Value]:
    keys = items if keys is None else keys
    if not isinstance(items, list) or not isinstance(keys, list):
        raise no_overload("sort")
    if keys and not values.is_ordered(keys[0]):
        raise EvalError("list elements must be comparable")
    if len(set(map(type, keys))) > 1:
        raise EvalError("list elements must have the same type")
    rank = cmp_to_key(_order)
    return [items[place] for place in sorted(range(len(items)), key=lambda at: rank(keys[at]))]


@function("lists.range", "int -> list(int)")
def _range(count: int) -> list[int]:
    values.require_room(count)
    return list(range(count))


declare("reverse", "list(T) -> list(T)", lambda items: items[::-1], member=True)


@method("distinct", "list(T) -> list(T)")
def _distinct(items: list[Value]) -> list[Value]:
    kept: list[Value] = []
    for each in items if _affordable(items, items) else ():
        if not values.contains(kept, each):
            kept.append(each)
    return kept
