"""A document that was read, and the positions of its values."""

from __future__ import annotations

from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from schemas.documents.block_yaml import Unusual, block_offset
from schemas.findings import Finding
from schemas.json_types import JsonValue, text
from schemas.records import record

if TYPE_CHECKING:
    from schemas.documents.spans import Span

Pointer = tuple[str | int, ...]
# In a longer text, a search for each place could take longer than finding them all.
_LONGEST_SEARCHED = 20_000
_SEARCHES_OF_LONG_TEXT = 30


class Head(NamedTuple):
    """What an object is. A part that is missing, or is no string, is empty."""

    api_version: str
    kind: str
    name: str


def head_of(value: JsonValue) -> Head | None:
    """None unless it is plainly one object: with a kind and metadata, and not like a List."""
    if type(value) is not dict or "items" in value or type(value.get("metadata")) is not dict:
        return None
    if type(kind := value.get("kind")) is not str or not kind or kind.endswith("List"):
        return None
    return Head(text(value.get("apiVersion")), kind, text(value["metadata"].get("name")))


@record()
class Document:
    """One YAML or JSON document, as the JSON value that kubectl would send."""

    value: JsonValue
    file: str
    line: int = 1
    end_line: int = 1
    findings: tuple[Finding, ...] = ()
    text: str = ""
    text_line: int = 1
    # The text that `read_block` read. While that is the document's, places are quick to find.
    block_text: str | None = field(default=None, kw_only=True, compare=False, repr=False)

    @cached_property
    def head(self) -> Head | None:
        """The apiVersion, kind and name of its one object. A packed document has them at hand."""
        return head_of(self.value)

    def may_hold(self, word: bytes) -> bool:
        """False only if no key or string has the word. JSON must not need to escape the word."""
        return True

    def unpacked(self) -> JsonValue:
        """The value, or a copy of it that the document does not keep."""
        return self.value

    def line_of(self, *pointer: str | int) -> int:
        """The line of the key or item at `pointer`, or of its nearest ancestor that was written."""
        return self.position_of(pointer)[0]

    def column_of(self, *pointer: str | int) -> int | None:
        """The column, from 1, of what `line_of` finds. None for the document itself."""
        return self.position_of(pointer)[1]

    def position_of(self, pointer: Pointer) -> tuple[int, int | None]:
        """`line_of` and `column_of` at once."""
        text = self.text
        if not pointer:
            return self.line, None
        if text is self.block_text and (len(text) <= _LONGEST_SEARCHED or self._may_search()):
            try:
                if (at := block_offset(text, pointer)) is None:
                    return self.line, None
                return self.text_line + text.count("\n", 0, at), at - text.rfind("\n", 0, at)
            except Unusual:
                pass
        span, children = None, self._spans
        for step in pointer:
            if step not in children:
                break
            span, children = children[step], children[step].children
        if span is None:
            return self.line, None
        return span.start.line + self.text_line, span.start.column + 1

    def span_of(self, *pointer: str | int) -> tuple[int, int, int, int] | None:
        """Line and column of the start of a key or item, then of its value's end. All from 1."""
        span, children = None, self._spans
        for step in pointer:
            if step not in children:
                return None
            span, children = children[step], children[step].children
        if span is None:
            return None
        start, end = span.start, span.end or span.start
        first = self.text_line
        return start.line + first, start.column + 1, end.line + first, end.column + 1

    def _may_search(self) -> bool:
        """Counts one more search of a long text, of which the first few are worth it."""
        searches: int = vars(self).get("_searches", 0)
        vars(self)["_searches"] = searches + 1
        return searches < _SEARCHES_OF_LONG_TEXT

    def forget_positions(self) -> None:
        """Frees the positions, which take more memory than the value. They can be found again."""
        vars(self).pop("_spans", None)

    @cached_property
    def _spans(self) -> dict[str | int, Span]:
        # Few documents are ever asked for a line, so lines cost a second pass and not the first.
        from schemas.documents.spans import spans_in

        return spans_in(self.text)
