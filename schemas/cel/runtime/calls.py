"""Closures for calls of functions, and for the operators that choose what to evaluate."""

from collections.abc import Callable, Iterable, Sequence

from schemas.apiserver.release import Feature, Release
from schemas.cel.errors import CostLimitExceeded, EvalError, no_overload
from schemas.cel.limits import COST_PER_CALL
from schemas.cel.runtime.access import Frame, Run
from schemas.cel.runtime.call_costs import CostFunction
from schemas.cel.runtime.values import OPTIONAL_NONE, OptionalValue, Value, equal

# Takes the frame, and then the value of each argument.
Apply = Callable[..., Value]
# Gives what the variables of a fold take in turn.
Entries = Callable[[Frame], Iterable[tuple[Value, ...]] | EvalError]


def over_limit() -> CostLimitExceeded:
    return CostLimitExceeded("operation cancelled: actual cost limit exceeded")


def applying(function: Callable[..., Value], price: CostFunction | None) -> Apply:
    """Calls a function on values, unless one is an error, and charges for it."""

    def apply(frame: Frame, *values: Value) -> Value:
        for result in values:
            if type(result) is EvalError:
                break
        else:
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

    return apply


def strict_call(apply: Apply, args: Sequence[Run], stops_early: bool) -> Run:
    """A call that fails if an argument does. Only some of the server's calls then skip the rest."""
    if len(args) == 1:
        (only,) = args
        return lambda frame: apply(frame, only(frame))
    if len(args) == 2 and not stops_early:
        left, right = args
        return lambda frame: apply(frame, left(frame), right(frame))

    def run(frame: Frame) -> Value:
        values: list[Value] = []
        for arg in args:
            if stops_early and values and type(values[-1]) is EvalError:
                return values[-1]
            values.append(arg(frame))
        return apply(frame, *values)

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


def quantifier(entries: Entries, variables: slice, test: Run, decisive: bool) -> Run:
    """`all` or `exists`, at the cost of the fold that it stands for.

    That reads its result, at a cost of 1, before each entry, in each step, and at the end.
    """
    other = not decisive
    # The fold's condition: `@not_strictly_false(result)`, and for `exists` with `!result`.
    to_go_on = 3 if decisive else 2

    def run(frame: Frame) -> Value:
        if isinstance(each := entries(frame), EvalError):
            return each
        result: Value = other
        for frame.slots[variables] in each:
            frame.cost += to_go_on
            if result is decisive:
                break
            frame.cost += 1
            verdict = test(frame)
            if verdict is decisive or result is other:
                result = verdict if type(verdict) in (bool, EvalError) else no_overload()
            if frame.cost > COST_PER_CALL:
                raise over_limit()
        frame.cost += 1
        return result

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
