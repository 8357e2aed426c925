"""The most that one call can cost, apart from its arguments, and the size of its result."""

import math
from collections.abc import Callable
from typing import NamedTuple

from schemas.apiserver.release import Feature, Release
from schemas.cel.library.registry import Overload, by_function
from schemas.cel.limits import NEW_LIST_COST
from schemas.cel.static.sizes import ONE, PER_PATTERN_CHARACTER, TOP, UNKNOWN, Size, exactly, scaled
from schemas.cel.syntax.nodes import Expr

CallEstimate = tuple[int, Size | None]

_TEXT = ("string", "bytes")
_FLAT_EQUALITY = {
    **dict.fromkeys(("net.IP", "net.CIDR", "kubernetes.Quantity", "kubernetes.Semver"), 1),
    "kubernetes.NamedFormat": 7,
}


class Call(NamedTuple):
    node: Expr
    overload: Overload
    # Of each argument, the receiver first.
    known: list[Size | None]
    item_size: Callable[[], Size]
    release: Release

    def size(self, position: int) -> Size:
        return self.known[position] or UNKNOWN

    def most(self, position: int) -> int:
        return self.size(position).most

    def takes(self, position: int) -> str:
        return self.overload.params[position].name

    def constant(self, position: int, otherwise: int) -> int:
        """An argument that is written as a whole number, or 0 if that is negative."""
        written = self.node.args[position].value
        return max(written, 0) if type(written) is int else otherwise


def _comparison(call: Call) -> CallEstimate:
    if call.node.name in ("_==_", "_!=_") or call.takes(0) in _TEXT:
        return scaled(min(call.most(0), call.most(1))), None
    return 1, None


def _equality(call: Call) -> CallEstimate:
    left, right = (each.type.name for each in call.node.args)
    is_own_type = left == right and (left in _FLAT_EQUALITY or left == "kubernetes.URL")
    if not (is_own_type and call.release.has(Feature.CEL_URL_AND_EQUALITY_COSTS)):
        return _comparison(call)
    if left in _FLAT_EQUALITY:
        return _FLAT_EQUALITY[left], None
    return scaled((call.known[1] or ONE).most), None


def _addition(call: Call) -> CallEstimate:
    total = call.size(0).plus(call.size(1))
    if call.takes(0) in _TEXT:
        return scaled(total.most), total
    return 1, total if call.takes(0) == "list" else None


