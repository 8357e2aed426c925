"""The line of each key and item of a TOML text, which tomllib does not give."""

import re
import tomllib
from collections import Counter

from schemas.documents import Pointer

_STRING = (
    r'"""(?:\\.|[^\\])*?"{3,5}' r"|'''.*?'{3,5}" r'|"(?:\\.|[^"\\])*"' r"|'[^']*'"
)  # fmt: skip
_NAME = r"""(?:[\w-]+|"(?:\\.|[^"\\])*"|'[^']*')"""
_KEY = re.compile(rf"[ \t]*{_NAME}(?:[ \t]*\.[ \t]*{_NAME})*[ \t]*")
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}#\n]+", re.DOTALL)
_BETWEEN = re.compile(r"(?:[\s,]|#[^\n]*)*")


def lines_in(text: str) -> dict[Pointer, int]:
    """The text must be one that tomllib has read."""
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._line = text, 0, 1
        self._lines: dict[Pointer, int] = {}
        # How many tables each `[[array]]` has so far.
        self._lengths = Counter[Pointer]()

    def scan(self) -> dict[Pointer, int]:
        table: Pointer = ()
        while self._next():
            if self._next() == "[":
                table = self._header()
            else:
                self._entry(table)
        return self._lines

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._at)
        taken = found[0] if found else self._text[self._at :]
        self._at += len(taken)
        self._line += taken.count("\n")
        return taken

    def _next(self) -> str:
        """The next character that is no space, comma or comment."""
        self._take(_BETWEEN)
        return self._text[self._at : self._at + 1]

    def _key(self, table: Pointer) -> Pointer:
        level = tomllib.loads(f"{self._take(_KEY)}= 0")
        while level:
            if table in self._lengths:
                table = (*table, self._lengths[table] - 1)
            ((name, level),) = level.items()
            table = (*table, name)
            self._lines.setdefault(table, self._line)
        return table

    def _header(self) -> Pointer:
        brackets = 1 + self._text.startswith("[[", self._at)
        self._at += brackets
        table = self._key(())
        self._at += brackets
        if brackets == 2:
            self._lengths[table] += 1
            table = (*table, self._lengths[table] - 1)
            self._lines[table] = self._line
        return table

    def _entry(self, table: Pointer) -> None:
        key = self._key(table)
        self._at += len("=")
        self._value(key)

    def _value(self, at: Pointer) -> None:
        start = self._next()
        self._lines.setdefault(at, self._line)
        if start not in "[{":
            self._take(_SCALAR)
            return
        self._at += 1
        index = 0
        while self._next() not in "]}":
            if start == "[":
                self._value((*at, index))
                index += 1
            else:
                self._entry(at)
        self._at += 1
