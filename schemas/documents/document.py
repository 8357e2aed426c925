from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from schemas.documents import scalars
from schemas.findings import Finding

Pointer = tuple[str | int, ...]


@dataclass(frozen=True)
class Document:
    """One YAML or JSON document, as the JSON value that kubectl would send."""

    value: Any
    file: str
    line: int = 1
    end_line: int = 1
    findings: tuple[Finding, ...] = ()
    text: str = ""
    text_line: int = 1

    def line_of(self, *pointer: str | int) -> int:
        """The line of the key or item at `pointer`, or of its nearest ancestor that was written."""
        line, children = self.line, self._positions
        for step in pointer:
            if step not in children:
                break
            line, children = children[step]
        return line

    @cached_property
    def _positions(self) -> dict[str | int, Any]:
        # Few documents are ever asked for a line, so lines cost a second pass and not the first.
        top: dict[str | int, Any] = {}
        # JSON that is not also YAML keeps the positions found before the difference.
        with suppress(yaml.YAMLError):
            _record_positions(self.text, self.text_line, top)
        positions: dict[str | int, Any] = top[0][1] if top else {}
        return positions


def _record_positions(text: str, first_line: int, top: dict[str | int, Any]) -> None:
    children, in_mapping = top, False
    pending: dict[str | int, Any] | None = None
    stack = []
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            children, in_mapping = stack.pop()
        elif isinstance(event, yaml.NodeEvent) and event.start_mark:
            line = event.start_mark.line + first_line
            if in_mapping and pending is None:
                pending = {}
                children[_key(event)] = (line, pending)
                continue
            if pending is None:
                pending = {}
                children[len(children)] = (line, pending)
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append((children, in_mapping))
                children, in_mapping = pending, isinstance(event, yaml.MappingStartEvent)
            pending = None


def _key(event: yaml.NodeEvent) -> str:
    if not isinstance(event, yaml.ScalarEvent):
        return ""
    return event.value if event.style else scalars.key_text(scalars.resolve(event.value))
