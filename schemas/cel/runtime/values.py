"""CEL's values. Python's own types serve where they behave alike."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias, TypeGuard

from schemas.cel.errors import EvalError, Unsupported, no_overload
from schemas.cel.limits import VALUE_LENGTH

# At run time the containers are `list` and `dict`. An EvalError is a value, as `||` may drop it.
Value: TypeAlias = (
    "bool | int | float | str | bytes | Sequence[Value] | Mapping[Any, Value] | Opaque | EvalError"
    " | None"
)
Map: TypeAlias = "dict[Value, Value] | MapValue"
# Comparing some types with others is an error.
Equality = bool | EvalError


class Uint(int):
    __slots__ = ()


class Duration(int):
    """In nanoseconds."""

    __slots__ = ()


class Opaque:
    """A value of a type that Python lacks."""

    __slots__ = ()
    type_name: ClassVar[str]

    def equals(self, other: Value) -> Equality:
        return self == other if type(other) is type(self) else no_overload()

    def size(self) -> int:
        return 1


class Unique(Opaque):
    """Equal only to itself. Go tells a key that is a list or a map by its address."""

    __slots__ = ()
    type_name = "list"

    def equals(self, other: Value) -> Equality:
        return self is other


MISSING = Unique()


class MapValue(Opaque):
    """A map or object whose values a schema types."""

    __slots__ = ()
    type_name = "map"

    def find(self, key: Value) -> Value:
        raise NotImplementedError

    def __iter__(self) -> Iterator[str]:
        raise NotImplementedError


class ListValue(list[Value]):
    """A list whose items a schema types. It has its own equality and concatenation."""

    type_name = "list"

    def equals(self, other: Value) -> Equality:
        raise NotImplementedError

    def joined(self, other: list[Value]) -> list[Value]:
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Timestamp(Opaque):
    type_name = "google.protobuf.Timestamp"
    nanoseconds: int
    # Seconds east of UTC. It shows only when the time is written out.
    offset: int = 0

    def equals(self, other: Value) -> Equality:
        return type(other) is Timestamp and self.nanoseconds == other.nanoseconds


@dataclass(frozen=True, slots=True)
class TypeValue(Opaque):
    type_name = "type"
    name: str

    def equals(self, other: Value) -> Equality:
        return bool(self == other)


@dataclass(frozen=True, slots=True)
class OptionalValue(Opaque):
    type_name = "optional_type"
    held: Value

    def equals(self, other: Value) -> Equality:
        if type(other) is not OptionalValue:
            return False
        is_none = self is OPTIONAL_NONE or other is OPTIONAL_NONE
        return self is other if is_none else same(self.held, other.held)

    def size(self) -> int:
        return size_for_cost(self.held)


OPTIONAL_NONE = OptionalValue(MISSING)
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
    EvalError: "error",
}
_ORDERED = (*NUMBERS, bool, str, bytes, Duration, Timestamp)


def type_name(value: Value) -> str:
    return value.type_name if isinstance(value, (Opaque, ListValue)) else _NAMES[type(value)]


def is_map(value: Value) -> TypeGuard[Map]:
    return isinstance(value, (dict, MapValue))


def is_number(value: Value) -> TypeGuard[float]:
    return type(value) in NUMBERS


def is_ordered(value: Value) -> bool:
    return type(value) in _ORDERED


def size_for_cost(value: Value) -> int:
    if isinstance(value, (str, list, bytes, dict)):
        return len(value)
    return value.size() if isinstance(value, Opaque) else 1


def require_room(length: int) -> None:
    if length > VALUE_LENGTH:
        raise Unsupported(f"it builds a value longer than {VALUE_LENGTH:,}")


def find(mapping: Map, key: Value) -> Value:
    """The value at a key, or MISSING."""
    if not isinstance(mapping, dict):
        return mapping.find(key)
    if type(key) is str:
        return mapping.get(key, MISSING)
    if isinstance(key, list | dict) or not mapping:
        return MISSING
    # To Python, True is 1.
    alike = (type(key) in NUMBERS) == (type(next(iter(mapping))) in NUMBERS)
    return mapping.get(key, MISSING) if alike else MISSING


def equal(left: Value, right: Value) -> Equality:
    if type(left) is str:
        return left == right
    return left is right if left is None or right is None else same(left, right)


def same(left: Value, right: Value) -> Equality:
    """The left value's own idea of equality, which for some makes null an error."""
    if type(left) is str:
        return left == right
    if is_number(left):
        if not is_number(right):
            return False
        return float(left) == float(right) if float in (type(left), type(right)) else left == right
    if isinstance(left, (Opaque, ListValue)):
        return left.equals(right)
    if isinstance(left, list):
        if not isinstance(right, list) or len(left) != len(right):
            return False
        return all(equal(*pair) is not False for pair in zip(left, right, strict=True))
    if isinstance(left, dict):
        return is_map(right) and len(left) == size_for_cost(right) and _within(left, right)
    if isinstance(left, EvalError):
        return EvalError(*left.args)
    return type(left) is type(right) and left == right


def _within(entries: dict[Value, Value], other: Map) -> bool:
    pairs = ((value, find(other, key)) for key, value in entries.items())
    return all(found is not MISSING and equal(value, found) is not False for value, found in pairs)


def compare(left: Value, right: Value) -> int:
    """-1, 0 or 1, for a left value that `is_ordered`."""
    if type(left) is int and type(right) is int:
        return (left > right) - (left < right)
    if type(left) is float and math.isnan(left):
        raise EvalError("NaN values cannot be ordered")
    if is_number(left) and is_number(right):
        if math.isnan(right):
            raise EvalError("NaN values cannot be ordered")
        if float in (type(left), type(right)):
            return _order(float(left), float(right))
    elif type(left) is not type(right):
        raise right if isinstance(right, EvalError) else no_overload()
    elif isinstance(left, Timestamp) and isinstance(right, Timestamp):
        return _order(left.nanoseconds, right.nanoseconds)
    return _order(left, right)


def _order(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def contains(items: list[Value], wanted: Value) -> bool:
    if type(items) is list:
        return any(same(wanted, each) is True for each in items)
    failure: Equality = False
    for each in items:
        verdict = same(each, wanted)
        if verdict is True:
            return True
        failure = failure or verdict
    if isinstance(failure, EvalError):
        raise failure
    return False
