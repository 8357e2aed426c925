"""Closures for calls of functions, and for the operators that choose what to evaluate."""

from collections.abc import Callable, Sequence

from schemas.apiserver.release import Feature, Release
from schemas.cel.errors import CostLimitExceeded, EvalError, no_overload
from schemas.cel.limits import COST_PER_CALL
from schemas.cel.runtime.access import Frame, Run
from schemas.cel.runtime.call_costs import CostFunction
from schemas.cel.runtime.values import MISSING, OPTIONAL_NONE, OptionalValue, Value, equal


def over_limit() -> CostLimitExceeded:
    return CostLimitExceeded("operation cancelled: actual cost limit exceeded")


def strict_call(
    function: Callable[..., Value],
    args: Sequence[Run],
    price: CostFunction | None,
    stops_early: bool,
    second: Value = MISSING,
) -> Run:
    """A call that fails if an argument does. Only some of the server's calls then skip the rest.

    `second` is the second argument, if that is a constant.
    """
    if len(args) == 1 and price is None:
        return _call_of_one(function, args[0])
    if len(args) == 2:
        return _call_of_two(function, args[0], args[1], second, price, stops_early)
    last = len(args) - 1

    def run(frame: Frame) -> Value:
        values: list[Value] = []
        result: Value = None
        for arg in args:
            values.append(value := arg(frame))
            if type(value) is EvalError and result is None:
                if stops_early and len(values) <= last:
                    return value
                result = value
        if result is None:
            try:
                result = function(*values)
            except EvalError as failure:
                result = failure.with_traceback(None)
        if price is None:
            frame.cost += 1
        else:
            frame.cost += price(values, result)
            if frame.cost > COST_PER_CALL:
                raise over_limit()
        return result

    return run


def _call_of_one(function: Callable[..., Value], arg: Run) -> Run:
    def run(frame: Frame) -> Value:
        value = arg(frame)
        if type(value) is not EvalError:
            try:
                value = function(value)
            except EvalError as failure:
                value = failure.with_traceback(None)
        frame.cost += 1
        return value

    return run


def _call_of_two(
    function: Callable[..., Value],
    left: Run,
    right: Run,
    constant: Value,
    price: CostFunction | None,
    stops_early: bool,
) -> Run:
    """`strict_call` without its loop, as most calls are operators."""

    def run(frame: Frame) -> Value:
        first = left(frame)
        if type(first) is EvalError and stops_early:
            return first
        second = right(frame) if constant is MISSING else constant
        if type(first) is EvalError or type(second) is EvalError:
            result = first if type(first) is EvalError else second
        else:
            try:
                result = function(first, second)
            except EvalError as failure:
                result = failure.with_traceback(None)
        if price is None:
            frame.cost += 1
        else:
            frame.cost += price((first, second), result)
            if frame.cost > COST_PER_CALL:
                raise over_limit()
        return result

    return run


def by_release(feature: Feature, before: Run, after: Run) -> Run:
    return lambda frame: after(frame) if frame.release.has(feature) else before(frame)


def with_release(run_for: Callable[[Release], Run]) -> Run:
    return lambda frame: run_for(frame.release)(frame)


def logical(left: Run, right: Run, decisive: bool) -> Run:
    """Either side can decide, even if the other fails."""
    other = not decisive

    def run(frame: Frame) -> Value:
        if (first := left(frame)) is decisive or (second := right(frame)) is decisive:
            return decisive
        undecided = second if first is other else first
        return undecided if undecided is other or type(undecided) is EvalError else no_overload()

    return run


def conditional(test: Run, chosen: Run, otherwise: Run) -> Run:
    def run(frame: Frame) -> Value:
        verdict = test(frame)
        if type(verdict) is bool:
            return chosen(frame) if verdict else otherwise(frame)
        return verdict if type(verdict) is EvalError else no_overload()

    return run


def fallback(first: Run, second: Run, unwraps: bool) -> Run:
    def run(frame: Frame) -> Value:
        value = first(frame)
        if value is OPTIONAL_NONE:
            return second(frame)
        return value.held if unwraps and type(value) is OptionalValue else value

    return run


def not_false(arg: Run) -> Run:
    def run(frame: Frame) -> Value:
        frame.cost += 1
        return arg(frame) is not False

    return run


def among_constants(arg: Run, constants: list[Value]) -> Run:
    """Free of cost, as the server makes a set of them."""
    words = {each for each in constants if type(each) is str}

    def run(frame: Frame) -> Value:
        value = arg(frame)
        if type(value) is EvalError:
            return value
        if type(value) is str:
            return value in words
        return any(equal(each, value) is True for each in constants)

    return run
