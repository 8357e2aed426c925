"""Turns a checked expression into closures, working out constants as the server does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from schemas.apiserver.release import MODELLED_RELEASE, Feature, Release
from schemas.cel.errors import Aborted, CompileError, EvalError
from schemas.cel.library import regexes
from schemas.cel.library.collections import append_in_place
from schemas.cel.library.registry import Body, implementation
from schemas.cel.library.variants import VARIANTS
from schemas.cel.limits import COST_PER_CALL, NEW_LIST_COST, NEW_MAP_COST
from schemas.cel.runtime import calls, values
from schemas.cel.runtime.access import Chain, Frame, Run, Slot, Step, key_problem
from schemas.cel.runtime.call_costs import CostFunction, changed_cost, cost_function
from schemas.cel.runtime.common_calls import common_call
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import MISSING, OPTIONAL_NONE, OptionalValue, Value
from schemas.cel.static.checker import TYPE_NAMES
from schemas.cel.syntax.nodes import RESULT, Expr

_CONVERSIONS = "bool bytes double duration dyn int string timestamp type uint"


class _Constant(NamedTuple):
    value: Value


Plan = _Constant | Chain | Run
Scope = dict[str, Run]


class Program:
    """A checked expression that is ready to run."""

    def __init__(self, root: Expr, variables: Sequence[str]) -> None:
        planner = _Planner(len(variables))
        scope: Scope = {name: Slot(place) for place, name in enumerate(variables)}
        self._run = _runner(planner.plan(root, scope))
        self._spare = [MISSING] * (planner.slots - len(variables))

    def run(self, release: Release, *variables: Value) -> tuple[Value | Aborted, int]:
        """The result, which may be an EvalError or an Aborted, and what it cost."""
        frame = Frame([*variables, *self._spare], release)
        try:
            value = self._run(frame)
            if frame.cost > COST_PER_CALL:
                raise calls.over_limit()
        except Aborted as aborted:
            return aborted, frame.cost
        return value, frame.cost


def _runner(plan: Plan, charged: bool = True) -> Run:
    if isinstance(plan, _Constant):
        value = plan.value
        return lambda frame: value
    return plan.runner(charged) if isinstance(plan, Chain) else plan


def _chain(plan: Plan) -> Chain:
    return plan if isinstance(plan, Chain) else Chain(_runner(plan))


def _branch(plan: Plan) -> Run:
    """The server reads each branch as a chain, which makes a difference only for an optional."""
    is_plain = isinstance(plan, _Constant) and type(plan.value) is not OptionalValue
    return _runner(plan if is_plain else _chain(plan), charged=False)


def _folded(node: Expr, run: Run, parts: Sequence[Plan]) -> Plan:
    if not all(isinstance(each, _Constant) for each in parts):
        return run
    # No conversion, list or map differs between releases.
    value = run(Frame([], MODELLED_RELEASE))
    if type(value) is EvalError and node.kind == "call":
        raise CompileError(str(value), node.offset)
    return _Constant(value)


def _entries(run: Run, count: int, frame: Frame) -> Iterable[tuple[Value, ...]] | EvalError:
    """What the variables of a fold take in turn."""
    if isinstance(source := run(frame), list):
        return enumerate(source) if count == 2 else zip(source)
    if values.is_map(source):
        return [(key, values.find(source, key)) if count == 2 else (key,) for key in source]
    if type(source) is EvalError:
        return source
    go_type = f"types.{values.type_name(source).rpartition('.')[2].removesuffix('_type').title()}"
    if count == 2:
        return EvalError(f"unsupported comprehension range type: {go_type}")
    return EvalError(f"got '{go_type}', expected iterable type")


class _Planner:
    def __init__(self, slots: int) -> None:
        self.slots = slots

    def plan(self, node: Expr, scope: Scope) -> Plan:
        if node.kind == "literal":
            return _Constant(node.value)
        plan: Plan = getattr(self, f"_{node.kind}")(node, scope)
        return plan

    def _reserve(self, count: int) -> int:
        self.slots += count
        return self.slots - count

    def _name(self, node: Expr, scope: Scope) -> Plan:
        if node.type.name != "type":
            return Chain(scope[node.name])
        if node.name not in TYPE_NAMES or node.name in ("duration", "timestamp"):
            hint = "The types of times are google.protobuf.Duration and google.protobuf.Timestamp."
            message = f"reference to undefined type: {node.name}"
            raise CompileError(message, node.offset, hint if node.name in TYPE_NAMES else "")
        return _Constant(values.TypeValue(node.name))

    def _select(self, node: Expr, scope: Scope) -> Plan:
        step = Step(node.name, is_test=node.kind == "has")
        return _chain(self.plan(node.args[0], scope)).then(step)

    _has = _select

    def _list(self, node: Expr, scope: Scope) -> Plan:
        parts = [self.plan(each, scope) for each in node.args]
        runs, marked, is_list = [*map(_runner, parts)], node.optional, node.kind == "list"

        def run(frame: Frame) -> Value:
            frame.cost += NEW_LIST_COST if is_list else NEW_MAP_COST
            items: list[Value] = []
            for position, each in enumerate(runs):
                value = each(frame)
                if type(value) is EvalError:
                    return value
                if position in marked:
                    if type(value) is not OptionalValue:
                        return EvalError(f"cannot initialize optional entry from {plain(value)}")
                    value = MISSING if value is OPTIONAL_NONE else value.held
                items.append(value)
            return [each for each in items if each is not MISSING] if is_list else _paired(items)

        return _folded(node, run, parts)

    _map = _list

    def _call(self, node: Expr, scope: Scope) -> Plan:
        name, parts = node.name, [self.plan(each, scope) for each in node.args]
        if name in ("_[_]", "_[?_]", "_?._"):
            return _chain(parts[0]).then(_index(node, parts[1]))
        if name == "_?_:_":
            branches = map(_branch, parts[1:])
            return Chain(calls.conditional(_runner(parts[0]), *branches), fee=0)
        args = [*map(_runner, parts)]
        if name in ("_&&_", "_||_"):
            return calls.logical(args[0], args[1], decisive=name == "_||_")
        if name in ("or", "orValue"):
            return calls.fallback(args[0], args[1], unwraps=name == "orValue")
        return _function_call(node, parts, args)

    def _fold(self, node: Expr, scope: Scope) -> Plan:
        count = len(node.variables)
        result = self._reserve(1 + count)
        outer: Scope = scope | {node.name: Slot(result)}
        inner: Scope = outer | {
            name: Slot(at) for at, name in enumerate(node.variables, result + 1)
        }
        entries = partial(_entries, _runner(self.plan(node.args[0], scope)), count)
        variables, grows = slice(result + 1, result + 1 + count), node.args[1].kind != "literal"
        if node.args[2].kind != "literal":
            # Only `all` and `exists` have a condition. Their step is `result && test`, or `||`.
            joint = node.args[3]
            test = _runner(self.plan(joint.args[1], inner))
            return calls.quantifier(entries, variables, test, decisive=joint.name == "_||_")
        first, step, outcome = (
            _runner(self.plan(node.args[at], names))
            for at, names in ((1, scope), (3, inner), (4, outer))
        )

        def run(frame: Frame) -> Value:
            if isinstance(each := entries(frame), EvalError):
                return each
            frame.slots[result] = copy(first(frame)) if grows else first(frame)
            for frame.slots[variables] in each:
                frame.slots[result] = step(frame)
                if frame.cost > COST_PER_CALL:
                    raise calls.over_limit()
            return outcome(frame)

        return run

    def _bind(self, node: Expr, scope: Scope) -> Plan:
        place, value = self._reserve(1), _runner(self.plan(node.args[0], scope))

        def on_first_use(frame: Frame) -> Value:
            if frame.slots[place] is MISSING:
                frame.slots[place] = value(frame)
            return frame.slots[place]

        body = _runner(self.plan(node.args[1], scope | {node.name: on_first_use}))

        def run(frame: Frame) -> Value:
            is_lazy = frame.release.has(Feature.CEL_LAZY_BINDING)
            frame.slots[place] = MISSING if is_lazy else value(frame)
            return body(frame)

        return run


def _paired(items: list[Value]) -> dict[Value, Value]:
    if any(isinstance(key, bytes) for key in items[::2]):
        raise Aborted("internal error: runtime error: hash of unhashable type types.Bytes")
    # Go tells lists and maps apart by address, so no look-up ever finds one.
    keys = (values.Unique() if isinstance(key, list | dict) else key for key in items[::2])
    entries = dict(zip(keys, items[1::2], strict=True))
    return {key: value for key, value in entries.items() if value is not MISSING}


def _index(node: Expr, key: Plan) -> Step:
    is_optional = node.name != "_[_]"
    if not isinstance(key, _Constant):
        return Step(None, _runner(key, charged=False), is_optional)
    if problem := key_problem(key.value):
        raise CompileError(problem, node.offset)
    return Step(key.value, None, is_optional)


def _function_call(node: Expr, parts: list[Plan], args: list[Run]) -> Plan:
    name, sure = node.name, node.overloads[0] if len(node.overloads) == 1 else None
    function, stops_early = implementation(name, sure, len(args))
    second = parts[1].value if len(parts) > 1 and isinstance(parts[1], _Constant) else MISSING
    if name == "_+_" and node.args[0].name == RESULT and node.args[1].kind == "list":
        function = append_in_place
    elif name == "@in" and sure and type(second) is list:
        if not second:
            return _Constant(False)
        if all(type(each) in (str, bool, *values.NUMBERS) for each in second):
            return calls.among_constants(args[0], second)
    elif name in regexes.SEARCHES and type(second) is str:
        try:
            function, stops_early = regexes.with_constant_pattern(name, second), True
        except EvalError as failure:
            raise CompileError(str(failure), node.args[1].offset) from None
    price = cost_function(name, sure)

    def call(body: Body, price: CostFunction | None) -> Run:
        apply = calls.applying(body, price)
        return common_call(name, args, second, apply) or calls.strict_call(apply, args, stops_early)

    if variant := VARIANTS.get(name):
        return calls.with_release(lambda at: call(partial(variant, at, function), price))
    run = call(function, price)
    if changed := changed_cost(node, sure):
        return calls.by_release(changed.feature, call(function, changed.before), run)
    return _folded(node, run, parts) if name in _CONVERSIONS.split() else run