def _conversion(call: Call) -> CallEstimate:
    least, most = call.size(0)
    if (call.takes(0), call.node.name) == ("string", "bytes"):
        return scaled(most), Size(least, most * 4 & TOP)
    if (call.takes(0), call.node.name) == ("bytes", "string"):
        return scaled(most), Size(least // 4, most)
    return 1, None


def _quote(call: Call) -> CallEstimate:
    least, most = call.size(0)
    return scaled(most), Size(least + 2, (most * 2 + 2) & TOP)


def _search(call: Call) -> CallEstimate:
    if not (call.node.member or call.release.has(Feature.CEL_SEARCH_COSTS)):
        return 1, None
    cost = scaled(call.most(0) + 1) * scaled(call.most(1), PER_PATTERN_CHARACTER)
    return cost, None if call.node.name == "matches" else Size(0, call.most(0))


def _traversal(call: Call) -> CallEstimate:
    held = call.node.args[0].type.params
    if not held:
        return (call.most(0) if call.node.name == "includes" else scaled(call.most(0))), None
    each = 1 + (scaled(call.item_size().most) if held[0].name in _TEXT else 0)
    return call.most(0) * each, None


def _replace(call: Call) -> CallEstimate:
    text, old, new = call.size(0), call.size(1), call.size(2)

    def outcome(length: int, old_length: int, unchanged: bool) -> tuple[int, int]:
        """How many replacements there are, and how much of the text stays."""
        if old_length == 0:
            return min(length + 1, TOP), length
        if unchanged:
            return 0, length
        count = math.ceil(float(length) / float(old_length))
        # What Go's conversion gives on amd64 for a number past the top.
        return (count if count <= TOP else 2**63), 0

    fewest = outcome(text.least, old.most, old.most <= new.least)
    most = outcome(text.most, old.least, new.most <= old.least)
    count, kept = Size(fewest[0], most[0]), Size(fewest[1], most[1])
    return scaled(text.most, 0.2), count.times(new).plus(kept)


def _split(call: Call) -> CallEstimate:
    last = call.node.args[-1]
    limit = last.value if len(call.known) == 3 else None
    return scaled(call.most(0), 0.2), Size(0, limit & TOP if type(limit) is int else call.most(0))


def _join(call: Call) -> CallEstimate:
    count = call.size(0)
    size = count.times(call.item_size()) if call.node.args[0].type.params else Size(0, 0)
    if len(call.known) == 2:
        gaps = Size(max(count.least - 1, 0), max(count.most - 1, 0))
        size = size.plus(call.size(1).times(gaps))
    return scaled(size.most), size


def _containment(call: Call) -> CallEstimate:
    parsing = scaled(call.most(1)) if call.takes(1) == "string" else 0
    return parsing + (4 if call.node.name == "containsIP" else 7), None


def _pairs(factor: int) -> Callable[[Call], CallEstimate]:
    return lambda call: (scaled(call.most(0) * call.most(1), float(factor)) + 1, None)


def _reading(call: Call) -> CallEstimate:
    return (scaled(call.most(0)) if call.takes(0) == "string" else 1), None


def _quantity(call: Call) -> CallEstimate:
    return _reading(call) if call.release.has(Feature.CEL_QUANTITY_COSTS) else (1, None)


def _url(call: Call) -> CallEstimate:
    has_size = call.release.has(Feature.CEL_URL_AND_EQUALITY_COSTS)
    return scaled(call.most(0)), call.size(0) if has_size else None


def _new_list(size: Size, factor: float = 1.0) -> CallEstimate:
    return scaled(size.most, factor) + 1 + NEW_LIST_COST, size


def _slice(call: Call) -> CallEstimate:
    return _new_list(exactly((call.constant(2, call.most(0)) - call.constant(1, 0)) & TOP))


def _flattening(call: Call) -> CallEstimate:
    return _new_list(call.size(0), float(call.constant(1, TOP) if call.known[1:] else 1))


def _sorting(call: Call) -> CallEstimate:
    """The server also takes the number of comparisons for the size of the result."""
    is_text = call.overload.params[-1].params[0].name in _TEXT
    return _new_list(call.size(-1).times(call.size(-1)), 2.1 if is_text else 2.0)


_GROUPS: dict[str, Callable[[Call], CallEstimate]] = {
    "_==_": _equality,
    "_!=_ _<_ _<=_ _>_ _>=_": _comparison,
    "_+_": _addition,
    "_?_:_": lambda call: (0, call.size(1).either(call.size(2))),
    "@in": lambda call: (scaled(call.most(1), 1.0) if call.takes(1) == "list" else 1, None),
    "string bytes": _conversion,
    "strings.quote": _quote,
    "startsWith endsWith": lambda call: (scaled(call.most(1)), None),
    "contains": lambda call: (scaled(call.most(0)) * scaled(call.most(1)), None),
    "matches find findAll": _search,
    "isSorted sum max min indexOf lastIndexOf includes": _traversal,
    "url": _url,
    "lowerAscii upperAscii substring trim": lambda call: (scaled(call.most(0)), call.size(0)),
    "replace": _replace,
    "split": _split,
    "join": _join,
    "format ip isIP cidr isCIDR semver isSemver": _reading,
    "quantity isQuantity": _quantity,
    "ip.isCanonical": lambda call: (scaled(call.most(0), 0.2), None),
    "containsIP containsCIDR": _containment,
    "validate": lambda call: (scaled(scaled(call.most(1)), 32.0), None),
    "sets.contains sets.intersects": _pairs(1),
    "sets.equivalent": _pairs(2),
    "slice": _slice,
    "lists.range": lambda call: _new_list(exactly(call.constant(0, TOP))),
    "reverse": lambda call: _new_list(call.size(0)),
    "flatten": _flattening,
    "sort @sortBy distinct": _sorting,
}
_RULES = by_function(_GROUPS)


def estimate_call(call: Call) -> CallEstimate:
    return _RULES[call.node.name](call) if call.node.name in _RULES else (1, None)
