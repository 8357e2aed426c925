"""Phrases that many messages share."""

from collections.abc import Iterable


def first_few(names: Iterable[str], most: int = 3) -> str:
    """The first names with commas between them, and then a count of the rest."""
    names = list(names)
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def counted(number: int, noun: str) -> str:
    """Such as `1 field` or `1,200 fields`."""
    return f"{number:,} {noun}" + "s" * (number != 1)
