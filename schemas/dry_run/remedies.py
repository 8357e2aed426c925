"""Turns a problem's remedy into a fix, with an edit where the text leaves no doubt of it."""

from functools import lru_cache

from schemas.caching.patterns import lazy_pattern
from schemas.documents import Document, Pointer
from schemas.findings import Edit, Fix
from schemas.json_types import value_at
from schemas.problems import Remedy

# A key and a scalar on one line, with no anchor, alias, tag or block.
_ENTRY = lazy_pattern(r"""((?:"[^"]*"|'[^']*'|[^\s"']+) *: *)[^\s&*!|>\[{].*""")
_ITEM = lazy_pattern(r"()[^\s&*!|>\[{].*")
_LINE_END = lazy_pattern(r"\r\n?|\n")
_LONGEST_TEXT = 200_000


# One document may have thousands of findings.
@lru_cache(1)
def _lines(text: str) -> list[str]:
    return _LINE_END.split(text)


def fix_for(remedy: Remedy, document: Document, pointer: Pointer) -> Fix:
    """The fix for a remedy at a place in a document."""
    span = document.span_of(*pointer) if remedy.action else None
    if span is None or len(document.text) > _LONGEST_TEXT:
        return Fix(remedy.title)
    line, column, end_line, end_column = span
    first = document.text_line
    lines = _lines(document.text)[line - first : end_line - first + 1]
    before, after = lines[0][: column - 1], lines[-1][end_column - 1 :]
    if remedy.action == "write":
        shape = _ITEM if isinstance(pointer[-1], int) else _ENTRY
        found = shape.fullmatch(lines[0][column - 1 : end_column - 1]) if len(lines) == 1 else None
        edits = (
            [Edit(document.file, line, column + len(found[1]), *span[2:], remedy.text)]
            if found
            else []
        )
        return Fix(remedy.title, tuple(edits))
    siblings = value_at(document.value, pointer[:-1])
    has_own_lines = not before.strip() and (not after.strip() or after.lstrip().startswith("#"))
    # In braces the comma before it would be left over, and an anchor may be in use.
    is_safe = "&" not in "".join(lines) and not document.text.lstrip().startswith(("{", "["))
    if not (has_own_lines and is_safe and isinstance(siblings, dict) and len(siblings) > 1):
        return Fix(remedy.title)
    return Fix(remedy.title, (Edit(document.file, line, 1, end_line + (end_column > 1), 1, ""),))
