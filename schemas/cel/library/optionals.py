"""Values that may be absent."""

from schemas.cel.errors import EvalError
from schemas.cel.library import operators  # noqa: F401  Its overloads of `_[_]` come first.
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime import values
from schemas.cel.runtime.clock import FIRST_SECOND, SECOND
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import OPTIONAL_NONE, OptionalValue, Timestamp, Value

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
declare("optional.of", "V -> optional(V)", OptionalValue)
declare("optional.none", " -> optional(V)", lambda: OPTIONAL_NONE)
declare("hasValue", "optional(V) -> bool", lambda maybe: maybe is not OPTIONAL_NONE, member=True)


@function("optional.ofNonZeroValue", "V -> optional(V)")
def _unless_zero(value: Value) -> OptionalValue:
    if type(value) is Timestamp:
        is_zero = value.nanoseconds == FIRST_SECOND * SECOND
    else:
        # An empty list or map from the object does not count as zero.
        is_zero = not (isinstance(value, values.Opaque | values.ListValue) or value)
    return OPTIONAL_NONE if is_zero else OptionalValue(value)


@method("value", "optional(V) -> V")
def _value(maybe: OptionalValue) -> Value:
    if maybe is OPTIONAL_NONE:
        raise EvalError("optional.none() dereference")
    return maybe.held


@method("first", "list(V) -> optional(V)")
def _first(items: list[Value]) -> OptionalValue:
    return OptionalValue(items[0]) if items else OPTIONAL_NONE


@method("last", "list(V) -> optional(V)")
def _last(items: list[Value]) -> OptionalValue:
    return _first(items[-1:])


@function("optional.unwrap", "list(optional(V)) -> list(V)")
@method("unwrapOpt", "list(optional(V)) -> list(V)")
def _present(items: list[OptionalValue]) -> list[Value]:
    if strays := [each for each in items if type(each) is not OptionalValue]:
        raise EvalError(f"value {plain(strays[0])} is not optional")
    return [each.held for each in items if each is not OPTIONAL_NONE]
