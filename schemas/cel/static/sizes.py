"""Sizes in a cost estimate, which stop growing at the top of 64 bits."""

from __future__ import annotations

import math
from typing import NamedTuple

TOP = 2**64 - 1
PER_CHARACTER = 0.1
PER_PATTERN_CHARACTER = 0.25


def scaled(amount: int, factor: float = PER_CHARACTER) -> int:
    return min(math.ceil(min(amount, TOP) * factor), TOP)


class Size(NamedTuple):
    least: int
    most: int

    def plus(self, other: Size) -> Size:
        return Size(min(self.least + other.least, TOP), min(self.most + other.most, TOP))

    def times(self, other: Size) -> Size:
        return Size(min(self.least * other.least, TOP), min(self.most * other.most, TOP))

    def either(self, other: Size) -> Size:
        return Size(min(self.least, other.least), max(self.most, other.most))


def exactly(amount: int) -> Size:
    return Size(amount, amount)


UNKNOWN = Size(0, TOP)
ONE = exactly(1)


class Contents(NamedTuple):
    """The sizes of what a list or map built by the expression holds."""

    kind: str
    keys: Size
    values: Size

    def either(self, other: Contents) -> Contents:
        return Contents(self.kind, self.keys.either(other.keys), self.values.either(other.values))


class Trail(NamedTuple):
    """The steps from a variable to a value: field names, `@items`, `@keys` and `@values`.

    The server keeps these in Go slices. Two trails that extend one with room to spare share a
    cell, and the later overwrites the earlier. That changes estimates, so it happens here too.
    """

    cells: list[str]
    length: int

    def then(self, step: str) -> Trail:
        cells = self.cells
        if self.length == len(cells):
            cells = cells + [""] * max(len(cells), 1)
        cells[self.length] = step
        return Trail(cells, self.length + 1)

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(self.cells[: self.length])


NO_TRAIL = Trail([], 0)
