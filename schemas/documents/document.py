"""A document that was read, and the positions of its values."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import yaml
from yaml import _yaml

from schemas.documents import scalars
from schemas.documents.block_yaml import Unusual, block_offset
from schemas.findings import Finding
from schemas.json_types import JsonValue

Pointer = tuple[str | int, ...]
# In a longer text, a search for each place could take longer than finding them all.
_LONGEST_SEARCHED = 20_000
_Mark = yaml.Mark | _yaml.Mark


@dataclass(frozen=True)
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
        if text is self.block_text and len(text) <= _LONGEST_SEARCHED:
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

    def forget_positions(self) -> None:
        """Frees the positions, which take more memory than the value. They can be found again."""
        vars(self).pop("_spans", None)

    @cached_property
    def _spans(self) -> dict[str | int, _Span]:
        # Few documents are ever asked for a line, so lines cost a second pass and not the first.
        top: dict[str | int, _Span] = {}
        # JSON that is not also YAML keeps the places found before the difference.
        with suppress(yaml.YAMLError):
            _record_spans(self.text, top)
        return top[0].children if top else {}


class _Span:
    __slots__ = ("children", "end", "start")

    def __init__(self, start: _Mark) -> None:
        self.start = start
        self.end: _Mark | None = None
        self.children: dict[str | int, _Span] = {}


def _record_spans(text: str, top: dict[str | int, _Span]) -> None:
    children, in_mapping = top, False
    place: _Span | None = None
    stack: list[tuple[dict[str | int, _Span], bool, _Span, bool | None]] = []
    last_end = None
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            children, in_mapping, closed, is_flow = stack.pop()
            # A block's own end is where the next thing starts, past any comments.
            closed.end = last_end = event.end_mark if is_flow else last_end
        elif isinstance(event, yaml.NodeEvent):
            if place is None:
                assert event.start_mark
                place = _Span(event.start_mark)
                children[_key(event) if in_mapping else len(children)] = place
                if in_mapping:
                    continue
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append((children, in_mapping, place, event.flow_style))
                children, in_mapping = place.children, isinstance(event, yaml.MappingStartEvent)
            else:
                place.end = last_end = event.end_mark
            place = None


def _key(event: yaml.NodeEvent) -> str:
    if not isinstance(event, yaml.ScalarEvent):
        return ""
    return event.value if event.style else scalars.key_text(scalars.resolve(event.value))
