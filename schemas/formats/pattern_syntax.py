"""A regular expression's syntax tree, for the code that writes or compares matching strings.

This is the only module that uses Python's private `re._parser`. RE2 does not expose its tree, and
no public module does.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

END_OF_UNICODE = 0x110000


class Characters(NamedTuple):
    """Matches one character out of a set."""

    # Code points from the first of a pair up to, and not including, the second.
    ranges: tuple[tuple[int, int], ...]

    def has(self, code_point: int) -> bool:
        return any(start <= code_point < end for start, end in self.ranges)

    def complement(self) -> Characters:
        edges = sorted({0, END_OF_UNICODE, *(edge for pair in self.ranges for edge in pair)})
        return Characters(tuple(pair for pair in pairwise(edges) if not self.has(pair[0])))


class Repeat(NamedTuple):
    """Matches its body several times. `most` is None where there is no upper bound."""

    least: int
    most: int | None
    body: list[Part]


class Alternatives(NamedTuple):
    """Matches any one of its choices."""

    choices: list[list[Part]]


class Assertion(NamedTuple):
    """Matches no text. `sign` is `^` or `$`, and empty for any other, such as a word boundary."""

    sign: str


Part: TypeAlias = Characters | Repeat | Alternatives | Assertion

DOT = Characters(((10, 11),)).complement()
# As RE2 has them, which is in ASCII alone.
_CLASSES = {
    "DIGIT": Characters(((48, 58),)),
    "WORD": Characters(((48, 58), (65, 91), (95, 96), (97, 123))),
    "SPACE": Characters(((9, 11), (12, 14), (32, 33))),
}
_ANCHORS = {"AT_BEGINNING": "^", "AT_END": "$"}


def parse_pattern(pattern: str) -> list[Part] | None:
    """Returns the parts that must match in turn, or None if Python cannot parse the pattern."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _sequence(import_module("re._parser").parse(pattern))
    except (re.error, OverflowError):
        return None


def _sequence(tree: Any) -> list[Part]:
    return [part for operator, operand in tree for part in _parts(str(operator), operand)]


def _parts(operator: str, operand: Any) -> Iterator[Part]:
    if operator == "SUBPATTERN":
        yield from _sequence(operand[-1])
    elif operator == "BRANCH":
        yield Alternatives([_sequence(each) for each in operand[1]])
    elif operator in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, body = operand
        yield Repeat(least, None if str(most) == "MAXREPEAT" else most, _sequence(body))
    elif operator in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
        yield _characters(operator, operand)
    else:
        yield Assertion(_ANCHORS.get(str(operand), ""))


def _characters(operator: str, operand: Any) -> Characters:
    if operator == "ANY":
        return DOT
    if operator == "RANGE":
        return Characters(((operand[0], operand[1] + 1),))
    if operator == "CATEGORY":
        listed, is_negated = _CLASSES[str(operand).rpartition("_")[2]], "_NOT_" in str(operand)
    elif operator == "IN":
        is_negated = str(operand[0][0]) == "NEGATE"
        members = [_characters(str(name), value) for name, value in operand[is_negated:]]
        listed = Characters(tuple(pair for each in members for pair in each.ranges))
    else:
        listed, is_negated = Characters(((operand, operand + 1),)), operator == "NOT_LITERAL"
    return listed.complement() if is_negated else listed
