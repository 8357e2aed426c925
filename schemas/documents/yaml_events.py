"""Builds values straight from libyaml's events: faster than PyYAML's loaders, and by Go's rules."""

import base64
import math
import re
from collections.abc import Callable
from typing import Any, NoReturn

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import codes, scalars
from schemas.documents.document import Document
from schemas.documents.parse_budget import ParseBudget
from schemas.findings import Code, Finding, InputError
from schemas.json_types import JsonObject, JsonValue

_LIKELY_CAUSES = (
    (r"^ *\t", ". YAML is indented with spaces, not tabs"),
    (r"^\s*```", ". Remove the Markdown fence (```)"),
    (r"^\s*//", ". A comment starts with #, not //"),
    ("\xa0", ". There is a no-break space (U+00A0) on or just above this line"),
)
_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "int": (int,),
    "float": (int, float),
    "null": (type(None),),
}
_NO_KEY, _MERGE, _ITEM = object(), object(), object()
_NESTED = frozenset((dict, list))


def read_events(
    text: str,
    file: str,
    budget: ParseBudget,
    first_line: int = 1,
    resolve: Callable[[str], JsonValue] = scalars.resolve,
) -> Document | None:
    """As `read_yaml`, all by libyaml."""
    try:
        return _Reader(text, file, first_line, budget).read(resolve)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        assert mark is not None
        message = f"Not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line != mark.line:
            start = error.context_mark.line + first_line
            message += f" {error.context} that starts on line {start}"
        nearby = "\n".join(text.split("\n")[max(mark.line - 2, 0) : mark.line + 1])
        hints = (hint for sign, hint in _LIKELY_CAUSES if re.search(sign, nearby, re.M))
        message += f"{next(hints, '')}."
        line, column = mark.line + first_line, mark.column + 1
        finding = codes.SYNTAX.at(message, file=file, line=line, column=column)
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + first_line
        finding = codes.SYNTAX.at(f"Not valid YAML: {error.reason}.", file=file, line=line)
    raise InputError(finding)


