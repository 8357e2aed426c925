"""Struct tags, read as Go's reflect package reads them."""

import re

from schemas.generators.markers.tokens import BadSyntax, unquote

_ENTRY = re.compile(r' *([^\x00-\x20:"\x7f]+):("(?:[^"\\]|\\.)*")')


def literal_value(literal: str) -> str:
    """The value of a Go string literal, or nothing if it is malformed."""
    try:
        return unquote(literal)
    except BadSyntax:
        return ""


def tag_value(tag: str, key: str) -> str | None:
    """Reading stops at the first entry that is malformed, such as `json: "name"`."""
    position = 0
    while entry := _ENTRY.match(tag, position):
        if entry[1] == key:
            return literal_value(entry[2])
        position = entry.end()
    return None
