"""Finds, of many files, those that have the most folders in common with another."""

from collections.abc import Iterable
from itertools import accumulate


class Nearness:
    """An index of numbered paths, by each of their prefixes."""

    def __init__(self, numbered: Iterable[tuple[int, str]]) -> None:
        self._by_start: dict[str, list[int]] = {"": []}
        for number, path in numbered:
            for start in _starts(path):
                self._by_start.setdefault(start, []).append(number)

    def nearest(self, path: str) -> tuple[int, list[int]]:
        """The most leading steps that any path shares with this one, and those paths' numbers."""
        shared = [start for start in _starts(path) if start in self._by_start]
        return len(shared) - 1, self._by_start[shared[-1]]


def _starts(path: str) -> Iterable[str]:
    return accumulate((f"{step}/" for step in path.split("/")), initial="")
