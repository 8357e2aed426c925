"""Chains of fields and indexes, as in `self.ports[0].?name`, which run and cost as one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from schemas.apiserver.release import Feature, Release
from schemas.cel.errors import EvalError
from schemas.cel.runtime import values
from schemas.cel.runtime.objects import TypedList, TypedMap, bare
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import MISSING, OPTIONAL_NONE, OptionalValue, Value

_NOT_PLAIN = ("net.IP", "net.CIDR", "kubernetes.URL", "kubernetes.Quantity", "kubernetes.Semver")


class Frame:
    """One run of a program: the values of its variables, the release, and its cost so far."""

    __slots__ = ("cost", "release", "slots")

    def __init__(self, slots: list[Value], release: Release) -> None:
        self.slots, self.release, self.cost = slots, release, 0


Run = Callable[[Frame], Value]


class Step(NamedTuple):
    key: Value
    # Gives the key, where it is not a constant.
    computed: Run | None = None
    is_optional: bool = False
    # Asks only whether the key is there.
    is_test: bool = False


class Slot:
    """Reads a variable. A chain that starts at one does so itself, which spares a call."""

    def __init__(self, place: int) -> None:
        self.place = place

    def __call__(self, frame: Frame) -> Value:
        return frame.slots[self.place]


class Chain(NamedTuple):
    start: Run
    # Charged unless the chain is itself an index, or a branch of a condition.
    fee: int = 1
    steps: tuple[Step, ...] = ()

    def then(self, step: Step) -> Chain:
        return Chain(self.start, self.fee - step.is_test, (*self.steps, step))

    def runner(self, charged: bool = True) -> Run:
        start, steps, fee = self.start, self.steps, self.fee if charged else 0
        if not steps and not self.fee:
            return start
        place = start.place if isinstance(start, Slot) else None

        def run(frame: Frame) -> Value:
            frame.cost += fee
            value = start(frame) if place is None else frame.slots[place]
            return _follow(value, steps, frame) if steps or type(value) is OptionalValue else value

        is_special = any(each.computed or each.is_optional for each in steps)
        if not steps or is_special or any(each.is_test for each in steps[:-1]):
            return run
        keys, is_test = list(enumerate(each.key for each in steps)), steps[-1].is_test
        last = len(keys) - 1

        def run_through_fields(frame: Frame) -> Value:
            """As `run`, and quicker for as long as each step is to something that is there."""
            frame.cost += fee
            value = start(frame) if place is None else frame.slots[place]
            for index, key in keys:
                if type(value) is TypedMap:
                    found = value.find(key)
                elif type(value) is TypedList and type(key) is int and 0 <= key < len(value):
                    found = value[key]
                else:
                    return _follow(value, steps[index:], frame)
                if is_test and index == last and type(found) is not EvalError:
                    frame.cost += 1
                    return found is not MISSING
                if found is MISSING:
                    return _follow(value, steps[index:], frame)
                frame.cost += 1
                value = found
            return value

        if place is None or steps[1:]:
            return run_through_fields
        return _one_field(place, steps[0], fee + 1, run_through_fields)


def _one_field(place: int, step: Step, cost: int, otherwise: Run) -> Run:
    """The commonest chain: a field of a variable, or whether it has that field."""
    key, is_test = step.key, step.is_test

    def run(frame: Frame) -> Value:
        if type(owner := frame.slots[place]) is TypedMap:
            found = owner.find(key)
            if type(found) is not EvalError and (is_test or found is not MISSING):
                frame.cost += cost
                return found is not MISSING if is_test else found
        return otherwise(frame)

    return run


def key_problem(key: Value) -> str | None:
    if type(key) in (str, bool, *values.NUMBERS):
        return None
    return f"invalid qualifier type: {values.type_name(key)}"


def _unwrapped(held: Value) -> Value:
    """An optional's content as plain Go data, as older servers make it when a chain starts at it.

    So an optional `oldSelf` has lost its schema, and with it escaped names, formats and list types.
    """
    if type(held) is OptionalValue:
        return None if held is OPTIONAL_NONE else _unwrapped(held.held)
    if type(held) is values.TypeValue:
        return held.name
    if values.type_name(held) in _NOT_PLAIN:
        return EvalError(f"unsupported conversion to ref.Val: {values.type_name(held)}")
    return bare(held)


def _follow(value: Value, steps: tuple[Step, ...], frame: Frame) -> Value:
    lenient = type(value) is OptionalValue
    if isinstance(value, OptionalValue):
        if value is OPTIONAL_NONE:
            return False if steps and steps[-1].is_test else OPTIONAL_NONE
        is_typed = frame.release.has(Feature.CEL_TYPED_OPTIONALS)
        value = value.held if is_typed else _unwrapped(value.held)
        if not steps:
            return OptionalValue(value)
    for key, computed, is_optional, is_test in steps:
        if type(value) is EvalError:
            return value
        lenient = lenient or is_optional
        found = _look_up(value, computed(frame) if computed else key, computed is not None)
        if isinstance(found, _Absent) and lenient:
            return False if steps[-1].is_test else OPTIONAL_NONE
        if not (lenient and type(found) is EvalError):
            frame.cost += 1
        if is_test and type(found) is not EvalError:
            value, lenient = type(found) is not _Absent, False
        elif isinstance(found, _Absent):
            value = EvalError(f"{found.what}: {plain(found.key)}")
        else:
            value = found
    return OptionalValue(value) if lenient and type(value) is not EvalError else value


@dataclass(frozen=True, slots=True)
class _Absent:
    what: str
    key: Value


def _look_up(owner: Value, key: Value, is_computed: bool) -> Value | _Absent:
    if is_computed and (problem := key_problem(key)):
        return key if type(key) is EvalError else EvalError(problem)
    if type(owner) is TypedMap:
        found = owner.find(key)
    elif isinstance(owner, list):
        if not values.is_number(key):
            return EvalError(f"unsupported index type '{values.type_name(key)}' in list")
        if not (abs(key) < 2**63 and key == int(key)) and type(key) is not int:
            return EvalError(f"unsupported index value {plain(key)} in list")
        if type(key) is not int and type(owner) is not list and 0 <= key < len(owner):
            return EvalError(f"unsupported index: {plain(key)}")
        return owner[int(key)] if 0 <= key < len(owner) else _Absent("index out of bounds", key)
    else:
        found = values.find(owner, key) if values.is_map(owner) else MISSING
    return _Absent("no such key", key) if found is MISSING else found
