"""CEL's values. Python's own types serve where they behave alike."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from schemas.cel.errors import Failure, Unsupported, no_overload
from schemas.cel.limits import VALUE_LENGTH

Verdict = bool | Failure

MISSING: Any = object()


class Uint(int):
    __slots__ = ()


class Duration(int):
    """In nanoseconds."""

    __slots__ = ()


class Value:
    """A value of a type that Python lacks."""

    __slots__ = ()
    type_name: ClassVar[str]

    def equals(self, other: Any) -> Verdict:
        return self == other if type(other) is type(self) else no_overload()

    def size(self) -> int:
        return 1


class Fields(Value):
    """A map or object whose values a schema types."""

    __slots__ = ()
    type_name = "map"

    def find(self, key: Any) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Iterator[str]:
        raise NotImplementedError


class Items(list[Any]):
    """A list whose items a schema types. It has its own equality and concatenation."""

    type_name = "list"

    def equals(self, other: Any) -> Verdict:
        raise NotImplementedError

    def joined(self, other: list[Any]) -> list[Any]:
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Timestamp(Value):
    type_name = "google.protobuf.Timestamp"
    nanoseconds: int
    # Seconds east of UTC. It shows only when the time is written out.
    offset: int = 0

    def equals(self, other: Any) -> Verdict:
        return type(other) is Timestamp and self.nanoseconds == other.nanoseconds


@dataclass(frozen=True, slots=True)
class TypeValue(Value):
    type_name = "type"
    name: str

    def equals(self, other: Any) -> Verdict:
        return bool(self == other)


@dataclass(frozen=True, slots=True)
class Maybe(Value):
    type_name = "optional_type"
    held: Any

    def equals(self, other: Any) -> Verdict:
        if type(other) is not Maybe:
            return False
        return self is other if NOTHING is self or NOTHING is other else same(self.held, other.held)

    def size(self) -> int:
        return size_for_cost(self.held)


NOTHING = Maybe(MISSING)
NUMBERS = (int, Uint, float)
_NAMES: dict[type, str] = {
    bool: "bool",
    int: "int",
    Uint: "uint",
    float: "double",
    str: "string",
    bytes: "bytes",
    Duration: "google.protobuf.Duration",
    type(None): "null_type",
    list: "list",
    dict: "map",
    Failure: "error",
}
_ORDERED = (*NUMBERS, bool, str, bytes, Duration, Timestamp)


def type_name(value: Any) -> str:
    return _NAMES.get(type(value)) or str(value.type_name)


def is_map(value: Any) -> bool:
    return isinstance(value, dict | Fields)


def is_ordered(value: Any) -> bool:
    return type(value) in _ORDERED


def size_for_cost(value: Any) -> int:
    if isinstance(value, (str, list, bytes, dict)):
        return len(value)
    return value.size() if isinstance(value, Value) else 1


def require_room(length: int) -> None:
    if length > VALUE_LENGTH:
        raise Unsupported(f"it builds a value longer than {VALUE_LENGTH:,}")


def find(mapping: Any, key: Any) -> Any:
    """The value at a key, or MISSING."""
    if type(mapping) is not dict:
        return mapping.find(key)
    if type(key) is str:
        return mapping.get(key, MISSING)
    if isinstance(key, list | dict) or not mapping:
        return MISSING
    # To Python, True is 1.
    alike = (type(key) in NUMBERS) == (type(next(iter(mapping))) in NUMBERS)
    return mapping.get(key, MISSING) if alike else MISSING


def equal(left: Any, right: Any) -> Verdict:
    return left is right if left is None or right is None else same(left, right)


def same(left: Any, right: Any) -> Verdict:
    """The left value's own idea of equality, which for some makes null an error."""
    kind, other = type(left), type(right)
    if kind is str:
        return bool(left == right)
    if kind in NUMBERS:
        if other not in NUMBERS:
            return False
        return float(left) == float(right) if float in (kind, other) else bool(left == right)
    if kind is list:
        alike = isinstance(right, list) and len(left) == len(right)
        return alike and all(equal(*pair) is not False for pair in zip(left, right, strict=True))
    if kind is dict:
        return is_map(right) and len(left) == size_for_cost(right) and _within(left, right)
    if kind is Failure:
        return Failure(*left.args)
    if isinstance(left, Value | Items):
        return left.equals(right)
    return kind is other and bool(left == right)


def _within(entries: dict[Any, Any], other: Any) -> bool:
    pairs = ((value, find(other, key)) for key, value in entries.items())
    return all(found is not MISSING and equal(value, found) is not False for value, found in pairs)


def compare(left: Any, right: Any) -> int:
    kind, other = type(left), type(right)
    if kind is float and math.isnan(left):
        raise Failure("NaN values cannot be ordered")
    if kind in NUMBERS and other in NUMBERS:
        if math.isnan(right):
            raise Failure("NaN values cannot be ordered")
        if float in (kind, other):
            left, right = float(left), float(right)
    elif kind is not other:
        raise right if other is Failure else no_overload()
    elif kind is Timestamp:
        left, right = left.nanoseconds, right.nanoseconds
    return int(left > right) - int(left < right)


def contains(items: list[Any], wanted: Any) -> bool:
    if type(items) is list:
        return any(same(wanted, each) is True for each in items)
    failure = None
    for each in items:
        verdict = same(each, wanted)
        if verdict is True:
            return True
        failure = failure or verdict
    if failure:
        raise failure
    return False
