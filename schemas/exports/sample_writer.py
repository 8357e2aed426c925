"""Writes a sample as YAML, with each field's description above it."""

import json
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from schemas.documents import write_yaml
from schemas.exports.sample_values import Builder, check_size
from schemas.json_types import JsonValue
from schemas.problems import shown
from schemas.structural.node import Node

LINES_PER_SAMPLE = 100_000
_WIDTH = 100
_DESCRIPTION_CHARACTERS = 300


def comment(words: str, indent: int = 0) -> list[str]:
    printable = "".join(sign if sign.isprintable() else " " for sign in words)
    lines = textwrap.wrap(" ".join(printable.split()), max(40, _WIDTH - 2 - indent))
    return [f"# {line}" for line in lines]


class CommentedWriter:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._written = 0

    def lines(self, value: JsonValue, node: Node | None, indent: int = 0) -> Iterator[str]:
        if isinstance(value, list) and value:
            for item in value:
                yield from _as_item(list(self.lines(item, node and node.items, indent + 2)))
        elif isinstance(value, dict) and value:
            declared = node.properties if node else {}
            for name in {**declared, **value}:
                self._written += 1
                if self._written > LINES_PER_SAMPLE and name not in value:
                    continue
                if node and name in declared and self._written <= LINES_PER_SAMPLE:
                    yield from comment(_about(declared[name], name in node.required), indent)
                if name in value:
                    yield from self._entry(name, value[name], node and node.field(name), indent)
                elif node:
                    # It cannot stand beside the others, or no valid value was found for it.
                    check_size(spare := self._builder.supply(node, name))
                    entry = self._entry(name, spare, None, indent)
                    yield from (f"# {line}" for line in entry)
        else:
            yield _scalar(json.dumps(value))

    def _entry(self, name: str, value: JsonValue, node: Node | None, indent: int) -> Iterator[str]:
        key = _scalar(json.dumps(name))
        if not (value and isinstance(value, dict | list)):
            yield f"{key}: {_scalar(json.dumps(value))}"
            return
        yield f"{key}:"
        margin = "  " if isinstance(value, dict) else ""
        yield from (margin + line for line in self.lines(value, node, indent + len(margin)))


def _as_item(lines: list[str]) -> Iterator[str]:
    first = next(index for index, line in enumerate(lines) if not line.startswith("#"))
    for index, line in enumerate(lines):
        yield f"- {line}" if index == first else f"  {line}"


@lru_cache(1024)
def _scalar(as_json: str) -> str:
    written = write_yaml([json.loads(as_json)])[2:].rstrip("\n")
    return as_json if "\n" in written else written


def _about(node: Node, is_required: bool) -> str:
    description = node.description[:4096].strip().partition("\n\n")[0]
    if len(description) > _DESCRIPTION_CHARACTERS:
        cut = description[:_DESCRIPTION_CHARACTERS].replace("\n", " ")
        description = f"{cut.rpartition('. ')[0]}." if ". " in cut else f"{cut}…"
    facts = ["required"] * is_required
    if len(node.enum) > 1:
        facts.append(f"one of {', '.join(map(shown, node.enum))}")
    if node.default is not None:
        facts.append(f"default {shown(node.default)}")
    return f"{description} ({'; '.join(facts)})" if facts else description
