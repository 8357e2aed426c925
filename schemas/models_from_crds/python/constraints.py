"""The keywords that pydantic checks as the server does, as arguments of `Field`."""

import re
from functools import lru_cache

from schemas.formats import compile_pattern
from schemas.json_types import JsonObject, text
from schemas.models_from_crds.python.source import Code, literal

_SIZES = {"str": "Length", "list": "Items", "dict": "Properties"}
_NUMBERS = ("int", "Int32", "Int64", "float")
_BOUNDS = {"minimum": ("ge", "gt"), "maximum": ("le", "lt")}
# What Rust's regex and RE2 read alike. In Rust \d, \w and \s know Unicode, and sets can be joined.
_ESCAPE = r"\\[-.+*?()\[\]{}|^$/\\nt]"
_PORTABLE = re.compile(
    rf"(?:[^\\\[\]{{}}(]|{_ESCAPE}|\(\?:|\((?!\?)|\{{\d+(?:,\d*)?\}}"
    rf"|\[(?:(?!&&|--|~~)(?:[^\\\[\]]|{_ESCAPE}))++\])*+"
)
# Rust refuses a pattern whose repeats expand too far.
_MOST_REPEATS = 2000


def field_arguments(base: str, keywords: JsonObject) -> tuple[list[Code], JsonObject]:
    """The arguments for a type such as `str` or `list`, and the keywords that they give."""
    arguments: list[Code] = []
    given: JsonObject = {}

    def say(name: str, key: str) -> None:
        arguments.append(f"{name}={literal(keywords[key])}")
        given[key] = keywords[key]

    def whole(key: str, least: int) -> bool:
        return type(value := keywords.get(key)) is int and least <= value < 2**53

    for side in ("min", "max") if base in _SIZES else ():
        if whole(key := side + _SIZES[base], 0):
            say(f"{side}_length", key)
    if base == "str" and _is_portable(text(keywords.get("pattern"))):
        say("pattern", "pattern")
    for key, names in _BOUNDS.items() if base in _NUMBERS else ():
        if whole(key, -(2**53)):
            is_exclusive = (flag := f"exclusive{key.title()}") in keywords
            say(names[is_exclusive], key)
            given |= {flag: True} if is_exclusive else {}
    if base in _NUMBERS and whole("multipleOf", 1):
        say("multiple_of", "multipleOf")
    return arguments, given


@lru_cache(maxsize=1024)
def _is_portable(pattern: str) -> bool:
    if not (pattern and pattern.isascii() and _PORTABLE.fullmatch(pattern)):
        return False
    if compile_pattern(pattern) is None:
        return False
    return sum(map(int, re.findall(r"[{,](\d{1,9}),?\}", pattern))) <= _MOST_REPEATS
