"""Sets and removes the entries of a YAML or JSON document, and leaves the rest as it is written."""

import json
import re
from collections.abc import Mapping

from schemas.documents import Document, Pointer, write_yaml
from schemas.findings import Edit
from schemas.fixes import line_end
from schemas.json_types import JsonValue, mapping, sequence, value_at

# What an anchor names may be used elsewhere, where an edit would change it too.
_ANCHOR = re.compile(r"(?:: +|- +|^ *)&[\w-]+(?:\s*$| +[\[{])", re.MULTILINE)


class YamlEditor:
    """Makes edits to one document."""

    def __init__(self, document: Document) -> None:
        self._document, text = document, document.text
        ending = line_end(document.file)
        self._lines = ending.split(text)
        self._newline = found[0] if (found := ending.search(text)) else "\n"
        # A document with findings may be what was recovered from a template, and not its text.
        self._is_editable = not (document.findings or ("&" in text and _ANCHOR.search(text)))

    def edits(self, entries: Mapping[Pointer, JsonValue]) -> tuple[Edit, ...]:
        """Gives each entry its value, or for None removes it. Empty unless all can be written."""
        if not self._is_editable:
            return ()
        removed = {at for at, value in entries.items() if value is None}
        edits = [self._edit(at, value, removed) for at, value in entries.items()]
        return tuple(filter(None, edits)) if all(edits) else ()

    def _edit(self, at: Pointer, value: JsonValue, removed: set[Pointer]) -> Edit | None:
        document, key = self._document, str(at[-1])
        holder = mapping(value_at(document.value, at[:-1]))
        # A new entry goes before the first that stays.
        kept = [each for each in holder if (*at[:-1], each) not in removed]
        first = document.span_of(*at[:-1], kept[0]) if kept else None
        if first is None:
            return None
        in_braces = self._character_before(*first[:2]) in "{,"
        if key not in holder:
            return self._inserted(first, {key: value}, in_braces) if value is not None else None
        if (span := document.span_of(*at)) is None:
            return None
        line, column, end_line, end_column = span
        if value is None:
            return self._removed(at, list(holder), in_braces)
        old, new, item = sequence(holder[key]), sequence(value), document.span_of(*at, 0)
        lead = self._lines[item[0] - document.text_line][: item[1] - 1] if item else ""
        if item and new[1:] == old and lead.lstrip() == "- ":
            return self._inserted((item[0], item[1] - 2), new[:1], False)
        # A block scalar ends with its last line break.
        text = self._written({key: value}, column, in_braces) + self._newline * (end_column == 1)
        return Edit(document.file, line, column, end_line, end_column, text)

    def _inserted(self, before: tuple[int, ...], value: JsonValue, in_braces: bool) -> Edit:
        line, column = before[:2]
        gap = ", " if in_braces else self._newline + " " * (column - 1)
        text = self._written(value, column, in_braces) + gap
        return Edit(self._document.file, line, column, line, column, text)

    def _removed(self, at: Pointer, keys: list[str], in_braces: bool) -> Edit | None:
        """Removes an entry's lines, or if it shares them all up to its neighbour."""
        document, index = self._document, keys.index(str(at[-1]))
        span = document.span_of(*at)
        if span is None or len(keys) == 1:
            return None
        line, column, end_line, end_column = span
        if not (in_braces or self._lines[line - document.text_line][: column - 1].strip()):
            is_last_line = end_line - document.text_line + 1 == len(self._lines)
            end = (end_line, end_column) if end_column == 1 or is_last_line else (end_line + 1, 1)
            return Edit(document.file, line, 1, *end, "")
        is_last = index + 1 == len(keys)
        if (other := document.span_of(*at[:-1], keys[index - 1 if is_last else index + 1])) is None:
            return None
        stretch = (*other[2:], *span[2:]) if is_last else (*span[:2], *other[:2])
        return Edit(document.file, *stretch, "")

    def _written(self, value: JsonValue, column: int, in_braces: bool) -> str:
        if in_braces:
            return json.dumps(value, ensure_ascii=False)[1:-1]
        return write_yaml(value).rstrip("\n").replace("\n", self._newline + " " * (column - 1))

    def _character_before(self, line: int, column: int) -> str:
        """The last one before a position that is not white space or in a comment."""
        index = line - self._document.text_line
        before = self._lines[index][: column - 1].rstrip()
        while not before and index > 0:
            index -= 1
            before = re.sub(r"(^|\s)#.*", "", self._lines[index]).rstrip()
        return before[-1:] or ":"
