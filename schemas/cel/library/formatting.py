"""`'%s'.format([...])`."""

import math
import re
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from schemas.cel.errors import EvalError, Unsupported
from schemas.cel.library.conversions import to_string
from schemas.cel.library.registry import method
from schemas.cel.runtime import values
from schemas.cel.runtime.text import double_text, quoted
from schemas.cel.runtime.values import Duration, Timestamp, TypeValue, Uint, Value, type_name

_TEXTUAL = "string bool bytes int uint double map list type duration timestamp null_type"
_HEX = ("int uint string bytes", "only integers, byte buffers, and strings can be formatted as hex")
# The types that each clause takes, and what the server says of any other.
_VERBS = {
    "s": (
        _TEXTUAL,
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, "
        "types, durations, and timestamps",
    ),
    "d": ("int uint", "decimal clause can only be used on integers"),
    "f": ("double string", "fixed-point clause can only be used on doubles"),
    "e": ("double string", "scientific clause can only be used on doubles"),
    "b": ("int uint bool", "only integers and bools can be formatted as binary"),
    "o": ("int uint", "octal clause can only be used on integers"),
    "x": _HEX,
    "X": _HEX,
}
_NOT_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_PRECISION = 100


class Clause(NamedTuple):
    verb: str
    precision: int


def clauses(template: str, count: int) -> Iterator[str | Clause]:
    """The text and the clauses of a template that has `count` arguments."""
    used = 0
    for found in re.finditer(r"(?s)[^%]+|%%|%(\.[0-9]*)?(.?)", template):
        if found[0] == "%%" or found[0][0] != "%":
            yield "%" if found[0] == "%%" else found[0]
            continue
        if used == count:
            raise EvalError(f"index {used} out of range")
        if found[0] == "%":
            raise EvalError("unexpected end of string")
        used += 1
        yield _clause(found[1], found[2])


def _clause(precision: str | None, verb: str) -> Clause:
    if not verb:
        problem = "error while parsing precision: could not find end of precision specifier"
    elif precision == ".":
        problem = (
            "error while parsing precision: error while converting precision to integer: "
            'strconv.Atoi: parsing "": invalid syntax'
        )
    elif verb not in _VERBS:
        problem = f'unrecognized formatting clause "{verb}"'
    else:
        return Clause(verb, int(precision[1:19]) if precision else 6)
    raise EvalError(f"could not parse formatting clause: {problem}")


def _wrong_type(verb: str, name: str) -> EvalError:
    return EvalError(f"error during formatting: {_VERBS[verb][1]}, was given {name}")


def require_type(verb: str, name: str) -> None:
    if name.removeprefix("google.protobuf.").lower() not in _VERBS[verb][0].split():
        raise _wrong_type(verb, name)


@method("format", "string, list(dyn) -> string")
def formatted(template: str, arguments: list[Value], times: str = "\u00d7") -> str:
    pending, pieces = iter(arguments), []
    for each in clauses(template, len(arguments)):
        pieces.append(each if isinstance(each, str) else _filled(each, next(pending), times))
    values.require_room(sum(map(len, pieces)))
    return "".join(pieces)


def _filled(clause: Clause, value: Value, times: str) -> str:
    verb = clause.verb
    require_type(verb, type_name(value))
    if verb == "s":
        return _text(value)
    if verb in "fe":
        number = _NOT_FINITE.get(value) if isinstance(value, str) else value
        if not isinstance(number, float):
            raise _wrong_type(verb, "string")
        return _number(clause, number, times)
    if isinstance(value, str | bytes):
        digits = (value.encode(errors="replace") if isinstance(value, str) else value).hex()
        return digits.upper() if verb == "X" else digits
    assert isinstance(value, int)
    return format(int(value), verb)


def _number(clause: Clause, number: float, times: str) -> str:
    """As Go writes numbers for American English."""
    if clause.precision > _LONGEST_PRECISION:
        raise Unsupported(f"it formats a number to more than {_LONGEST_PRECISION} places")
    if not math.isfinite(number):
        text = "NaN" if math.isnan(number) else "∞" if number > 0 else "-∞"
    elif clause.verb == "f":
        text = f"{number + 0.0:,.{clause.precision}f}"
    else:
        digits, exponent = f"{number + 0.0:.6e}".split("e")
        text = f"{digits}{times}10{exponent.lstrip('+').translate(_RAISED)}"
    # For %e the server takes the precision as a width.
    return text.rjust(clause.precision if clause.verb == "e" else 0)


def _text(value: Value) -> str:
    if isinstance(value, list):
        parts = [*map(_nested, value)]
    elif values.is_map(value):
        entries = sorted(_entries(value), key=itemgetter(0))
        parts = [f"{key}:{_nested(each)}" for key, each in entries]
    elif type(value) is TypeValue:
        return value.name
    else:
        return "null" if value is None else to_string(value)
    values.require_room(sum(map(len, parts)))
    return ("[{}]" if isinstance(value, list) else "{{{}}}").format(", ".join(parts))


def _entries(mapping: values.Map) -> Iterator[tuple[str, Value]]:
    for key in mapping:
        if type(key) not in (str, bool, int, Uint):
            raise _unformattable(f"map key of type {type_name(key)}")
        yield _nested(key), values.find(mapping, key)


def _unformattable(what: str) -> EvalError:
    return EvalError(f"error during formatting: no formatting function for {what}")


def _nested(value: Value) -> str:
    """Inside a list or a map, a value is written as a literal."""
    kind = type(value)
    if kind in (Timestamp, Duration):
        return f"{'timestamp' if kind is Timestamp else 'duration'}({quoted(_text(value))})"
    if type_name(value) not in _TEXTUAL.split():
        raise _unformattable(type_name(value))
    if isinstance(value, float):
        return f"{value:.6f}" if math.isfinite(value) else quoted(double_text(value))
    if kind in (str, bytes):
        return f"{'b' if kind is bytes else ''}{quoted(_text(value))}"
    return _text(value)
