"""Where each key and item of a YAML text starts and ends, from libyaml's events."""

from __future__ import annotations

from contextlib import suppress

import yaml
from yaml import _yaml

from schemas.documents import scalars

_Mark = yaml.Mark | _yaml.Mark


class Span:
    __slots__ = ("children", "end", "start")

    def __init__(self, start: _Mark) -> None:
        self.start = start
        self.end: _Mark | None = None
        self.children: dict[str | int, Span] = {}


def spans_in(text: str) -> dict[str | int, Span]:
    """By the keys or indexes of the top value."""
    top: dict[str | int, Span] = {}
    # JSON that is not also YAML keeps the places found before the difference.
    with suppress(yaml.YAMLError):
        _record_spans(text, top)
    return top[0].children if top else {}


def _record_spans(text: str, top: dict[str | int, Span]) -> None:
    children, in_mapping = top, False
    place: Span | None = None
    stack: list[tuple[dict[str | int, Span], bool, Span, bool | None]] = []
    last_end = None
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            children, in_mapping, closed, is_flow = stack.pop()
            # A block's own end is where the next thing starts, past any comments.
            closed.end = last_end = event.end_mark if is_flow else last_end
        elif isinstance(event, yaml.NodeEvent):
            if place is None:
                assert event.start_mark
                place = Span(event.start_mark)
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
