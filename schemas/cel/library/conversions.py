"""The functions that are named after a type."""

import math
import re
from contextlib import suppress

from schemas.cel.errors import EvalError
from schemas.cel.library.operators import in_range
from schemas.cel.library.registry import declare, function
from schemas.cel.runtime import clock
from schemas.cel.runtime.text import plain
from schemas.cel.runtime.values import Duration, Timestamp, TypeValue, Uint, Value, type_name

_TRUTHS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True)
_TRUTHS |= dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False)
_DIGITS, _HEX_DIGITS = "[0-9]+(?:_[0-9]+)*", "[0-9a-f]+(?:_[0-9a-f]+)*"
_DECIMAL = rf"[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:e[-+]?{_DIGITS})?"
_HEX = rf"[-+]?0x(?:_?{_HEX_DIGITS}(?:\.(?:{_HEX_DIGITS})?)?|\.{_HEX_DIGITS})p[-+]?{_DIGITS}"


def _from(sources: str, target: str) -> str:
    return ";".join(f"{source} -> {target}" for source in sources.split())


def _cannot(value: Value, target: str) -> EvalError:
    return EvalError(f"type conversion error from '{type_name(value)}' to '{target}'")


declare("type", "A -> type(A)", lambda value: TypeValue(type_name(value)), guarded=False)
declare("dyn", "A -> dyn", lambda value: value, guarded=False)


@function("bool", _from("bool string", "bool"))
def _to_bool(value: bool | str) -> bool:
    if isinstance(value, str) and value not in _TRUTHS:
        raise _cannot(value, "bool")
    return _TRUTHS[value] if isinstance(value, str) else value


@function("bytes", _from("bytes string", "bytes"))
def _to_bytes(value: Value) -> Value:
    return value.encode(errors="replace") if type(value) is str else value


@function("double", _from("double int string uint", "double"))
def _to_double(value: float | str) -> float:
    if type(value) is not str or re.fullmatch("(?ai)[-+]?inf(?:inity)?|nan", value):
        return float(value)
    with suppress(OverflowError):
        if re.fullmatch(_HEX, value, re.I | re.A):
            return float.fromhex(value.replace("_", ""))
        if re.fullmatch(_DECIMAL, value, re.I | re.A) and math.isfinite(float(value)):
            return float(value)
    raise _cannot(value, "double")


@function("duration", _from("duration int string", "duration"))
def to_duration(value: Value) -> Value:
    # The overload for int is declared, and always fails.
    found = clock.read_duration(value) if type(value) is str else value
    if type(found) is not Duration:
        raise _cannot(value, "google.protobuf.Duration")
    return found


def _whole(value: float | str, kind: type[int], name: str) -> int:
    if isinstance(value, str):
        found = re.fullmatch("([-+]?)0*([0-9]{1,20})", value)
        if found and not (found[1] and kind is Uint):
            with suppress(EvalError):
                return in_range(kind, int(found[1] + found[2]))
        raise _cannot(value, name)
    # Go refuses the least int when it comes as a double.
    return in_range(kind, math.inf if type(value) is float and value == -(2**63) else value)


@function("int", _from("int double duration string timestamp uint", "int"))
def _to_int(value: float | str | Timestamp) -> int:
    if isinstance(value, Timestamp):
        return value.nanoseconds // clock.SECOND
    return _whole(value, int, "int")


@function("uint", _from("uint double int string", "uint"))
def _to_uint(value: float | str) -> int:
    return _whole(value, Uint, "uint")


@function("string", _from("string bool bytes double duration int timestamp uint", "string"))
def to_string(value: Value) -> str:
    if type(value) is bytes:
        try:
            return value.decode()
        except UnicodeDecodeError:
            raise EvalError("invalid UTF-8 in bytes, cannot convert to string") from None
    if type(value) is Duration:
        return clock.duration_text(value)
    return clock.time_text(value) if type(value) is Timestamp else plain(value)


@function("timestamp", _from("timestamp int string", "timestamp"))
def to_timestamp(value: int | str | Timestamp) -> Timestamp:
    if isinstance(value, Timestamp):
        return value
    time = clock.read_time(value) if isinstance(value, str) else Timestamp(value * clock.SECOND)
    if time is None:
        raise _cannot(value, Timestamp.type_name)
    if not clock.FIRST_SECOND <= time.nanoseconds // clock.SECOND <= clock.LAST_SECOND:
        raise EvalError("timestamp overflow")
    return time
