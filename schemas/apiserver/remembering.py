"""A cache for functions of a string. The same few names and quantities fill most objects."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

_MOST, _LONGEST = 1024, 256
_Result = TypeVar("_Result")


def remembered(function: Callable[[str], _Result]) -> Callable[[str], _Result]:
    """Keeps the last results for short strings. A long one is users' data, and is not held."""
    cached = lru_cache(_MOST)(function)
    return wraps(function)(lambda text: cached(text) if len(text) <= _LONGEST else function(text))
