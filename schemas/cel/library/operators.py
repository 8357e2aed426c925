"""Logic, arithmetic, comparison, indexing and size."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from schemas.cel.errors import Failure, no_overload
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime import values
from schemas.cel.runtime.clock import FIRST_SECOND, LAST_SECOND, SECOND
from schemas.cel.runtime.values import MISSING, NUMBERS, Duration, Items, Timestamp, Uint

_SPANS = (Duration, Timestamp)


def _closed(*names: str) -> str:
    return ";".join(f"{name}, {name} -> {name}" for name in names)


def in_range(kind: type, number: Any) -> Any:
    if kind is float:
        return number
    if kind is Uint:
        if not 0 <= number < 2**64:
            raise Failure("unsigned integer overflow")
    elif not -(2**63) <= number < 2**63:
        raise Failure("integer overflow")
    return kind(number)


def _unsupported(name: str, left: Any, supports: tuple[type, ...]) -> Failure:
    """The server names the operator only when the left type has nothing like it."""
    return no_overload("" if isinstance(left, str) or type(left) in (*supports, *_SPANS) else name)


def _shifted(time: Timestamp, by: int) -> Timestamp:
    if not FIRST_SECOND <= (time.nanoseconds + by) // SECOND <= LAST_SECOND:
        raise Failure("timestamp overflow")
    return Timestamp(time.nanoseconds + by, time.offset)


declare("_?_:_", "bool, A, A -> A")
declare("_&&_", "bool, bool -> bool")
declare("_||_", "bool, bool -> bool")
declare("@not_strictly_false", "bool -> bool")
declare("_[_]", "list(A), int -> A; map(A, B), A -> B")
declare("_==_", "A, A -> bool", values.equal, guarded=False)
declare("_!=_", "A, A -> bool", lambda a, b: values.equal(a, b) is not True, guarded=False)


@function("!_", "bool -> bool", guarded=False)
def _not(value: Any) -> bool:
    if type(value) is not bool:
        raise no_overload()
    return not value


@function("-_", "double -> double; int -> int", guarded=False)
def _negate(value: Any) -> Any:
    if type(value) not in (int, float, Duration):
        raise _unsupported("-_", value, (bool,))
    return in_range(type(value), -value)


@function(
    "_+_",
    f"{_closed('bytes', 'double', 'duration')}; duration, timestamp -> timestamp;"
    f"timestamp, duration -> timestamp; {_closed('int', 'list(A)', 'string', 'uint')}",
    guarded=False,
)
def add(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is other and kind in (*NUMBERS, Duration):
        return in_range(kind, left + right)
    if (kind is other and kind in (str, bytes)) or (kind is list and isinstance(right, list)):
        values.require_room(len(left) + len(right))
        return left + right if left else right
    if isinstance(left, Items) and isinstance(right, list):
        values.require_room(len(left) + len(right))
        return left.joined(right)
    if {kind, other} == {Duration, Timestamp}:
        return _shifted(left, right) if kind is Timestamp else _shifted(right, left)
    if other is Failure:
        raise right
    raise _unsupported("_+_", left, (*NUMBERS, bytes, kind if isinstance(left, list) else list))


@function(
    "_-_",
    f"{_closed('double', 'duration', 'int')}; timestamp, duration -> timestamp;"
    f"timestamp, timestamp -> duration; {_closed('uint')}",
    guarded=False,
)
def _subtract(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is other and kind in (*NUMBERS, Duration):
        return in_range(kind, left - right)
    if kind is Timestamp and other is Timestamp:
        return in_range(Duration, left.nanoseconds - right.nanoseconds)
    if kind is Timestamp and other is Duration:
        return _shifted(left, in_range(Duration, -right))
    raise _unsupported("_-_", left, NUMBERS)


@function("_*_", _closed("double", "int", "uint"), guarded=False)
def _multiply(left: Any, right: Any) -> Any:
    if type(left) is not type(right) or type(left) not in NUMBERS:
        raise _unsupported("_*_", left, NUMBERS)
    return in_range(type(left), left * right)


def toward_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (-1 if (dividend < 0) != (divisor < 0) else 1)


@function("_/_", _closed("double", "int", "uint"), guarded=False)
def _divide(left: Any, right: Any) -> Any:
    if type(left) is not type(right) or type(left) not in NUMBERS:
        raise _unsupported("_/_", left, NUMBERS)
    if type(left) is float:
        return left / right if right else left * math.copysign(math.inf, right)
    if not right:
        raise Failure("division by zero")
    return in_range(type(left), toward_zero(left, right))


@function("_%_", _closed("int", "uint"), guarded=False)
def _remainder(left: Any, right: Any) -> Any:
    if type(left) is not type(right) or type(left) not in (int, Uint):
        raise _unsupported("_%_", left, (int, Uint))
    if not right:
        raise Failure("modulus by zero")
    return type(left)(left - right * _divide(left, right))


def _declare_order(name: str, holds: Callable[[Any, Any], Any]) -> None:
    def body(left: Any, right: Any) -> Any:
        if type(left) is int and type(right) is int:
            return holds(left, right)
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
def _is_in(wanted: Any, container: Any) -> Any:
    if isinstance(container, list):
        return values.contains(container, wanted)
    if not values.is_map(container):
        raise no_overload()
    found = values.find(container, wanted)
    return found if type(found) is Failure else found is not MISSING


_SIZED = "bytes -> int; list(A) -> int; map(A, B) -> int; string -> int"


@function("size", _SIZED, guarded=False)
@method("size", _SIZED, guarded=False)
def _size(value: Any) -> int:
    if not isinstance(value, (str, list, bytes)) and not values.is_map(value):
        raise _unsupported("size", value, ())
    return values.size_for_cost(value)