class _Reader:
    """Reads one document. No message quotes a value, which may be a Secret's."""

    def __init__(self, text: str, file: str, first_line: int, budget: ParseBudget) -> None:
        self.text, self.file, self.first_line = text, file, first_line
        self.findings: list[Finding] = []
        self.anchors: JsonObject = {}
        self.budget = budget
        self.aliased_values = 0
        self.merged: set[tuple[int, str]] = set()

    def read(self, resolve: Callable[[str], JsonValue]) -> Document | None:
        parser: Any = yaml.CBaseLoader(self.text)
        parser.get_event()
        if parser.check_event(yaml.StreamEndEvent):
            return None
        parser.get_event()
        first = parser.peek_event()
        value = self._value(parser.get_event, resolve)
        last = parser.get_event()
        if not parser.check_event(yaml.StreamEndEvent):
            self._refuse("Put `---` on a line of its own between documents.", parser.get_event())
        if value is None:
            return None
        line, end_line = (each.start_mark.line + self.first_line for each in (first, last))
        findings = tuple(self.findings)
        return Document(value, self.file, line, end_line, findings, self.text, self.first_line)

    def _value(
        self, next_event: Callable[[], Any], resolve: Callable[[str], JsonValue]
    ) -> JsonValue:
        # One flat loop: this is where an import spends most of its time.
        container: Any = None
        key: Any = None
        stack: list[tuple[Any, Any, str | None]] = []
        value: JsonValue
        while True:
            event = next_event()
            kind = type(event)
            if kind is ScalarEvent:
                value = event.value
                if event.tag:
                    value = self._tagged(event)
                elif not event.style:
                    value = resolve(value)
                if event.anchor:
                    self.anchors[event.anchor] = value
                if type(value) is float and not math.isfinite(value):
                    self._refuse("JSON has no infinity and no NaN. Quote the value.", event)
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                value = container
                container, key, anchor = stack.pop()
                if anchor:
                    self.anchors[anchor] = value
            elif kind is AliasEvent:
                value = self._alias(event, len(stack))
            else:
                if key is _NO_KEY:
                    self._refuse("A key must be a string, not a list or a mapping.", event)
                if len(stack) >= limits.NESTING:
                    self._too_deep(event)
                stack.append((container, key, event.anchor))
                container, key = ({}, _NO_KEY) if kind is MappingStartEvent else ([], _ITEM)
                continue

            if key is _NO_KEY:
                ordinary = type(value) is str and value not in container and value != "<<"
                key = value if ordinary else self._key(value, event, container)
            elif key is _ITEM:
                container.append(value)
            elif container is None:
                return value
            else:
                if key is _MERGE:
                    self._merge(value, container, event)
                else:
                    container[key] = value
                key = _NO_KEY

    def _key(self, value: JsonValue, event: yaml.Event, mapping: JsonObject) -> object:
        if not isinstance(value, str | int | float):
            self._refuse("A key must be a string. Quote it.", event)
        if value == "<<" and not getattr(event, "style", None):
            return _MERGE
        key = scalars.key_text(value)
        written = getattr(event, "value", key)
        if written != key:
            self._warn(codes.KEY_RETYPED, f"kubectl reads the key {written} as `{key}`.", event)
        if key in mapping and (id(mapping), key) not in self.merged:
            message = f"The key `{key}` is given again; this one wins."
            self._warn(codes.DUPLICATE_KEY, message, event)
        return key

    def _merge(self, value: JsonValue, mapping: JsonObject, event: yaml.Event) -> None:
        # go-yaml merges in the order written, so a merge overrides the keys above it.
        for other in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(other, dict):
                self._refuse("`<<` takes a mapping or a list of mappings.", event)
            mapping.update(other)
            self.merged.update((id(mapping), key) for key in other)

    def _tagged(self, event: ScalarEvent) -> JsonValue:
        name = (event.tag or "").removeprefix(_TAG)
        if name == "binary":
            try:
                return base64.b64decode(event.value).decode(errors="replace")
            except ValueError:
                self._refuse("The !!binary value is not base64.", event)
        if name not in _TYPED_TAGS:
            return event.value
        value = scalars.resolve(event.value)
        if type(value) not in _TYPED_TAGS[name]:
            self._refuse(f"The value is not a !!{name}.", event)
        return value

    def _alias(self, event: AliasEvent, depth: int) -> JsonValue:
        """A copy of the anchored value, so that documents are trees and their size is bounded."""
        if event.anchor not in self.anchors:
            self._refuse("No complete value above has this anchor. Quote text with a `*`.", event)

        budget = self.budget

        def copy(value: JsonValue, depth: int) -> JsonValue:
            if type(value) is str:
                budget.aliased_characters += len(value)
            elif isinstance(value, dict | list):
                if depth >= limits.NESTING:
                    self._too_deep(event)
                self._count_aliased(len(value), event)
                # No call for a scalar: at some depths of Python's stack, each would map memory.
                items = value if isinstance(value, list) else [*value, *value.values()]
                budget.aliased_characters += sum([len(x) for x in items if type(x) is str])
                if isinstance(value, list):
                    return [copy(x, depth + 1) if type(x) in _NESTED else x for x in value]
                return {
                    key: copy(x, depth + 1) if type(x) in _NESTED else x for key, x in value.items()
                }
            return value

        copied = copy(self.anchors[event.anchor], depth)
        self._count_aliased(1, event)
        return copied

    def _count_aliased(self, values: int, event: yaml.Event) -> None:
        self.aliased_values += values
        self.budget.aliased_values += values
        if self.aliased_values > limits.ALIASED_VALUES:
            excess = f"{limits.ALIASED_VALUES:,} values"
        elif self.budget.aliased_values > limits.ALIASED_VALUES_PER_INPUT:
            excess = f"{limits.ALIASED_VALUES_PER_INPUT:,} values, over all the documents"
        elif self.budget.aliased_characters > limits.ALIASED_CHARACTERS:
            excess = f"{limits.ALIASED_CHARACTERS // limits.MIB} MiB of text"
        else:
            return
        self._refuse(f"Aliases expand to more than {excess}.", event, LIMIT_EXCEEDED)

    def _too_deep(self, event: yaml.Event) -> NoReturn:
        self._refuse(f"Values nest more than {limits.NESTING} deep.", event, LIMIT_EXCEEDED)

    def _finding(self, code: Code, message: str, event: yaml.Event) -> Finding:
        assert event.start_mark
        line, column = event.start_mark.line + self.first_line, event.start_mark.column + 1
        return code.at(message, file=self.file, line=line, column=column)

    def _warn(self, code: Code, message: str, event: yaml.Event) -> None:
        self.findings.append(self._finding(code, message, event))

    def _refuse(self, message: str, event: yaml.Event, code: Code = codes.SYNTAX) -> NoReturn:
        raise InputError(self._finding(code, message, event))
