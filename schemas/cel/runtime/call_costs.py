"""What a call costs when it runs, from its arguments and its result."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

from schemas.apiserver.release import Feature
from schemas.cel.library.registry import Overload, by_function
from schemas.cel.runtime.values import Opaque, Value, find, is_map
from schemas.cel.runtime.values import size_for_cost as size
from schemas.cel.syntax.nodes import Expr

CostFunction = Callable[[Sequence[Value], Value], int]

_TEXT = ("string", "bytes")
_NEW_LIST_CALL = 11


class Change(NamedTuple):
    """What a call cost before a feature came."""

    feature: Feature
    before: CostFunction | None


def changed_cost(call: Expr, overload: Overload | None) -> Change | None:
    """None where `cost_function` holds for every release."""
    name = call.name
    if name == "_==_" and call.args[0].type.name.startswith("net."):
        return Change(Feature.CEL_URL_AND_EQUALITY_COSTS, _shorter)
    if name in ("quantity", "isQuantity"):
        return Change(Feature.CEL_QUANTITY_COSTS, None)
    if name in ("startsWith", "endsWith") and overload:
        return Change(Feature.CEL_SEARCH_COSTS, _reading(1))
    if name == "matches" and overload and not overload.member:
        return Change(Feature.CEL_SEARCH_COSTS, None)
    return None


def cost_function(name: str, overload: Overload | None) -> CostFunction | None:
    """None where the cost is 1. Without one sure overload, the server prices most calls so."""
    takes = [each.name for each in overload.params] if overload else []
    if name in ("containsIP", "containsCIDR"):
        return _containment(name == "containsCIDR", takes[1:] == ["string"])
    if name == "ip" and takes == ["net.CIDR"]:
        return None
    if name in _BY_NAME or overload is None:
        return _BY_NAME.get(name)
    if name in ("_<_", "_<=_", "_>_", "_>=_", "_+_") and takes[0] in _TEXT:
        return _concatenation if name == "_+_" else _shorter
    if name in _TEXT and takes[0] in _TEXT and takes[0] != name:
        return _reading(1)
    if name == "@in" and takes[1] == "list":
        return lambda args, _: size(args[1])
    return _BY_OVERLOAD.get(name)


def _reading(times: int) -> CostFunction:
    return lambda args, _: ceil(size(args[0]) * times * 0.1)


def _shorter(args: Sequence[Value], result: Value) -> int:
    left, right = args
    return ceil(min(size(left), size(right)) * 0.1)


def _equality(args: Sequence[Value], result: Value) -> int:
    left = args[0]
    if isinstance(left, Opaque) and left.type_name.startswith(("net.", "kubernetes.")):
        return 1
    return _shorter(args, result)


def _concatenation(args: Sequence[Value], result: Value) -> int:
    return ceil((size(args[0]) + size(args[1])) * 0.1)


def _matching(text: Value, pattern_length: int) -> int:
    return ceil((1.0 + size(text)) * 0.1) * ceil(pattern_length * 0.25)


def _search(args: Sequence[Value], result: Value) -> int:
    return _matching(args[0], size(args[1]))


def _validation(args: Sequence[Value], result: Value) -> int:
    length = getattr(args[0], "pattern_length", None)
    return 1 if length is None else _matching(args[1], length)


def _containment(of_range: bool, parses: bool) -> CostFunction:
    def price(args: Sequence[Value], result: Value) -> int:
        own = size(args[0])
        cost = ceil(2 * own * 0.1) + (ceil(own * 0.1) + 1 if of_range else 0)
        return cost + (ceil(size(args[1]) * 0.1) if parses else 0)

    return price


def _traversal(value: Value) -> int:
    if isinstance(value, str | bytes):
        return int(len(value.encode(errors="replace") if type(value) is str else value) * 0.1)
    if isinstance(value, list):
        return sum(map(_traversal, value))
    if is_map(value):
        return sum(_traversal(key) + _traversal(find(value, key)) for key in value)
    return 1


def _pairs(times: int) -> CostFunction:
    return lambda args, _: 1 + size(args[0]) * size(args[1]) * times


def _sorting(args: Sequence[Value], result: Value) -> int:
    keys = args[-1]
    is_text = isinstance(keys, list) and keys and isinstance(keys[0], str | bytes)
    return int(size(keys) ** 2 * (2.1 if is_text else 2.0)) + _NEW_LIST_CALL


def _flattening(args: Sequence[Value], result: Value) -> int:
    depth = max(args[1], 0) if len(args) == 2 and type(args[1]) is int else 1
    return size(args[0]) * depth + _NEW_LIST_CALL


_BY_NAME = by_function(
    {
        "_==_": _equality,
        "_!=_": _shorter,
        "isSorted sum max min indexOf lastIndexOf includes": lambda args, _: _traversal(args[0]),
        "url lowerAscii upperAscii substring trim": _reading(1),
        "ip isIP cidr isCIDR quantity isQuantity semver isSemver": _reading(1),
        "replace split ip.isCanonical": _reading(2),
        "join": lambda _, result: ceil(size(result) * 2 * 0.1),
        "find findAll": _search,
        "validate": _validation,
    }
)
_BY_OVERLOAD = by_function(
    {
        "strings.quote format": _reading(1),
        "startsWith endsWith": lambda args, _: ceil(size(args[1]) * 0.1),
        "matches": _search,
        "contains": lambda args, _: ceil(size(args[0]) * 0.1) * ceil(size(args[1]) * 0.1),
        "sets.contains sets.intersects": _pairs(1),
        "sets.equivalent": _pairs(2),
        "slice reverse lists.range": lambda _, result: size(result) + _NEW_LIST_CALL,
        "sort @sortBy distinct": _sorting,
        "flatten": _flattening,
    }
)
