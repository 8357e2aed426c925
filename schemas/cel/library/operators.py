"""Logic, arithmetic, comparison, indexing and size."""

import math
import operator
from collections.abc import Callable
from typing import TypeVar

from schemas.cel.errors import EvalError, no_overload
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime import values
from schemas.cel.runtime.clock import FIRST_SECOND, LAST_SECOND, SECOND
from schemas.cel.runtime.values import MISSING, NUMBERS, Duration, ListValue, Timestamp, Uint, Value

_Number = TypeVar("_Number", bound=float)
_SPANS = (Duration, Timestamp)


def _closed(*names: str) -> str:
    return ";".join(f"{name}, {name} -> {name}" for name in names)


def in_range(kind: type[_Number], number: float) -> _Number:
    """The number as a value of that type. Raises EvalError if it overflows."""
    if kind is Uint:
        if not 0 <= number < 2**64:
            raise EvalError("unsigned integer overflow")
    elif kind is not float and not -(2**63) <= number < 2**63:
        raise EvalError("integer overflow")
    return kind(number)


def _operands(name: str, left: Value, right: Value, kinds: tuple[type, ...]) -> tuple[float, float]:
    """Two numbers of the same one of `kinds`."""
    are_alike = type(left) is type(right) and type(left) in kinds
    if are_alike and isinstance(left, (int, float)) and isinstance(right, (int, float)):
        return left, right
    raise _unsupported(name, left, kinds)


def _unsupported(name: str, left: Value, supports: tuple[type, ...]) -> EvalError:
    """The server names the operator only when the left type has nothing like it."""
    return no_overload("" if isinstance(left, str) or type(left) in (*supports, *_SPANS) else name)


def _shifted(time: Timestamp, by: int) -> Timestamp:
    if not FIRST_SECOND <= (time.nanoseconds + by) // SECOND <= LAST_SECOND:
        raise EvalError("timestamp overflow")
    return Timestamp(time.nanoseconds + by, time.offset)


declare("_?_:_", "bool, A, A -> A")
declare("_&&_", "bool, bool -> bool")
declare("_||_", "bool, bool -> bool")
declare("@not_strictly_false", "bool -> bool")
declare("_[_]", "list(A), int -> A; map(A, B), A -> B")
declare("_==_", "A, A -> bool", values.equal, guarded=False)
declare("_!=_", "A, A -> bool", lambda a, b: values.equal(a, b) is not True, guarded=False)


@function("!_", "bool -> bool", guarded=False)
def _not(value: Value) -> bool:
    if type(value) is not bool:
        raise no_overload()
    return not value


@function("-_", "double -> double; int -> int", guarded=False)
def _negate(value: Value) -> Value:
    if not isinstance(value, (int, float)) or type(value) in (bool, Uint):
        raise _unsupported("-_", value, (bool,))
    return in_range(type(value), -value)


@function(
    "_+_",
    f"{_closed('bytes', 'double', 'duration')}; duration, timestamp -> timestamp;"
    f"timestamp, duration -> timestamp; {_closed('int', 'list(A)', 'string', 'uint')}",
    guarded=False,
)
def add(left: Value, right: Value) -> Value:
    if type(left) is type(right) and type(left) in (*NUMBERS, Duration):
        first, second = _operands("_+_", left, right, (*NUMBERS, Duration))
        return in_range(type(first), first + second)
    if isinstance(left, str) and isinstance(right, str):
        values.require_room(len(left) + len(right))
        return left + right
    if isinstance(left, bytes) and isinstance(right, bytes):
        values.require_room(len(left) + len(right))
        return left + right
    if isinstance(left, list) and isinstance(right, list):
        values.require_room(len(left) + len(right))
        if isinstance(left, ListValue):
            return left.joined(right)
        return left + right if left else right
    if isinstance(left, Timestamp) and isinstance(right, Duration):
        return _shifted(left, right)
    if isinstance(left, Duration) and isinstance(right, Timestamp):
        return _shifted(right, left)
    if isinstance(right, EvalError):
        raise right
    lists = type(left) if isinstance(left, list) else list
    raise _unsupported("_+_", left, (*NUMBERS, bytes, lists))


@function(
    "_-_",
    f"{_closed('double', 'duration', 'int')}; timestamp, duration -> timestamp;"
    f"timestamp, timestamp -> duration; {_closed('uint')}",
    guarded=False,
)
def _subtract(left: Value, right: Value) -> Value:
    if isinstance(left, Timestamp) and isinstance(right, Timestamp):
        return in_range(Duration, left.nanoseconds - right.nanoseconds)
    if isinstance(left, Timestamp) and isinstance(right, Duration):
        return _shifted(left, in_range(Duration, -right))
    left, right = _operands("_-_", left, right, (*NUMBERS, Duration))
    return in_range(type(left), left - right)


@function("_*_", _closed("double", "int", "uint"), guarded=False)
def _multiply(left: Value, right: Value) -> float:
    left, right = _operands("_*_", left, right, NUMBERS)
    return in_range(type(left), left * right)


def toward_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (-1 if (dividend < 0) != (divisor < 0) else 1)


@function("_/_", _closed("double", "int", "uint"), guarded=False)
def _divide(left: Value, right: Value) -> float:
    left, right = _operands("_/_", left, right, NUMBERS)
    if type(left) is float:
        return left / right if right else left * math.copysign(math.inf, right)
    if not right:
        raise EvalError("division by zero")
    return in_range(type(left), toward_zero(int(left), int(right)))


@function("_%_", _closed("int", "uint"), guarded=False)
def _remainder(left: Value, right: Value) -> Value:
    left, right = _operands("_%_", left, right, (int, Uint))
    if not right:
        raise EvalError("modulus by zero")
    return type(left)(left - right * _divide(left, right))


def _declare_order(name: str, holds: Callable[[int, int], bool]) -> None:
    def body(left: Value, right: Value) -> Value:
        if not values.is_ordered(left):
            raise no_overload(name)
        return holds(values.compare(left, right), 0)

    pairs = (
        "bool,bool int,int int,double int,uint uint,uint uint,double uint,int double,double "
        "double,int double,uint string,string bytes,bytes timestamp,timestamp duration,duration"
    )
    declare(name, ";".join(f"{pair} -> bool" for pair in pairs.split()), body, guarded=False)


_declare_order("_<_", operator.lt)
_declare_order("_<=_", operator.le)
_declare_order("_>_", operator.gt)
_declare_order("_>=_", operator.ge)


@function("@in", "A, list(A) -> bool; A, map(A, B) -> bool", guarded=False)
def _is_in(wanted: Value, container: Value) -> Value:
    if isinstance(container, list):
        return values.contains(container, wanted)
    if not values.is_map(container):
        raise no_overload()
    found = values.find(container, wanted)
    return found if type(found) is EvalError else found is not MISSING


_SIZED = "bytes -> int; list(A) -> int; map(A, B) -> int; string -> int"


@function("size", _SIZED, guarded=False)
@method("size", _SIZED, guarded=False)
def _size(value: Value) -> int:
    if not isinstance(value, (str, list, bytes)) and not values.is_map(value):
        raise _unsupported("size", value, ())
    return values.size_for_cost(value)
