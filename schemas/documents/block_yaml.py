"""Reads YAML in block style a line at a time, a third sooner than from libyaml's events.

It knows only the commonest forms. libyaml reads each other value, and the whole document if
anything in it is unusual or amiss. So nothing is ever refused here.
"""

import math
import re
from collections.abc import Callable
from functools import lru_cache

from schemas.caching.patterns import lazy_pattern
from schemas.documents.scalars import NUMBER_START, WORDS, resolve
from schemas.json_types import JsonObject, JsonValue

_KEY = r"""([A-Za-z_][-\w./]{0,250}+|"[^"\\\n]{1,250}+"|'[^'\n]{1,250}+'):(?: ++|(?=\n)|\Z)"""
_PLAIN = r"""(?:[^-\s?:,\[\]{}#&*!|>'"%@`]|-(?=\S))[^\n:#]*+"""
_PLAIN += r"(?:(?![:#])|(?:(?::(?=\S)|(?<! )#)[^\n:#]*+)*)"
# The lines after a value that are indented further than its key, or else than its dash.
_FURTHER = r"\1(?(2)(?(3)  )) .*+\n"
_MORE = rf"(?:{_FURTHER}|(?= *+\n)(?: *+\n)+{_FURTHER})*"
# Indentation, a dash and a key. Then no value, or else a plain one or another, with more lines.
_ENTRY = re.compile(
    rf"( *+)(- (?=[^\s#]))?(?:{_KEY})?(?:(?:#.*+)?\n|(?:({_PLAIN})|(.++))\n({_MORE}))"
)
_ONE_LINE = lazy_pattern(rf"""(?:"([^"\\]*+)"|'([^']*+)'|({_PLAIN})) *+(?:(?<= )#.*+)?""")
_ITEM = r"""(?:(?:--?)?[\w/$][-\w./=]*+(?::[\w/][-\w./=]*+)?|"[^"\\]*+"|'[^']*+')"""
_ITEMS = lazy_pattern(_ITEM)
_FLAT_LIST = lazy_pattern(rf"\[ *+(?:{_ITEM}(?:, *+{_ITEM})* *+)?\]")
_LONE_ITEM = lazy_pattern(f"- {_ITEM}")
_PAIR = rf"([A-Za-z_][-\w./]{{0,250}}+): ++({_ITEM})"
_PAIRS = lazy_pattern(_PAIR)
_FLAT_MAP = lazy_pattern(rf"\{{ *+(?:{_PAIR}(?:, *+{_PAIR})* *+)?\}}")
_KEEPS_BLANK_LINES = lazy_pattern(r"[|>]\d?\+")
_GAP = r"[ \n]*+(?:#.*+[ \n]*+)*"
_START = re.compile(rf"(?:---(?: ++#.*+| *+)\n)?+{_GAP}")
_KEY_AND_GAP = lazy_pattern(_KEY + _GAP)
# Well within the limit on nesting, for the lines and for a value that libyaml reads.
_DEEPEST = 90
_QUOTES = "\"'"
_MARKS = "[{-:?"
_PLAIN_BYTES = bytes(range(32, 127)) + b"\n"
# No value that is read is a tuple.
_FOR_LIBYAML: JsonValue = ()

Container = JsonObject | list[JsonValue]
# Reads some lines by libyaml. It raises `Unusual` where the reader would have anything to say.
ReadLines = Callable[[str], JsonValue]


class Unusual(Exception):
    """The text is for libyaml to read."""


def read_block(text: str, read_lines: ReadLines) -> tuple[JsonValue, int]:
    """The value, and the count of lines before it. Raises `Unusual`."""
    start = _first_entry(text)
    if start == len(text) or text[-1] != "\n" or not _is_printable(text):
        raise Unusual
    top: JsonObject = {}
    container: Container = top
    # The container's indentation, and its last key if the lines below may hold that key's value.
    column, opened = -1, "value"
    stack: list[tuple[Container, int]] = []
    value: JsonValue
    entries = _ENTRY.findall(text, text.rfind("\n", 0, start) + 1)
    for indent, dash, key, plain, other, more in entries:
        if not (key or dash):
            if plain or other:
                raise Unusual
            continue
        at = len(indent)
        if opened and (at > column or (dash and at == column)):
            assert type(container) is dict
            stack.append((container, column))
            below: Container = [] if dash else {}
            container[opened] = below
            container, column = below, at
            if len(stack) > _DEEPEST:
                raise Unusual
        else:
            while at < column or (at == column and not dash and type(container) is list):
                container, column = stack.pop()
            if at != column or (dash and type(container) is dict):
                raise Unusual

        if plain and not more:
            value = plain = plain.rstrip(" ")
            if plain in WORDS or plain[0] in NUMBER_START:
                value = _finite(resolve(plain))
        elif plain or other:
            is_literal = more and other in ("|", "|-")
            value = _literal(more, other == "|") if is_literal else _value(plain, other, more)
            if value is _FOR_LIBYAML and not (key or more) and _LONE_ITEM.fullmatch(other):
                value = [_flat_item(other[2:])]
            elif value is _FOR_LIBYAML:
                value = _by_libyaml(indent + dash, key, f"{plain}{other}\n{more}", read_lines)
        else:
            value = None

        if not key:
            assert type(container) is list
            container.append(value)
            opened = ""
            continue
        if type(container) is list:
            stack.append((container, column))
            item: JsonObject = {}
            container.append(item)
            container, column = item, column + 2
        if key in WORDS:
            raise Unusual
        if key[0] in _QUOTES:
            key = key[1:-1]
        if key in container:
            raise Unusual
        container[key] = value
        opened = "" if plain or other else key
    return top["value"], text.count("\n", 0, start)


