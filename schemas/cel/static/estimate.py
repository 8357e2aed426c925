"""The server's estimate of the most that an expression can cost."""

from collections.abc import Mapping
from functools import partial, reduce
from typing import NamedTuple

from schemas.apiserver.release import Feature, Release
from schemas.cel.limits import NEW_LIST_COST, NEW_MAP_COST
from schemas.cel.static.call_estimates import Call, estimate_call
from schemas.cel.static.decl_types import UNBOUNDED_BYTES
from schemas.cel.static.sizes import NO_TRAIL, ONE, TOP, UNKNOWN, Contents, Size, Trail, exactly
from schemas.cel.syntax.nodes import Expr
from schemas.cel.types import OPTIONAL, DeclType, Type

Steps = tuple[str, ...]

_FIXED_SIZE = ("bool", "int", "uint", "double", "duration", "timestamp")
# Most calls are of these, which need no sizes.
_LOGICAL_COSTS = {"_&&_": 0, "_||_": 0, "!_": 1, "@not_strictly_false": 1}


class Estimate(NamedTuple):
    cost: int
    # The places below `self` whose size was asked for.
    measured: tuple[Steps, ...]


def estimate(
    root: Expr, decl_type: DeclType, release: Release, supposed: Mapping[Steps, int] | None = None
) -> Estimate:
    """`supposed` gives sizes to use in place of the schema's."""
    estimator = _Estimator(decl_type, release, supposed or {})
    return Estimate(estimator.cost(root), tuple(estimator.measured))


class _Variable(NamedTuple):
    trail: Trail
    size: Size | None
    contents: Contents | None = None
    # Where sizes are not tracked, the last step of the trail, which is taken anew at each use.
    step: str = ""


