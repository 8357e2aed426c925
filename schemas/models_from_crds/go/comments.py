"""Descriptions as comments that stay text, and that gofmt leaves alone."""

import re
from functools import lru_cache
from typing import NamedTuple

from schemas.models_from_crds.markers import escaped

_BLANK_LINES = re.compile(r"\n{3,}")
_MARKER = re.compile(r"^([^\S\n]*)\+", re.MULTILINE)
_DROPPED = re.compile(r"^(TODO|---)", re.MULTILINE)
# Above a declaration that is not indented, gofmt rewrites lists, code, quotes, links and headings.
_REWRITTEN = re.compile(r"^[^\S\n]|^[#\[]|``|''|\n\n[^\n]*[^.:\n]\n\n", re.MULTILINE)


class Comment(NamedTuple):
    """A description as the lines of a comment."""

    lines: tuple[str, ...]
    # The description that controller-gen reads from them, or None if that is another.
    given: str | None


@lru_cache(maxsize=1 << 14)
def comment(description: str) -> Comment:
    text = "\n".join(_visible(line.rstrip()) for line in description.split("\n"))
    text = _MARKER.sub(r"\1\\+", _BLANK_LINES.sub("\n\n", text).strip("\n"))
    # With the space after the slashes, no line is a directive.
    lines = tuple(f"// {line}".rstrip() for line in text.split("\n")) if text else ()
    return Comment(lines, text if text == description and not _DROPPED.search(text) else None)


def _visible(line: str) -> str:
    return line if line.isprintable() else "".join(x if x in "\t\xa0" else escaped(x) for x in line)


def type_declaration(description: str, markers: list[str], spec: list[str]) -> list[str]:
    """`spec` is what follows the word `type`. Markers stand apart, where gofmt keeps them."""
    doc, marked = comment(description).lines, [f"// {each}" for each in markers]
    if _REWRITTEN.search("\n".join(line[3:] for line in doc)):
        return ["type (", *indented([*doc, *marked, *spec]), ")"]
    return [*marked, *[""] * bool(marked), *doc, f"type {spec[0]}", *spec[1:]]


def indented(lines: list[str]) -> list[str]:
    return [line and f"\t{line}" for line in lines]
