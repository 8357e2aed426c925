"""Lines up the names, types, tags and comments of adjacent struct fields, as gofmt does."""

import re
from itertools import groupby

_FIELD = re.compile(
    r"(?P<indent>\t+)(?:(?P<names>\w+(?:, \w+)*) +)?(?P<type>[\w.*\[\]]+(?:\{\})?)"
    r"(?: +(?P<tag>`[^`]*`))?(?: +(?P<comment>//.*))?"
)


def is_field(line: str) -> bool:
    return _FIELD.fullmatch(line) is not None


def aligned(lines: list[str]) -> list[str]:
    result: list[str] = []
    for _, group in groupby(lines, key=is_field):
        run = list(group)
        fields = list(filter(None, map(_FIELD.fullmatch, run)))
        # Without a tag, `return x` looks like a field too.
        result += _as_table(fields) if any(each["tag"] for each in fields) else run
    return result


def _as_table(fields: list[re.Match[str]]) -> list[str]:
    rows = [_cells(each) for each in fields]
    for column in range(max(map(len, rows))):
        # A column spans the adjacent rows that go on after it.
        for goes_on, group in groupby(rows, key=lambda row: len(row) > column + 1):
            block = list(group) if goes_on else []
            if width := max((len(row[column]) for row in block), default=0):
                for row in block:
                    row[column] = row[column].ljust(width + 1)
    return [each["indent"] + "".join(row) for each, row in zip(fields, rows, strict=True)]


def _cells(field: re.Match[str]) -> list[str]:
    names, tag, comment = field["names"], field["tag"], field["comment"]
    cells = [names, field["type"]] if names else [field["type"]]
    if tag:
        cells += ["", tag] if names else [tag]
    if comment:
        cells += [comment] if names or tag else ["", comment]
    return cells
