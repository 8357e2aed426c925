"""Resource quantities, such as 500m and 2Gi."""

import math
from dataclasses import dataclass
from functools import partial

from schemas.cel.errors import EvalError, Unsupported, no_overload
from schemas.cel.library.registry import (
    declare,
    declare_comparisons,
    declare_test,
    function,
    method,
)
from schemas.cel.runtime.values import Equality, Opaque, Value
from schemas.formats.quantities import MOST_DIGITS, parse_quantity

_QUANTITY = "kubernetes.Quantity"
_LARGEST = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Quantity(Opaque):
    """`digits` times ten to the `power`."""

    type_name = _QUANTITY
    digits: int
    power: int
    # The server holds some in 64 bits and the rest as decimals. Only the first can be integers.
    compact: bool
    # On the server the result of add or sub cannot stand on the right of `==`.
    derived: bool = False

    def at(self, power: int) -> int:
        return int(self.digits * 10 ** (self.power - power))

    def equals(self, other: Value) -> Equality:
        if type(other) is not Quantity or other.derived:
            return no_overload()
        return _compare(self, other) == 0


def _fits(number: int) -> bool:
    return -_LARGEST - 1 <= number <= _LARGEST


def _compare(left: Quantity, right: Quantity) -> int:
    power = min(left.power, right.power)
    return _sign(left.at(power) - right.at(power))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


@function("quantity", f"string -> {_QUANTITY}")
def _quantity(text: str) -> Quantity:
    try:
        amount = parse_quantity(text)
    except ValueError as error:
        raise EvalError(str(error)) from None
    except OverflowError:
        raise Unsupported(f"it reads a quantity of more than {MOST_DIGITS:,} digits") from None
    return Quantity(amount.digits, amount.power, amount.compact)


def _combine(direction: int, left: Quantity, other: Quantity | int) -> Quantity:
    right = other if isinstance(other, Quantity) else Quantity(other, 0, compact=True)
    compact = left.compact and right.compact
    if compact and not (left.digits and right.digits):
        kept = right if right.digits else left
        return Quantity(left.digits + direction * right.digits, kept.power, True, derived=True)
    power = min(left.power, right.power)
    terms = left.at(power), direction * right.at(power)
    return Quantity(sum(terms), power, compact and all(map(_fits, (*terms, sum(terms)))), True)


@method("isInteger", f"{_QUANTITY} -> bool")
def _is_integer(amount: Quantity) -> bool:
    return amount.compact and amount.power >= 0 and _fits(amount.at(0))


@method("asInteger", f"{_QUANTITY} -> int")
def _as_integer(amount: Quantity) -> int:
    if not _is_integer(amount):
        raise EvalError("cannot convert value to integer")
    return amount.at(0)


@method("asApproximateFloat", f"{_QUANTITY} -> double")
def _as_float(amount: Quantity) -> float:
    try:
        digits = float(amount.digits)
    except OverflowError:
        digits = math.inf * _sign(amount.digits)
    # Go builds a power of ten from two tables, which can differ from the nearest double.
    coarse, fine = (float(f"1e{abs(amount.power) & mask}") for mask in (~31, 31))
    return digits * (coarse * fine if amount.power >= 0 else 1 / coarse / fine)


_ARITHMETIC = f"{_QUANTITY}, {_QUANTITY} -> {_QUANTITY}; {_QUANTITY}, int -> {_QUANTITY}"
declare("add", _ARITHMETIC, partial(_combine, 1), member=True)
declare("sub", _ARITHMETIC, partial(_combine, -1), member=True)
declare_test("isQuantity", "string -> bool", _quantity)
declare("sign", f"{_QUANTITY} -> int", lambda amount: _sign(amount.digits))
declare_comparisons(_QUANTITY, _compare)
