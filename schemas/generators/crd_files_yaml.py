"""YAML with the order, quotes and line breaks that controller-gen gives it.

Upstream: go.yaml.in/yaml/v2, whose emitter is a port of libyaml's
"""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cmp_to_key
from itertools import takewhile

import yaml

from schemas.documents import scalars
from schemas.json_types import JsonValue

_SEXAGESIMAL = r"[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?"
_CLOCK = r"\d\d?:\d\d?:\d\d?(\.\d+)?"
_TIMESTAMP = rf"\d{{4}}-\d\d?-\d\d?([Tt]{_CLOCK}(Z|[-+]\d\d:\d\d)| {_CLOCK})?"
_READ_OTHERWISE = re.compile(f"{_SEXAGESIMAL}|{_TIMESTAMP}")


def go_yaml(value: JsonValue) -> str:
    """One document, without `---`."""
    start = yaml.StreamStartEvent(), yaml.DocumentStartEvent(explicit=False)
    end = yaml.DocumentEndEvent(explicit=False), yaml.StreamEndEvent()
    events = [*start, *_events(value), *end]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True)
    # libyaml alone closes a stream that has a block of text with blank lines at its end.
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def _events(value: JsonValue) -> Iterator[yaml.Event]:
    if isinstance(value, Mapping):
        yield yaml.MappingStartEvent(None, None, True, flow_style=False)
        for key in sorted(value, key=cmp_to_key(_key_order)):
            yield from _events(key)
            yield from _events(value[key])
        yield yaml.MappingEndEvent()
    elif isinstance(value, str):
        is_quoted = scalars.resolve(value) is not value or _READ_OTHERWISE.fullmatch(value)
        yield _scalar(value, "|" if "\n" in value else '"' if is_quoted else "")
    elif value is None or isinstance(value, int):
        yield _scalar("null" if value is None else str(value).lower(), "")
    elif isinstance(value, float):
        yield _scalar(_float(value), "")
    else:
        yield yaml.SequenceStartEvent(None, None, True, flow_style=False)
        for item in value:
            yield from _events(item)
        yield yaml.SequenceEndEvent()


def _scalar(text: str, style: str) -> yaml.Event:
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)


def _float(value: float) -> str:
    """Go's shortest `%g`, but for a whole number, which has become an integer on the way."""
    if value.is_integer() and -(2**63) <= value < 2**64:
        return str(int(value))
    exact = Decimal(repr(value)).normalize()
    if -4 <= exact.adjusted() < 6:
        return f"{exact:f}"
    return f"{exact.scaleb(-exact.adjusted()):f}e{exact.adjusted():+03d}"


def _key_order(first: str, second: str) -> int:
    """Letters come after other characters, and runs of digits go by their value."""
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one == other:
            continue
        if one.isalpha() or other.isalpha():
            return -1 if (one.isalpha(), one) < (other.isalpha(), other) else 1
        is_inside = "".join(takewhile(str.isdecimal, reversed(first[:index]))).strip("0")
        runs = ("".join(takewhile(str.isdecimal, key[index:])) for key in (first, second))
        ours, theirs = (_by_value(run if not is_inside else f"1{run}") for run in runs)
        return -1 if (ours, one) < (theirs, other) else 1
    return len(first) - len(second)


def _by_value(digits: str) -> tuple[int, str, int]:
    significant = digits.lstrip("0")
    return len(significant), significant, len(digits)
