"""An object's data as CEL values, typed by its schema."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from schemas.apiserver.release import Feature, Release
from schemas.caching.patterns import lazy_pattern
from schemas.cel.errors import Aborted, EvalError, Unsupported, no_overload
from schemas.cel.names import escape, unescape
from schemas.cel.runtime import clock, values
from schemas.cel.runtime.values import MISSING, Equality, Map, Timestamp, Value
from schemas.cel.static.decl_types import as_resource
from schemas.structural.node import Node

_ANYTHING = Node({})
_GO_TYPES: dict[type, str] = {
    dict: "map[string]interface {}",
    list: "[]interface {}",
    str: "string",
    int: "int64",
    float: "float64",
    Timestamp: "time.Time",
}
# The Python types that each takes, and its name in the server's errors.
_SCALARS: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "string"),
    "integer": ((int,), "int"),
    "number": ((int, float), "float"),
    "boolean": ((bool,), "bool"),
}
# The server checks `format: byte` with one alphabet of base64, and decodes it with the other.
_URL_BASE64 = lazy_pattern(r"(?:[\w-]{4})*(?:[\w-]{2}==|[\w-]{3}=)?", re.ASCII)


def typed(data: Value, node: Node, release: Release) -> Value:
    """The value that an expression sees, or an EvalError if the data does not fit."""
    if data is None:
        return None if node.nullable else _invalid("got null for schema with nullable=false")
    if node.int_or_string:
        if type(data) in (str, int):
            return data
        return _invalid("expected XIntOrString value to be either a string or integer")
    kind = node.declared_type
    if kind in _SCALARS:
        classes, name = _SCALARS[kind]
        if type(data) not in classes:
            return _invalid(f"expected {name}, got {_go_type(data)}")
        if isinstance(data, str):
            return _formatted(data, node.format) if node.format else data
        return float(data) if kind == "number" and isinstance(data, int) else data
    if kind == "object":
        if isinstance(data, dict):
            return TypedMap(data, as_resource(node) if node.embedded else node, release)
        return _invalid("expected a map for the provided schema with type=object")
    if kind == "array":
        if isinstance(data, list):
            return TypedList(data, node, release)
        return _invalid("expected an array for the provided schema with type=array")
    return Untyped(data)


def bare(value: Value) -> Value:
    """The data under a typed value."""
    return value.data if isinstance(value, TypedMap | TypedList | Untyped) else value


def identical(left: Value, right: Value) -> bool:
    """Equality of data in which 1, 1.0 and true all differ."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(identical(left[k], right[k]) for k in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(identical, left, right))
    return type(left) is type(right) and bool(left == right)


def _invalid(detail: str) -> EvalError:
    return EvalError(f"invalid data, {detail}")


def _go_type(data: Value) -> str:
    return _GO_TYPES.get(type(data), type(data).__name__)


def _formatted(text: str, form: str) -> Value:
    value: Value = text
    if form == "duration":
        value = clock.read_loose_duration(text)
    elif form == "date":
        value = clock.read_time(f"{text}T00:00:00Z")
    elif form == "date-time":
        value = clock.read_time(text, needs_zone=False) if text else Timestamp(0)
    elif form == "byte":
        data = re.sub("[\r\n]", "", text)
        if _URL_BASE64.fullmatch(data):
            return urlsafe_b64decode(data)
        stray = re.search(r"[^\w\r\n-]|\Z", text, re.ASCII)
        where = f"illegal base64 data at input byte {stray.start() if stray else 0}"
        return EvalError(f"Invalid byte formatted string {text}: {where}")
    return EvalError(f"Invalid {form} formatted string {text}") if value is None else value


@dataclass(frozen=True, slots=True, eq=False)
class Untyped(values.Opaque):
    """Data kept by x-kubernetes-preserve-unknown-fields, which can only be compared."""

    type_name = "unknown"
    data: Value

    def equals(self, other: Value) -> Equality:
        return identical(self.data, bare(other))


class TypedMap(values.MapValue):
    __slots__ = ("_found", "_properties", "_release", "_values", "data")

    def __init__(self, data: dict[str, Value], node: Node, release: Release) -> None:
        self.data, self._release = data, release
        self._properties = node.properties
        self._values = node.values
        self._found: dict[str, Value] = {}

    def _node(self, name: str) -> Node | None:
        return self._properties.get(name) if self._properties else self._values

    def find(self, key: Value) -> Value:
        if type(key) is not str:
            return no_overload()
        if key in self._found:
            return self._found[key]
        properties = self._properties
        name = unescape(key) if properties and "__" in key else key
        if name is None or name not in self.data:
            return MISSING
        data, node = self.data[name], properties.get(name) if properties else self._values
        if node is None or (properties and data is None):
            return MISSING
        is_text = type(data) is str and node.declared_type == "string" and not node.format
        found = self._found[key] = data if is_text else typed(data, node, self._release)
        return found

    def __iter__(self) -> Iterator[str]:
        known = (name for name in self.data if self._node(name) is not None)
        return (escape(name) or name for name in known) if self._properties else known

    def size(self) -> int:
        return len(self.data)

    def equals(self, other: Value) -> Equality:
        if not values.is_map(other):
            return no_overload()
        if len(self.data) != values.size_for_cost(other):
            return False
        verdicts = (self._agrees(name, other) for name in self.data)
        return next((each for each in verdicts if each is not True), True)

    def _agrees(self, name: str, other: Map) -> Equality:
        if self._node(name) is not None:
            mine, theirs = self.find(name), values.find(other, name)
            is_absent = mine is MISSING or theirs is MISSING
            return mine is theirs if is_absent else values.same(mine, theirs)
        if type(other) is not TypedMap:
            return no_overload()
        return name not in other.data or identical(self.data[name], other.data[name])


