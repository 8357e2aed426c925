"""Values that may be absent."""

from __future__ import annotations

from schemas.cel.errors import Failure
from schemas.cel.library import operators  # noqa: F401  Its overloads of `_[_]` come first.
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime.clock import FIRST_SECOND, SECOND
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import MISSING, NOTHING, Items, Maybe, Opaque, Timestamp, Value

_WITHIN = "optional(list(V)), int -> optional(V); optional(map(K, V)), K -> optional(V)"

declare("_[_]", _WITHIN)
declare(
    "_[?_]",
    "list(V), int -> optional(V); optional(list(V)), int -> optional(V);"
    "map(K, V), K -> optional(V); optional(map(K, V)), K -> optional(V)",
)
declare("_?._", "dyn, string -> optional(V)")
declare("or", "optional(V), optional(V) -> optional(V)", member=True)
declare("orValue", "optional(V), V -> V", member=True)
declare("optional.of", "V -> optional(V)", Maybe)
declare("optional.none", " -> optional(V)", lambda: NOTHING)
declare("hasValue", "optional(V) -> bool", lambda maybe: maybe is not NOTHING, member=True)


@function("optional.ofNonZeroValue", "V -> optional(V)")
def _unless_zero(value: Value) -> Maybe:
    if type(value) is Timestamp:
        return NOTHING if value.nanoseconds == FIRST_SECOND * SECOND else Maybe(value)
    # An empty list or map from the object does not count as zero.
    return Maybe(value) if isinstance(value, Opaque | Items) or value else NOTHING


@method("value", "optional(V) -> V")
def _value(maybe: Maybe) -> Value:
    if maybe is NOTHING:
        raise Failure("optional.none() dereference")
    return maybe.held


@method("first", "list(V) -> optional(V)")
def _first(items: list[Value]) -> Maybe:
    return Maybe(items[0]) if items else NOTHING


@method("last", "list(V) -> optional(V)")
def _last(items: list[Value]) -> Maybe:
    return _first(items[-1:])


@function("optional.unwrap", "list(optional(V)) -> list(V)")
@method("unwrapOpt", "list(optional(V)) -> list(V)")
def _present(items: list[Value]) -> list[Value]:
    held = []
    for each in items:
        if not isinstance(each, Maybe):
            raise Failure(f"value {plain(each)} is not optional")
        held.append(each.held)
    return [each for each in held if each is not MISSING]
