"""Resource quantities, such as 500m and 2Gi."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from schemas.cel.errors import Failure, Unsupported, no_overload
from schemas.cel.library.addresses import succeeds
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime.values import Value, Verdict

_QUANTITY = "kubernetes.Quantity"
_FORM = re.compile(r"([-+]?)([0-9]*)(?:\.([0-9]*))?([eEinumkKMGTP]*[-+]?[0-9]*)")
_WRONG_FORM = (
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
)
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_BINARY = {f"{letter}i": 10 * place for place, letter in enumerate("KMGTPE", 1)}
_NANO, _LARGEST = -9, 2**63 - 1
_MOST_DIGITS = 4000


@dataclass(frozen=True, slots=True)
class Quantity(Value):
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

    def equals(self, other: Any) -> Verdict:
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
    found = _FORM.fullmatch(text)
    if not text or found is None:
        raise Failure(_WRONG_FORM)
    sign, whole, fraction, suffix = found.groups("")
    power, bits = _DECIMAL.get(suffix, 0), _BINARY.get(suffix, 0)
    if re.fullmatch("[eE][-+]?0*[0-9]{1,18}", suffix) and len(text) < _MOST_DIGITS:
        power = int(suffix[1:])
    elif suffix not in _DECIMAL and not bits and len(text) < _MOST_DIGITS:
        raise Failure("unable to parse quantity's suffix")
    if len(text) + abs(power) >= _MOST_DIGITS:
        raise Unsupported(f"it reads a quantity of more than {_MOST_DIGITS:,} digits")
    written = (whole.lstrip("0") or "0") + fraction
    digits, power, direction = int(written) << bits, power - len(fraction), int(f"{sign}1")
    short = not fraction and len(written) + bits * 3 // 10 <= 14 if bits else len(written) <= 18
    if short and power >= _NANO:
        return Quantity(direction * digits, power, compact=True)
    if not whole and not fraction:
        raise Failure("unable to parse numeric part of quantity")
    if digits:
        up = -(-digits // 10 ** (_NANO - power)) if power < _NANO else digits * 10 ** (power + 9)
        digits, power = (_LARGEST, 0) if bits and up > _LARGEST * 10**9 else (up, _NANO)
    return Quantity(direction * digits, power, compact=False)


def _combine(direction: int, left: Quantity, other: Any) -> Quantity:
    right = other if type(other) is Quantity else Quantity(other, 0, compact=True)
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
        raise Failure("cannot convert value to integer")
    return amount.at(0)


@method("asApproximateFloat", f"{_QUANTITY} -> double")
def _as_float(amount: Quantity) -> float:
    try:
        digits = float(amount.digits)
    except OverflowError:
        digits = math.inf * _sign(amount.digits)
    # Go builds a power of ten from two tables, which can differ from the nearest double.
    coarse, fine = (
        float(f"1e{each}") for each in (abs(amount.power) & ~31, abs(amount.power) & 31)
    )
    return digits * (coarse * fine if amount.power >= 0 else 1 / coarse / fine)


def declare_comparisons(name: str, compare: Callable[[Any, Any], int]) -> None:
    pair = f"{name}, {name}"
    declare("compareTo", f"{pair} -> int", compare, member=True)
    declare("isGreaterThan", f"{pair} -> bool", lambda a, b: compare(a, b) > 0, member=True)
    declare("isLessThan", f"{pair} -> bool", lambda a, b: compare(a, b) < 0, member=True)


_ARITHMETIC = f"{_QUANTITY}, {_QUANTITY} -> {_QUANTITY}; {_QUANTITY}, int -> {_QUANTITY}"
declare("add", _ARITHMETIC, partial(_combine, 1), member=True)
declare("sub", _ARITHMETIC, partial(_combine, -1), member=True)
declare("isQuantity", "string -> bool", partial(succeeds, _quantity))
declare("sign", f"{_QUANTITY} -> int", lambda amount: _sign(amount.digits))
declare_comparisons(_QUANTITY, _compare)