class TypedList(values.ListValue):
    def __init__(self, data: list[Value], node: Node, release: Release) -> None:
        items = node.items or _ANYTHING
        super().__init__([typed(each, items, release) for each in data])
        self.data = data
        self._node, self._release = node, release

    def _keys(self, items: list[Value]) -> list[Hashable]:
        """What identifies each item in a set or a map list."""
        if self._node.list_type == "set":
            return [_hashable(each) for each in items]
        # The server looks for the escaped name in the data, where it is not escaped.
        names = [escape(name) or name for name in self._node.list_keys]
        return [
            tuple(_hashable(each.get(name)) for name in names)
            if type(each) is dict
            else values.Unique()
            for each in items
        ]

    def equals(self, other: Value) -> Equality:
        if not isinstance(other, list):
            return no_overload()
        if len(self) != len(other):
            return False
        mine: list[Value] = self
        if self._node.list_type == "set" and self._release.has(Feature.CEL_LIST_OPERATORS):
            return _same_set(self, other)
        if self._node.list_type in ("set", "map"):
            by_key = dict(zip(self._keys(self.data), self, strict=True))
            keys = self._keys([*map(bare, other)])
            mine = [by_key.get(key, MISSING) for key in keys]
            if any(each is MISSING for each in mine):
                return False
            if len(set(keys)) < len(by_key) and self._release.has(Feature.CEL_LIST_OPERATORS):
                return False
            if self._node.list_type == "set":
                return True
        return next((each for each in map(values.same, mine, other) if each is not True), True)

    def joined(self, other: list[Value]) -> list[Value]:
        if self._release.has(Feature.CEL_LIST_OPERATORS):
            return _joined(self, other, self._node)
        items = self._node.items or _ANYTHING
        if not items.properties and any(type(each) in (list, dict) for each in other):
            # The server takes these from an optional oldSelf but not from a literal.
            raise Unsupported("it adds lists or maps without a schema to a list of the object")
        data, added = list(self.data), [*map(bare, other)]
        if self._node.list_type not in ("set", "map"):
            return TypedList(data + added, self._node, self._release)
        places = {key: place for place, key in enumerate(self._keys(data))}
        for key, each in zip(self._keys(added), added, strict=True):
            if key in places:
                data[places[key]] = each
                continue
            if self._node.list_type == "set":
                places[key] = len(data)
            data.append(each)
        return TypedList(data, self._node, self._release)


class _JoinedList(values.ListValue):
    """The sum of a set or a map list and another list, whose items keep the types that they had."""

    def __init__(self, items: list[Value], node: Node) -> None:
        super().__init__(items)
        self._node = node

    def equals(self, other: Value) -> Equality:
        if not isinstance(other, list):
            return no_overload()
        if len(self) != len(other):
            return False
        if self._node.list_type == "set":
            return _same_set(self, other)
        by_key = {_item_key(each, self._node): each for each in self}
        keys = [_item_key(each, self._node) for each in other]
        if by_key.keys() != set(keys):
            return False
        verdicts = map(values.same, map(by_key.get, keys), other)
        return next((each for each in verdicts if each is not True), True)

    def joined(self, other: list[Value]) -> list[Value]:
        return _joined(self, other, self._node)


def _joined(own: list[Value], other: list[Value], node: Node) -> list[Value]:
    if node.list_type not in ("set", "map"):
        return [*own, *other]
    items, places = list(own), {_item_key(each, node): at for at, each in enumerate(own)}
    for each in other:
        if (key := _item_key(each, node)) not in places:
            if node.list_type == "set":
                places[key] = len(items)
            items.append(each)
        elif node.list_type == "map":
            items[places[key]] = each
    return _JoinedList(items, node)


def _item_key(item: Value, node: Node) -> Hashable:
    if node.list_type == "set":
        return _scalar_key(item)
    names = (escape(name) or name for name in node.list_keys)
    return tuple(repr(values.find(item, name)) if values.is_map(item) else None for name in names)


def _scalar_key(item: Value) -> Hashable:
    if isinstance(item, list) or values.is_map(item):
        raise EvalError("listSet operations are only supported on lists of scalar values")
    return (bytes, item) if type(item) is bytes else _hashable(item)


def _same_set(own: list[Value], other: list[Value]) -> Equality:
    try:
        return set(map(_scalar_key, own)) == set(map(_scalar_key, other))
    except EvalError as failure:
        return failure


def _hashable(data: object) -> Hashable:
    if isinstance(data, dict | list | bytes):
        name = "[]uint8" if type(data) is bytes else _go_type(data)
        raise Aborted(f"internal error: runtime error: hash of unhashable type {name}")
    return type(data), data
