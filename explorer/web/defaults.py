"""Which lines of a stored object fold away, so that the user's own stay readable."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Fold(NamedTuple):
    """Neighbouring lines that hold only defaults. They count from 1, and include `last`."""

    first: int
    last: int
    defaults: int


def folds(lines: Sequence[str], starts: Collection[int]) -> list[Fold]:
    """The folds of some YAML, given the lines on which its defaults start.

    A line that opens an item of a list stays, as without its dash two items would read as one.
    """
    found: list[Fold] = []
    for first in sorted(starts):
        line, last = lines[first - 1], first
        if found and first <= found[-1].last:
            found[-1] = found[-1]._replace(defaults=found[-1].defaults + 1)
            continue
        if line.lstrip().startswith("- "):
            continue
        indent = " " * (len(line) - len(line.lstrip()))
        while last < len(lines) and lines[last].startswith((f"{indent} ", f"{indent}- ")):
            last += 1
        if found and found[-1].last == first - 1:
            found[-1] = Fold(found[-1].first, last, found[-1].defaults + 1)
        else:
            found.append(Fold(first, last, 1))
    return found
