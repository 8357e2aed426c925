"""A document that was read, and the positions of its values."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import yaml
from yaml import _yaml

from schemas.documents import scalars
from schemas.findings import Finding
from schemas.json_types import JsonValue

Pointer = tuple[str | int, ...]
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

    def line_of(self, *pointer: str | int) -> int:
        """The line of the key or item at `pointer`, or of its nearest ancestor that was written."""
        line, children = self.line, self._spans
        for step in pointer:
            if step not in children:
                break
            line, children = children[step].start.line + self.text_line, children[step].children
        return line

    def column_of(self, *pointer: str | int) -> int | None:
        """The column, from 1, of what `line_of` finds. None for the document itself."""
        spans = (self.span_of(*pointer[:count]) for count in range(len(pointer), 0, -1))
        return next((span[1] for span in spans if span), None)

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
