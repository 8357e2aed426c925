"""An expression's estimated cost over a whole object, and the bounds that would bring it down."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from schemas.apiserver.release import Release
from schemas.cel import limits
from schemas.cel.compiler import Expression
from schemas.cel.locations import Holder, Location
from schemas.cel.names import escape
from schemas.cel.static.decl_types import BYTES_PER_CHARACTER, as_resource, size_bound
from schemas.cel.static.estimate import Estimate, Steps, estimate
from schemas.cel.static.sizes import TOP
from schemas.documents import Pointer
from schemas.server_limits import API_REQUEST_BYTES
from schemas.structural.lazy import lazy
from schemas.structural.node import Node

_KEYWORDS = {"list": "maxItems", "map": "maxProperties"}
_KEYWORDS |= dict.fromkeys(("string", "bytes", "dyn"), "maxLength")
# Counts and lengths to try, from the most generous down.
_TRIALS = (
    *((1024, 4096), (256, 1024), (128, 512), (64, 256), (32, 256), (16, 256)),
    *((16, 64), (8, 64), (4, 32), (2, 16), (1, 8)),
)
_MOST_EXPRESSIONS = 100


class Bound(NamedTuple):
    """A place for maxItems, maxProperties or maxLength, and the value that is there now."""

    pointer: Pointer
    path: str
    keyword: str
    present: int | None


Bounds = Mapping[Bound, int]


def _bound(location: Location, keyword: str) -> Bound:
    return Bound(location.pointer, location.path, keyword, size_bound(location.node, keyword))


@dataclass(eq=False)
class RuleCost:
    """The estimated cost of one rule or messageExpression, over the whole object."""

    location: Location
    index: int
    field: str
    expression: Expression
    release: Release

    @lazy
    def estimate(self) -> Estimate:
        return self.expression.estimates.at(self.release)

    @lazy
    def cost(self) -> int:
        return self._in_all(self.estimate, [bound for _, _, bound in self._holders])

    def cost_with(self, bounds: Bounds) -> int:
        sizes = {
            steps: bounds[bound] * unit
            for steps, (bound, unit) in (self._read.items() if bounds else ())
            if bound in bounds
        }
        root, own = self.expression.root, self.expression.environment.sizes
        once = estimate(root, own, self.release, sizes) if sizes else self.estimate
        return self._in_all(once, [bounds.get(each, each.present) for each in self._around])

    def _in_all(self, once: Estimate, counts: list[int | None]) -> int:
        if None in counts:
            counts = [API_REQUEST_BYTES // (self.expression.environment.sizes.fewest_bytes + 1)]
        return min(once.cost * math.prod(each or 0 for each in counts), TOP)

    @property
    def bounds(self) -> list[Bound]:
        return [*self._around, *(bound for bound, _ in self._read.values())]

    @property
    def _holders(self) -> tuple[Holder, ...]:
        return self.location.holders if self.field == "rule" else ()

    @lazy
    def _around(self) -> list[Bound]:
        """The bounds of the lists and maps for each of whose items the rule runs."""
        return [_bound(location, keyword) for location, keyword, _ in self._holders]

    @lazy
    def _read(self) -> dict[Steps, tuple[Bound, int]]:
        """The bounds of the values that it reads, each with the size that one unit stands for."""
        found = {}
        for steps in self.estimate.measured:
            location = _below(self.location, steps)
            if location and location.decl_type and location.decl_type.kind in _KEYWORDS:
                unit = BYTES_PER_CHARACTER if location.decl_type.kind in ("string", "dyn") else 1
                found[steps] = _bound(location, _KEYWORDS[location.decl_type.kind]), unit
        return found


def _below(location: Location, steps: Steps) -> Location | None:
    """None where a bound would not count, as on metadata that the server replaces."""
    if not steps:
        return location
    is_resource = location.parent is None or location.node.embedded
    is_replaced = is_resource and as_resource(location.node) is not location.node
    if is_replaced and steps[0] in ("apiVersion", "kind", "metadata"):
        return None
    for child in location.children():
        if child.step[0] == "properties":
            if escape(str(child.step[1])) == steps[0]:
                return _below(child, steps[1:])
        elif not child.in_junctor and steps[0] in ("@items", "@values"):
            return _below(child, steps[1:])
    return None


def _trials(bounds: Sequence[Bound]) -> Iterator[dict[Bound, int]]:
    """Adding bounds is tried before lowering those that somebody chose."""
    for lowers in (False, True):
        for count, length in _TRIALS[: None if lowers else 6]:
            wanted = {each: length if each.keyword == "maxLength" else count for each in bounds}
            yield {
                each: value
                for each, value in wanted.items()
                if each.present is None or (lowers and value < each.present)
            }


def _affordable_bounds(charges: Sequence[RuleCost], budget: int) -> Bounds | None:
    """Bounds with which the charges fit the budget and none is over the limit for one rule."""
    ranked = sorted(charges, key=lambda each: -each.cost)
    costly = [each for each in ranked[:_MOST_EXPRESSIONS] if each.cost > budget // 10_000]
    rest = sum(each.cost for each in ranked[len(costly) :])
    known: dict[tuple[RuleCost, tuple[int | None, ...]], int] = {}

    def cost(charge: RuleCost, bounds: Bounds) -> int:
        key = charge, tuple(map(bounds.get, charge.bounds))
        return known[key] if key in known else known.setdefault(key, charge.cost_with(bounds))

    def fits(bounds: Bounds) -> bool:
        costs = [cost(each, bounds) for each in costly]
        return rest + sum(costs) <= budget and max(costs, default=0) <= limits.ESTIMATE_PER_RULE

    candidates = list(dict.fromkeys(bound for each in costly for bound in each.bounds))
    chosen = next(filter(fits, _trials(candidates)), None)
    if chosen is None:
        return None
    for bound in sorted(chosen, key=lambda each: each.present is None):
        without = {each: value for each, value in chosen.items() if each != bound}
        chosen = without if fits(without) else chosen
    rest_fits = sum(cost(each, chosen) for each in ranked) <= budget
    return chosen if rest_fits else None


def _factor(cost: int, budget: int) -> str:
    """How many times the budget the cost is, as the server prints it."""
    times = float(cost) / budget
    return "more than 100x" if times > 100 else f"{times:.{6 if times < 1.5 else 1}f}x"


def _uncounted(charges: Sequence[RuleCost]) -> str:
    """A sentence on the bounds that the schema has only inside a junctor, or nothing."""
    bounds = dict.fromkeys(bound for each in charges[:_MOST_EXPRESSIONS] for bound in each.bounds)
    lineage = charges[0].location.lineage
    found = [
        f"{bound.keyword} on {_in_words(bound.path)} is inside {junctor}"
        for bound in bounds
        if (junctor := _junctor_with(lineage[0].node, bound))
    ]
    if not found:
        return ""
    return f" The estimate ignores a bound where it stands now: {'; '.join(found)}. Move it out."


def _junctor_with(root: Node, bound: Bound) -> str | None:
    """The junctor, at or above the bound's location, in which a lower bound is written for it."""
    pending: list[tuple[Node, Pointer, str | None]] = [(root, bound.pointer, None)]
    for node, rest, junctor in pending:
        written = None if rest else size_bound(node, bound.keyword)
        if junctor and written is not None and (bound.present is None or written < bound.present):
            return junctor
        for name in ("allOf", "anyOf", "oneOf"):
            pending += ((each, rest, junctor or name) for each in node.junctors.get(name, ()))
        for child in Location(node).children() if rest else ():
            if child.step == rest[: len(child.step)]:
                pending.append((child.node, rest[len(child.step) :], junctor))
    return None


def _in_words(path: str) -> str:
    return "the root" if path == "." else path


def overrun(charges: Sequence[RuleCost], budget: int) -> str:
    """By how much the charges pass the budget, and what to do about it."""
    cost = min(sum(each.cost for each in charges), TOP)
    amount = f"{cost:,}" if cost < 10**18 else "unbounded"
    verdict = f"{amount}, over the budget of {budget:,} by a factor of {_factor(cost, budget)}."
    verdict += _uncounted(charges)
    try:
        bounds = _affordable_bounds(charges, budget)
    except RecursionError:
        return verdict
    if bounds is None:
        return (
            f"{verdict} No likely bounds make it fit: simplify the expression. The server "
            "has no size for the result of string(), of an optional or of most functions, nor for "
            "metadata.name unless the schema also declares apiVersion, kind and generateName."
        )
    changes = [
        f"{each.keyword}: {value} on {_in_words(each.path)} "
        f"(now {'unset' if each.present is None else each.present})"
        for each, value in bounds.items()
    ]
    return f"{verdict} It fits with {', '.join(changes)}."
