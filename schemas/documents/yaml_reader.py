"""Reads YAML by Go's rules. PyYAML is slow to import, and only unusual text needs it."""

import re
from collections.abc import Callable, Iterator

from schemas.caching.patterns import lazy_pattern
from schemas.documents import scalars
from schemas.documents.block_yaml import Unusual, is_blank, read_block
from schemas.documents.document import Document
from schemas.documents.parse_budget import ParseBudget
from schemas.findings import InputError
from schemas.json_types import JsonValue

_SEPARATOR = lazy_pattern(r"\n(?=\ufeff?---(?:\s|$))")
# The same where there is no byte order mark. A search for fixed text is far quicker.
_PLAIN_SEPARATOR = re.compile(r"\n---(?=\s|$)")
_DIRECTIVES = lazy_pattern(r"^%(?:YAML|TAG) .*+\s*+\Z", re.MULTILINE)


def split_documents(text: str) -> Iterator[tuple[int, str]]:
    """Each document's first line and text. Like kubectl, cuts at every `---` in column one."""
    line = 1
    start = 0
    separator = _SEPARATOR if "\ufeff" in text else _PLAIN_SEPARATOR
    for end in [*(found.start() + 1 for found in separator.finditer(text)), len(text)]:
        chunk = text[start:end].removeprefix("\ufeff")
        lines = chunk.count("\n")
        if start == 0 and end < len(text) and lines < 100 and "%" in chunk:
            chunk = _DIRECTIVES.sub("", chunk)
        yield line, chunk
        line += lines
        start = end


def read_yaml(
    text: str,
    file: str,
    budget: ParseBudget,
    first_line: int = 1,
    resolve: Callable[[str], JsonValue] = scalars.resolve,
) -> Document | None:
    """Reads the text of one document. None if it holds nothing."""
    if resolve is scalars.resolve:
        try:
            value, skipped = read_block(text, _read_lines)
        except Unusual:
            if is_blank(text):
                return None
        else:
            lines = first_line + skipped, first_line + text.count("\n")
            return Document(value, file, *lines, (), text, first_line, block_text=text)
    from schemas.documents.yaml_events import read_events

    return read_events(text, file, budget, first_line, resolve)


def _read_lines(text: str) -> JsonValue:
    from schemas.documents.yaml_events import read_events

    try:
        document = read_events(text, "", budget := ParseBudget())
    except InputError:
        raise Unusual from None
    # An alias counts against the budget of the whole input.
    if document is None or document.findings or budget.aliased_values:
        raise Unusual
    return document.value
