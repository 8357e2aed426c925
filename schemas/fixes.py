"""Applies a finding's fix to the source that it was made for."""

import re
from collections.abc import Mapping

from schemas.codes import BAD_ARGUMENT
from schemas.findings import Fix, InputError


def line_end(file: str) -> re.Pattern[str]:
    """What ends a line in a file. In Go alone, a carriage return by itself does not."""
    return re.compile(r"\r?\n" if file.lower().endswith(".go") else r"\r\n?|\n")


def apply_fix(files: Mapping[str, str], fix: Fix) -> dict[str, str]:
    """The files after a fix.

    Every edit's position is in the text as it was. Insertions at one place keep their order.
    """
    fixed = dict(files)
    for name in {edit.file for edit in fix.edits}:
        text = files.get(name, "")
        # Columns do not count a byte order mark.
        first = int(text.startswith("\ufeff"))
        starts = [first, *(end.end() for end in line_end(name).finditer(text)), len(text) + 1]
        edits = [edit for edit in fix.edits if edit.file == name]
        if any(max(edit.line, edit.end_line) > len(starts) for edit in edits):
            raise InputError(BAD_ARGUMENT.at("The fix was made for another text.", file=name))
        spans = [
            (starts[e.line - 1] + e.column - 1, starts[e.end_line - 1] + e.end_column - 1, e.text)
            for e in edits
        ]
        parts, position = [], 0
        for start, end, replacement in sorted(spans, key=lambda span: span[:2]):
            parts += [text[position:start], replacement]
            position = max(position, end)
        fixed[name] = "".join(parts) + text[position:]
    return fixed
