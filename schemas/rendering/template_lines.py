"""Finds the line of a Helm template that wrote a field, by the keys and indentation around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from schemas.formats import compile_pattern

_ACTION = re.compile(r"\{\{(?:(?!\{\{|\}\}).)*+\}\}", re.DOTALL)
_KEY = re.compile(r"""( *(?:- +)*)(?:["']?([^\s"':#{-][^\s"':]*+)["']?:(?:\s|$))?""")
_OPENER = re.compile(r"\{\{-?\s*(if|with|range|define|block|end)\b([^}]*)")
_VALUES = re.compile(r"(?<![\w)])(?:\$\w*)?\.Values((?:\.\w+)+)")
_RELATIVE = re.compile(r"(?<![\w)$.])\.((?:\w+(?:\.\w+)*)?)(?![\w.])")
_INCLUDE = re.compile(r'\b(?:include|template)\s+"([^"]+)"')
_LONGEST = 2000
_NEIGHBOURS = 4

Keys = tuple[str, ...]


class Line(NamedTuple):
    """A line of a template that writes something."""

    number: int
    text: str
    # Of the mappings that it is in, and then its own key if it has one. Lists do not count.
    keys: Keys
    has_key: bool
    # The value that `.` stands for, where an enclosing `with` or `range` tells.
    scope: Keys | None
    # The `define` that it is in.
    define: str

    @property
    def values(self) -> list[Keys]:
        """The paths in the chart's values that its actions read."""
        actions = " ".join(_ACTION.findall(self.text))
        return _values_read(actions, self.scope)

    @property
    def includes(self) -> list[str]:
        return _INCLUDE.findall(self.text)

    def could_write(self, rendered: str) -> bool:
        parts = _ACTION.split(self.text.strip().lstrip("- "))
        pattern = compile_pattern(f"^{'.*'.join(re.escape(each.strip()) for each in parts)}$")
        return bool(any(parts) and pattern and pattern.search(rendered.strip().lstrip("- ")))


def _values_read(actions: str, scope: Keys | None) -> list[Keys]:
    actions = re.sub(r'"[^"]*"', "", actions)
    found = [tuple(each[1:].split(".")) for each in _VALUES.findall(actions)]
    relative = _RELATIVE.findall(actions) if scope is not None else []
    return found + [(*(scope or ()), *filter(None, each.split("."))) for each in relative]


def template_lines(template: str) -> Iterator[Line]:
    holders: list[tuple[int, str]] = []
    # Whether the last key has no value yet. A list under it may be no further in than it is.
    is_open = False
    blocks: list[tuple[Keys | None, str]] = [(None, "")]
    for number, text in enumerate(template.split("\n"), 1):
        text, (scope, define) = text[:_LONGEST], blocks[-1]
        for word, rest in _OPENER.findall(text):
            if word == "end":
                blocks = blocks[:-1] or blocks
            elif word == "if":
                blocks.append(blocks[-1])
            elif word in ("define", "block"):
                blocks.append((None, "".join(rest.split('"')[1:2])))
                holders = []
            else:
                blocks.append((next(iter(_values_read(rest, scope)), None), define))
        literal = _ACTION.sub("", text).strip()
        if text.startswith("---"):
            holders = []
        elif literal and not literal.startswith("#"):
            start = _KEY.match(text)
            assert start
            indent, key = len(start[1]), start[2]
            holders = [each for each in holders if each[0] < indent]
            holders += [(indent, key)] if key else []
            is_open = bool(key) and text.rstrip().endswith(":")
            yield Line(number, text, tuple(x for _, x in holders), bool(key), scope, define)
        elif not literal and text.strip() and not _OPENER.search(text):
            written = re.search(r"indent\s+(\d{1,3})", text)
            indent = int(written[1]) if written else len(text) - len(text.lstrip())
            inside = [x for x in holders if x[0] < indent + is_open]
            yield Line(number, text, tuple(x for _, x in inside), False, scope, define)


def likeliest(lines: Sequence[Line], keys: Keys, rendered: Sequence[str], at: int) -> Line | None:
    """Of the lines with just these keys, the one that is most like `rendered[at]` and its
    neighbours. A template may have several objects, containers or branches."""
    kind = next((each for each in rendered if each.startswith("kind:")), "")
    near = rendered[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]

    def likeness(index: int) -> tuple[bool, bool, int, int, bool]:
        kinds = (x for x in reversed(lines[: index + 2]) if x.keys == ("kind",))
        around = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        alike = sum(
            1 + ("{{" not in line.text) for line in around if any(map(line.could_write, near))
        )
        is_kind = next((line.could_write(kind) for line in kinds), True)
        adjacent = sum(
            lines[index + step].could_write(rendered[at + step])
            for step in (-1, 1)
            if 0 <= index + step < len(lines) and 0 <= at + step < len(rendered)
        )
        return (
            is_kind,
            lines[index].could_write(rendered[at]),
            adjacent,
            alike,
            lines[index].has_key,
        )

    found = [index for index, line in enumerate(lines) if line.keys == keys]
    found = [
        index for index in found if lines[index].has_key or lines[index].could_write(rendered[at])
    ]
    return lines[max(found, key=likeness)] if found else None