def is_blank(text: str) -> bool:
    """Whether a document surely has only comments, as a licence before the first `---` does."""
    return _first_entry(text) == len(text) and _is_printable(text)


def _finite(value: JsonValue) -> JsonValue:
    if type(value) is float and not math.isfinite(value):
        raise Unusual
    return value


def _is_printable(text: str) -> bool:
    """Tabs, carriage returns and the rarer line breaks are not."""
    rest = text.encode(errors="surrogatepass").translate(None, _PLAIN_BYTES)
    return not rest or rest.decode(errors="surrogatepass").isprintable()


def _first_entry(text: str) -> int:
    found = _START.match(text)
    return found.end() if found else 0


def _value(plain: str, other: str, more: str) -> JsonValue:
    """A quoted string, a value with a comment, a short collection, or folded lines."""
    if not more:
        if other == "{}":
            return {}
        if _FLAT_LIST.fullmatch(other):
            return _flat_list(other)
        if other[:1] == "{" and _FLAT_MAP.fullmatch(other):
            return _flat_map(other)
        if found := _ONE_LINE.fullmatch(other):
            return (
                _finite(resolve(found[3].rstrip(" "))) if found[3] else found[1] or found[2] or ""
            )
    if plain and (" #" not in more and ": " not in more and ":\n" not in more):
        return _folded(plain, more)
    if other[:1] != "'" or type(quoted := _folded(other, more)) is not str:
        return _FOR_LIBYAML
    is_closed = quoted[1:].endswith("'") and "'" not in quoted[1:-1].replace("''", "")
    return quoted[1:-1].replace("''", "'") if is_closed else _FOR_LIBYAML


def _flat_list(written: str) -> JsonValue:
    return list(map(_flat_item, _ITEMS.findall(written)))


def _flat_map(written: str) -> JsonValue:
    pairs = _PAIRS.findall(written)
    value = {key: _flat_item(item) for key, item in pairs}
    return value if len(value) == len(pairs) and WORDS.keys().isdisjoint(value) else _FOR_LIBYAML


def _flat_item(written: str) -> JsonValue:
    return written[1:-1] if written[0] in _QUOTES else resolve(written)


def _folded(first: str, more: str) -> JsonValue:
    lines = [line.strip(" ") for line in f"{first}\n{more}".splitlines()]
    return " ".join(lines) if all(lines) else _FOR_LIBYAML


def _literal(more: str, keeps_last_break: bool) -> JsonValue:
    """If its first and last lines have text, and each other is indented as far or is empty."""
    margin = f"\n{more[: len(more) - len(more.lstrip(' '))]}"
    lines = f"\n{more[:-1]}"
    parts = lines.split(margin)
    others = lines.count("\n") + 1 - len(parts)
    is_even = not others or others == lines.count("\n\n")
    if not is_even or lines.rstrip(" ").endswith("\n") or lines[len(margin)] == "\n":
        return _FOR_LIBYAML
    return "\n".join(parts)[1:] + "\n" * keeps_last_break


def _by_libyaml(before: str, key: str, written: str, read_lines: ReadLines) -> JsonValue:
    """An entry with all its lines is a document by itself, if it keeps no blank lines after it."""
    if "+" in written and _KEEPS_BLANK_LINES.search(written):
        raise Unusual
    value = read_lines(f"{' ' * len(before)}{key}: {written}" if key else before + written)
    assert isinstance(value, dict | list)
    inner: JsonValue = next(iter(value.values() if isinstance(value, dict) else value))
    if isinstance(inner, dict | list) and sum(map(written.count, _MARKS)) > _DEEPEST:
        raise Unusual
    return inner


def block_offset(text: str, pointer: tuple[str | int, ...]) -> int | None:
    """Where a key or item starts, or its nearest ancestor, in text that `read_block` has read.

    None if not even the first step is there. Raises `Unusual` for a place that libyaml read.
    """
    found, first, parent_column = None, _first_entry(text), -1
    for step in pointer:
        line_start = text.rfind("\n", 0, first) + 1
        column, is_list = first - line_start, text.startswith("- ", first)
        is_inline = found is not None and found >= line_start
        if is_inline and not (found == first and _KEY_AND_GAP.match(text, first)):
            raise Unusual
        # A list may be as far out as its key.
        if first == len(text) or column + is_list <= parent_column:
            break
        if not (entry := (_item if is_list else _field)(text, first, column, step)):
            break
        (found, first), parent_column = entry, column
    return found


def _item(text: str, first: int, column: int, step: str | int) -> tuple[int, int] | None:
    if type(step) is not int or step < 0:
        return None
    start, next_line = first, _indented_at_most(column).search
    for _ in range(step):
        line = next_line(text, start)
        if not (line and len(line[0]) > column and text.startswith("- ", start := line.end())):
            return None
    return start + 2, start + 2


def _field(text: str, first: int, column: int, step: str | int) -> tuple[int, int] | None:
    """Where the key starts, and where the next thing after it does."""
    if (name := f"{step}") not in text:
        return None
    margin = "\n" + " " * column
    for quote in ("", '"', "'"):
        written = f"{quote}{name}{quote}:"
        start = first
        if not text.startswith(written, first):
            if (line := text.find(margin + written, first)) < 0:
                continue
            # It may belong to a later mapping.
            if column and _indented_at_most(column - 1).search(text, first, line):
                continue
            start = line + len(margin)
        if (key := _KEY_AND_GAP.match(text, start)) and step == (
            key[1][1:-1] if key[1][0] in _QUOTES else key[1]
        ):
            return start, key.end()
    return None


@lru_cache(128)
def _indented_at_most(column: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,{column}}}+(?=[^ \n#])")
