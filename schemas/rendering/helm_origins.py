"""Tells which line of a template, or of a values file, wrote a part of an object."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from schemas.apiserver import codes
from schemas.documents import Document, Pointer
from schemas.findings import Finding
from schemas.json_types import JsonValue, value_at
from schemas.rendering.charts import CHART_FILE, Chart
from schemas.rendering.located import Located, Place, written_in
from schemas.rendering.patch_layers import followed
from schemas.rendering.tasks import Origin, Trace
from schemas.rendering.template_lines import Keys, Line, likeliest, template_lines
from schemas.structural.values import identity

_ABOUT_KEYS = (codes.UNKNOWN_FIELD, codes.PRUNED)
_DEEPEST_INCLUDE = 5


class Template:
    """One file that helm names as a source, with the values that it sees, the weakest first."""

    def __init__(self, chart: Chart, source: str, given: Sequence[Located]) -> None:
        self._top, steps = chart, source.split("/")[1:]
        self.values = [chart.written("values.yaml"), *given]
        # Where the file is not at hand, as in a packed dependency.
        self.fallback = chart.written(CHART_FILE).place
        while steps[:1] == ["charts"] and steps[2:]:
            for each in chart.dependencies:
                if steps[1] in (each.at("name").value, each.at("alias").value):
                    self.fallback = each.place
            self.values = [each.at(steps[1]) for each in self.values]
            if not (inner := chart.subchart(steps[1])):
                break
            chart, steps = inner, steps[2:]
            self.values.insert(0, chart.written("values.yaml"))
        self.tree, self.path = chart.disk.tree, "/".join((chart.folder, *steps))
        self.is_crd_file = steps[:1] == ["crds"]

    @property
    def place(self) -> Place:
        return Place(self.tree.name(self.path), 1) if self.tree.file(self.path) else self.fallback

    @cached_property
    def lines(self) -> list[Line]:
        return [line for line in self._lines_of(self.path) if not line.define]

    @cached_property
    def defines(self) -> dict[str, tuple[str, list[Line]]]:
        """The path and the lines of each named template."""
        found: dict[str, tuple[str, list[Line]]] = {}
        helpers = [x for x in self._top.paths() if posixpath.basename(x).startswith("_")]
        for path in (self.path, *helpers):
            for line in self._lines_of(path):
                own, lines = found.setdefault(line.define, (path, []))
                lines += [line] if own == path else []
        return found

    def _lines_of(self, path: str) -> Iterator[Line]:
        return template_lines(self._top.disk.content(path).decode(errors="replace"))


class HelmOrigin(Origin):
    def __init__(self, template: Template, content: str, secrets: Collection[str]) -> None:
        self._template, self._content, self.secrets = template, content, secrets

    @cached_property
    def _positions(self) -> Document:
        return Document(None, "", text=self._content)

    def trace(self, value: JsonValue, pointer: Pointer, finding: Finding | None = None) -> Trace:
        template = self._template
        for each in written_in(template.tree, template.path) if template.is_crd_file else ():
            if each.value == value:
                return Trace(each.place_of(pointer))
        is_key = bool(finding and finding.code in _ABOUT_KEYS)
        search = _Search(template, self._positions, value, pointer or ("apiVersion",), is_key)
        return Trace(search.within(template.path, template.lines, 0, 0) or template.place)


class _Search:
    """Follows a pointer through a template, what that includes, and the values that it reads."""

    def __init__(
        self, template: Template, rendered: Document, value: JsonValue, at: Pointer, is_key: bool
    ) -> None:
        self._template, self._rendered, self._value = template, rendered, value
        self._pointer, self._is_key = at, is_key
        self._text = rendered.text.split("\n")

    def within(self, path: str, lines: list[Line], start: int, depth: int) -> Place | None:
        """Among lines that write what is at the pointer's first `start` steps."""
        for end in range(len(self._pointer), start - 1, -1):
            keys = _keys(self._pointer[start:end])
            is_item = end > start and isinstance(self._pointer[end - 1], int)
            at = self._rendered.line_of(*self._pointer[:end]) - 1
            line = likeliest(lines, keys, self._text, at) if keys else None
            if is_item:
                first = tuple(_first_key(value_at(self._value, self._pointer[:end])))
                line = likeliest(lines, (*keys, *first), self._text, at)
                line = line if line and (first or not line.has_key) else None
            if not line and end > start:
                continue
            is_whole = end == len(self._pointer)
            writers = [] if is_item and line and line.has_key else _writers(lines, line, keys)
            for writer in () if is_whole and self._is_key else writers:
                if found := self._through(writer, end, depth):
                    return found
            if line:
                shown = line if is_whole else next((x for x in writers if "{{" in x.text), line)
                return Place(self._template.tree.name(path), shown.number)
        return None

    def _through(self, line: Line, end: int, depth: int) -> Place | None:
        for keys in line.values:
            if found := self._in_values(keys, end):
                return found
        for name in line.includes if depth < _DEEPEST_INCLUDE else ():
            path, lines = self._template.defines.get(name, ("", []))
            if found := self.within(path, lines, end, depth + 1):
                return found
        return None

    def _in_values(self, keys: Keys, end: int) -> Place | None:
        """Only if the strongest values that have it hold just what was rendered."""
        rest, part = self._pointer[end:], value_at(self._value, self._pointer)
        for values in reversed(self._template.values):
            holder = value_at(self._value, self._pointer[:end])
            hit = followed(values.at(*keys), holder, rest, is_whole=True)
            if hit.depth == len(rest) and hit.part.value is not None:
                is_merged = isinstance(part, dict) and isinstance(hit.part.value, dict)
                is_same = is_merged or identity(hit.part.value) == identity(part)
                return hit.part.place if is_same else None
        return None


def _keys(pointer: Pointer) -> Keys:
    return tuple(step for step in pointer if isinstance(step, str))


def _first_key(value: JsonValue) -> list[str]:
    return list(value)[:1] if isinstance(value, dict) else []


def _writers(lines: list[Line], line: Line | None, keys: Keys) -> list[Line]:
    """A key's own line, and the lines of actions directly below that key."""
    found = [line] if line else []
    for each in lines[lines.index(line) + 1 :] if line else lines:
        if each.keys[: len(keys)] != keys or (each.has_key and each.keys == keys):
            break
        if each.keys == keys:
            found.append(each)
    return found
