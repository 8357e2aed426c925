"""Applies a finding's fix to the source that it was made for."""

from collections.abc import Mapping
from itertools import accumulate

from schemas.codes import BAD_ARGUMENT
from schemas.findings import Fix, Unusable


def apply_fix(files: Mapping[str, str], fix: Fix) -> dict[str, str]:
    """Every edit's position is in the text as it was. Insertions at one place keep their order."""
    fixed = dict(files)
    for name in {edit.file for edit in fix.edits}:
        text = files.get(name, "")
        # Columns do not count a byte order mark.
        first = int(text.startswith("\ufeff"))
        lines = text[first:].split("\n")
        starts = list(accumulate((len(line) + 1 for line in lines), initial=first))
        if any(max(e.line, e.end_line) > len(starts) for e in fix.edits if e.file == name):
            raise Unusable(BAD_ARGUMENT.at("The fix was made for another text.", file=name))
        spans = [
            (starts[e.line - 1] + e.column - 1, starts[e.end_line - 1] + e.end_column - 1, e.text)
            for e in fix.edits
            if e.file == name
        ]
        parts, position = [], 0
        for start, end, replacement in sorted(spans, key=lambda span: span[:2]):
            parts += [text[position:start], replacement]
            position = max(position, end)
        fixed[name] = "".join(parts) + text[position:]
    return fixed
