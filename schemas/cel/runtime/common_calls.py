"""Closures for the calls that most rules are made of, which do the usual case in place.

The result and the cost are those of `calls.applying`, which gets any other values.
"""

import operator
from collections.abc import Callable, Sequence
from math import ceil

from schemas.cel.limits import COST_PER_CALL
from schemas.cel.runtime.access import Frame, Run
from schemas.cel.runtime.calls import Apply, over_limit
from schemas.cel.runtime.values import MISSING, Value
from schemas.structural.values import INT64

_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "_<_": operator.lt,
    "_<=_": operator.le,
    "_>_": operator.gt,
    "_>=_": operator.ge,
    "_+_": operator.add,
}


def common_call(name: str, args: Sequence[Run], second: Value, apply: Apply) -> Run | None:
    """None for any other call. `second` is the second argument, if that is a constant."""
    if name == "!_":
        return _negation(args[0], apply)
    if name == "size":
        return _size(args[0], apply)
    if name in ("_==_", "_!=_"):
        return _equality(args[0], args[1], second, name == "_==_", apply)
    if name in _ON_INTEGERS:
        return _on_integers(_ON_INTEGERS[name], args[0], args[1], second, apply)
    return None


def _negation(arg: Run, apply: Apply) -> Run:
    def run(frame: Frame) -> Value:
        if type(value := arg(frame)) is not bool:
            return apply(frame, value)
        frame.cost += 1
        return not value

    return run


def _size(arg: Run, apply: Apply) -> Run:
    def run(frame: Frame) -> Value:
        value = arg(frame)
        if type(value) is str or isinstance(value, list):
            frame.cost += 1
            return len(value)
        return apply(frame, value)

    return run


def _equality(left: Run, right: Run, constant: Value, if_equal: bool, apply: Apply) -> Run:
    def run(frame: Frame) -> Value:
        first = left(frame)
        second = right(frame) if constant is MISSING else constant
        if type(first) is str and type(second) is str:
            frame.cost += ceil((len(first) if len(first) < len(second) else len(second)) * 0.1)
        elif type(first) is int and type(second) is int:
            frame.cost += 1
        else:
            return apply(frame, first, second)
        if frame.cost > COST_PER_CALL:
            raise over_limit()
        return (first == second) is if_equal

    return run


def _on_integers(
    function: Callable[[int, int], int], left: Run, right: Run, constant: Value, apply: Apply
) -> Run:
    def run(frame: Frame) -> Value:
        first = left(frame)
        second = right(frame) if constant is MISSING else constant
        if type(first) is int and type(second) is int:
            result = function(first, second)
            if type(result) is bool or -INT64 <= result < INT64:
                frame.cost += 1
                return result
        return apply(frame, first, second)

    return run