class _Estimator:
    def __init__(
        self, decl_type: DeclType, release: Release, supposed: Mapping[Steps, int]
    ) -> None:
        self.measured: dict[Steps, None] = {}
        self._decl_type, self._release, self._supposed = decl_type, release, supposed
        self._scope: dict[str, _Variable] = {}
        self._trails: dict[Expr, Trail] = {}
        self._sizes: dict[Expr, Size] = {}
        # What an untracked macro's size would be, in the releases that give it one.
        self._macro_sizes: dict[Expr, Size] = {}
        self._built: dict[Expr, Contents] = {}

    def cost(self, node: Expr) -> int:
        if node.kind == "literal":
            return 0
        return min(int(getattr(self, f"_{node.kind}")(node)), TOP)

    @property
    def _tracks_sizes(self) -> bool:
        """Asked only where it makes a difference, so that other estimates serve every release."""
        return self._release.has(Feature.CEL_TRACKED_SIZES)

    def _has_fixed_size(self, type_: Type) -> bool:
        if type_.name == OPTIONAL:
            return self._has_fixed_size(type_.params[0]) and self._tracks_sizes
        return type_.name in _FIXED_SIZE

    def _variable(self, node: Expr) -> _Variable | None:
        return self._scope.get(node.name) if node.kind == "name" else None

    def _trail(self, node: Expr) -> Trail:
        return self._trails.get(node, NO_TRAIL)

    def _in_schema(self, trail: Steps) -> Size | None:
        """The server takes the first step for `self`, whatever it is."""
        decl_type: DeclType | None = self._decl_type if trail else None
        steps = trail[1:]
        for position, step in enumerate(steps, 1):
            if decl_type is None:
                break
            if step == "@keys" and decl_type.kind == "map":
                return Size(0, 0) if position == len(steps) else None
            is_element = step in ("@items", "@values")
            decl_type = decl_type.element if is_element else decl_type.fields.get(step)
        if decl_type is None:
            return None
        if decl_type.kind == "dyn" and not self._release.has(Feature.CEL_INT_OR_STRING_LENGTH):
            return Size(0, UNBOUNDED_BYTES)
        if decl_type.name_limit is not None and self._release.has(Feature.CEL_NAME_LENGTH):
            return Size(0, decl_type.name_limit)
        self.measured[steps] = None
        return Size(0, self._supposed.get(steps, decl_type.largest))

    def _size(self, node: Expr) -> Size | None:
        if node in self._sizes:
            return self._sizes[node]
        if node in self._macro_sizes and self._release.has(Feature.CEL_MACRO_SIZES):
            return self._macro_sizes[node]
        if node.kind == "literal":
            return exactly(len(node.value)) if isinstance(node.value, str | bytes) else ONE
        if node.kind in ("list", "map"):
            return exactly(len(node.args) // (1 if node.kind == "list" else 2))
        if size := self._in_schema(self._trail(node).steps):
            if not self._scope or self._tracks_sizes:
                self._sizes[node] = size
            return size
        if self._has_fixed_size(node.type):
            return ONE
        variable = self._variable(node)
        return variable.size if variable else None

    def _contents(self, node: Expr) -> Contents | None:
        variable = self._variable(node)
        contents = variable.contents if variable else self._built.get(node)
        return contents if contents and self._tracks_sizes else None

    def _note(self, node: Expr, size: Size | None, contents: Contents | None = None) -> None:
        if size:
            self._sizes[node] = size
        if contents:
            self._built[node] = contents

    def _name(self, node: Expr) -> int:
        variable = self._variable(node)
        trail = variable.trail if variable else NO_TRAIL.then(node.name)
        self._trails[node] = trail.then(variable.step) if variable and variable.step else trail
        return 1

    def _has(self, node: Expr) -> int:
        return self.cost(node.args[0])

    def _select(self, node: Expr) -> int:
        owner = node.args[0]
        cost = self.cost(owner)
        self._trails[node] = self._trail(owner).then(node.name)
        return cost + (owner.type.decl_type is not None or owner.type.name == "map")

    def _measure(self, parts: list[Expr]) -> tuple[list[int], list[Size | None]]:
        costs, sizes = [], []
        for each in parts:
            costs.append(self.cost(each))
            sizes.append(self._size(each))
        return costs, sizes

    def _list(self, node: Expr) -> int:
        costs, sizes = self._measure(list(node.args))
        self._note(node, None, Contents("list", ONE, _widest(sizes)))
        return sum(costs) + NEW_LIST_COST

    def _map(self, node: Expr) -> int:
        cost, sizes = NEW_MAP_COST, []
        for entry in zip(node.args[::2], node.args[1::2], strict=True):
            cost += sum(map(self.cost, entry))
            sizes += [self._size(each) for each in entry]
        self._note(node, None, Contents("map", _widest(sizes[::2]), _widest(sizes[1::2])))
        return cost

    def _call(self, node: Expr) -> int:
        args = list(node.args)
        if node.name in _LOGICAL_COSTS:
            return _LOGICAL_COSTS[node.name] + sum(map(self.cost, args))
        if node.name == "dyn" and self._tracks_sizes:
            cost = self.cost(args[0]) + 1
            self._note(node, self._size(args[0]), self._contents(args[0]))
            return cost
        # The receiver comes last, which matters as trails overwrite each other.
        costs, sizes = self._measure(args[1:] + args[:1] if node.member else args)
        if node.member:
            sizes.insert(0, sizes.pop())
        if self._scope and not self._tracks_sizes:
            sizes = [self._size(each) for each in args]
        own, result = 0, None
        for overload in node.overloads:
            call = Call(node, overload, sizes, partial(self._item_size, node), self._release)
            cost, size = estimate_call(call)
            own = max(own, cost)
            if size:
                result = result.either(size) if result else size
            if node.name == "_[_]" and call.takes(0) != OPTIONAL:
                contents = self._contents(args[0])
                result = contents.values if contents else None
                step = "@items" if call.takes(0) == "list" else "@values"
                self._trails[node] = self._trail(args[0]).then(step)
            if node.name == "_?_:_" or (node.name == "_+_" and size):
                first, second = map(self._contents, args[-2:])
                self._note(node, None, first and second and first.either(second))
            if not self._scope or self._tracks_sizes:
                result = result or self._size(node)
        self._note(node, result)
        return own + (costs[0] + max(costs[1:]) if node.name == "_?_:_" else sum(costs))

    def _item_size(self, node: Expr) -> Size:
        steps = self._trail(node.args[0]).steps
        return (self._in_schema((*steps, "@items")) if steps else None) or UNKNOWN

    def _holding(self, value: Expr) -> _Variable:
        if not self._tracks_sizes:
            return _Variable(NO_TRAIL, None)
        return _Variable(self._trail(value), self._size(value), self._contents(value))

    def _loop_variables(self, source: Expr, count: int) -> list[_Variable]:
        if not self._tracks_sizes:
            step = {"list": "@items", "map": "@keys"}.get(source.type.name, "")
            return [_Variable(self._trail(source) if step else NO_TRAIL, None, step=step)] * count
        contents = self._contents(source)
        keys, values = contents[1:] if contents else (None, None)
        if (contents.kind if contents else source.type.name) == "list":
            wanted = [("@indices", keys), ("@items", values)][-count:]
        else:
            wanted = [("@keys", keys), ("@values", values)][:count]
        return [_Variable(self._trail(source).then(step), size) for step, size in wanted]

    def _fold(self, node: Expr) -> int:
        source, first, condition, step, outcome = node.args
        cost = self.cost(source) + self.cost(first)
        around = self._scope
        with_result = around | {node.name: self._holding(first)}
        variables = self._loop_variables(source, len(node.variables))
        self._scope = with_result | dict(zip(node.variables, variables, strict=True))
        each_turn = self.cost(condition) + self.cost(step)
        self._scope = with_result
        cost += self.cost(outcome)
        self._scope = around
        turns = self._size(source) or UNKNOWN
        if not self._tracks_sizes:
            self._macro_sizes[node] = turns
        elif first.kind == "literal":
            self._note(node, ONE)
        else:
            self._note(node, turns, self._contents(step))
        return cost + turns.most * each_turn

    def _bind(self, node: Expr) -> int:
        value, body = node.args
        cost = NEW_LIST_COST + self.cost(value)
        around = self._scope
        if not self._tracks_sizes:
            # The variable passes for `self`, and the whole for a macro over an empty list.
            self._scope = around | {node.name: _Variable(NO_TRAIL, None, step=node.name)}
            cost += self.cost(body)
            self._scope = around
            self._macro_sizes[node] = Size(0, 0)
            return cost
        self._scope = around | {node.name: self._holding(value)}
        cost += self.cost(body)
        self._scope = around
        self._note(node, self._size(body), self._contents(body))
        return cost


def _widest(sizes: list[Size | None]) -> Size:
    return reduce(Size.either, [each or UNKNOWN for each in sizes] or [Size(0, 0)])
