"""Collects changes to declarations, and makes them into a fix that leaves the source tidy."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Self

from schemas.findings import Edit, Fix
from schemas.fixes import apply_fix
from schemas.generators.advice.alignment import aligned, is_field
from schemas.generators.advice.imports import Imports, without_lines
from schemas.generators.advice.review import Review
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import MarkerComment, Named, Span
from schemas.generators.markers import Marker

_ENDS_FUNCTION = re.compile(r"(func .*)?\}")


class Rewrite:
    """The edits of one fix, which are collected and then made into a `Fix`."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._edits: list[Edit] = []
        self._imports: dict[str, Imports] = {}
        self._is_possible = review.with_fixes

    def replace(self, span: Span | None, text: str) -> Self:
        if span is None:
            return self._impossible()
        self._edits.append(Edit(*span, text))
        return self

    def insert_lines(self, file: str, line: int, text: str) -> Self:
        return self.replace(Span(file, line, 1, line, 1), f"{text}\n")

    def add_markers(self, use: Use, *markers: str) -> Self:
        span = use.declaration.span
        if span is None:
            return self._impossible()
        before = self._review.lines(span.file)[span.line - 1][: span.column - 1]
        indent = before[: len(before) - len(before.lstrip())]
        lead = "//" if use.is_go else "#"
        if before.split() in ([], ["type"]):
            for marker in markers:
                self.insert_lines(span.file, span.line, f"{indent}{lead} {marker}")
            return self
        # The declaration shares its line, as in `struct{ A int }`. Only Go lets it be broken there.
        start = span._replace(end_line=span.line, end_column=span.column)
        lines = "".join(f"\n{indent}\t// {marker}" for marker in markers)
        return self.replace(start if use.is_go else None, f"{lines}\n{indent}\t")

    def remove_markers(self, markers: Iterable[Marker]) -> Self:
        for marker in markers:
            self.remove_comment(marker.comment.span)
        return self

    def remove_comment(self, span: Span | None) -> Self:
        if span is None:
            return self._impossible()
        lines = self._review.lines(span.file)
        code = lines[span.line - 1][: span.column - 1].rstrip(" \t#")
        if code:
            return self.replace(span._replace(column=len(code) + 1), "")
        self._edits.append(without_lines(span.file, lines, span.line, span.line))
        return self

    def replace_marker(self, comment: MarkerComment, *markers: str) -> Self:
        span = comment.span
        if span is None:
            return self._impossible()
        line = self._review.lines(span.file)[span.line - 1]
        start = line.index(comment.text, span.column - 1)
        text_span = span._replace(column=start + 1, end_column=start + len(comment.text) + 1)
        lead = line[:start] if line.lstrip().startswith(("//", "#")) else "\t// "
        return self.replace(text_span, f"\n{lead}".join(markers))

    def respell(self, comment: MarkerComment, *markers: str) -> Fix | None:
        """The fix that writes other markers in the place of one."""
        return self.replace_marker(comment, *markers).fix(f"Write {' and '.join(markers)}")

    def name(self, named: Named, use: Use) -> str:
        """How the file of `use` spells a name from another package."""
        return self._imports_of(use).prefix(named.package) + named.name

    def set_type(self, use: Use, text: str) -> Self:
        self._imports_of(use)
        return self.replace(use.declaration.type_span, text)

    def define(self, use: Use, text: str, *, alias: bool = False) -> Self:
        """Gives a named type another definition."""
        self._imports_of(use)
        span = use.owner.span
        # In a `type ( ... )` group the declaration is indented.
        if span and self._review.lines(span.file)[span.line - 1].startswith("\t"):
            text = text.replace("\n", "\n\t")
        return self.replace(span, f"{use.owner.name} {'= ' if alias else ''}{text}")

    def remove_method(self, use: Use, method: str) -> Self:
        """Removes a method, which must be formatted by gofmt and in the file of its type."""
        file = _file(use)
        lines = self._review.lines(file)
        opening = re.compile(rf"func \(\w* ?\*?{use.owner.name}\) {method}\(")
        first = next((n for n, line in enumerate(lines) if opening.match(line)), None)
        ends = (n for n in range(first or 0, len(lines)) if _ENDS_FUNCTION.fullmatch(lines[n]))
        if first is None or (last := next(ends, None)) is None:
            return self._impossible()
        while lines[first - 1].startswith("//"):
            first -= 1
        first -= not lines[first - 1].strip()
        return self.replace(
            Span(file, first, len(lines[first - 1]) + 1, last + 1, len(lines[last]) + 1), ""
        )

    def declare(self, use: Use, text: str) -> Self:
        """Adds declarations at the end of the file of `use`."""
        file = _file(use)
        lines = self._review.lines(file)
        last = next(n for n in range(len(lines), 0, -1) if lines[n - 1].strip())
        end = Span(file, last, len(lines[last - 1]) + 1, len(lines), len(lines[-1]) + 1)
        return self.replace(end, f"\n\n{text.strip()}\n")

    def fix(self, title: str, option: str | None = None) -> Fix | None:
        """The edits as a fix. None if one has no place in the source, or after too many fixes."""
        if not self._is_possible or not self._review.can_rewrite:
            return None
        edits: list[Edit] = []
        for file in dict.fromkeys(edit.file for edit in self._edits):
            lines = self._review.lines(file)
            own = list(dict.fromkeys(edit for edit in self._edits if edit.file == file))
            if imports := self._imports.get(file):
                removed = " ".join(self._review.text(_span(edit)) for edit in own)
                own += imports.edits(removed, partial(self._text_after, lines, own))
            edits += tidied(self._review, file, own)
        return Fix(title, tuple(edits), option)

    def _impossible(self) -> Self:
        self._is_possible = False
        return self

    def _text_after(self, lines: list[str], edits: list[Edit]) -> str:
        # A line is searched far faster than it is aligned.
        self._review.lines_rewritten += len(lines) // 10
        return _applied(lines, edits, 1, len(lines))

    def _imports_of(self, use: Use) -> Imports:
        file = _file(use)
        if file not in self._imports:
            self._imports[file] = Imports(file, self._review.lines(file), use.package.files[file])
        return self._imports[file]


def tidied(review: Review, file: str, edits: list[Edit]) -> Iterator[Edit]:
    """One edit for each stretch of lines, as a change to a field moves its neighbours' tags."""
    lines = review.lines(file)
    for first, last, inside in _stretches(lines, edits):
        old = lines[first - 1 : last]
        review.lines_rewritten += len(old)
        new = aligned(_applied(lines, inside, first, last).split("\n"))
        while len(old) > 1 and len(new) > 1 and old[0] == new[0]:
            old, new, first = old[1:], new[1:], first + 1
        while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
            old, new, last = old[:-1], new[:-1], last - 1
        yield Edit(file, first, 1, last, len(old[-1]) + 1, review.newline(file).join(new))


def untidied(review: Review, edit: Edit) -> list[Edit]:
    """An edit of `tidied` less what only moves tags, so that neighbours' fixes go together."""
    from difflib import SequenceMatcher

    lines = review.lines(edit.file)
    old, new = lines[edit.line - 1 : edit.end_line], edit.text.split(review.newline(edit.file))
    if edit.end_line >= len(lines) or (edit.column, edit.end_column) != (1, len(old[-1]) + 1):
        return [edit._replace(text="\n".join(new))]
    bare = ([" ".join(x.split()) if is_field(x) else x for x in side] for side in (old, new))
    edits = []
    for change, a, b, c, d in SequenceMatcher(None, next(bare), next(bare), False).get_opcodes():
        first, after, text = edit.line + a, edit.line + b, "\n".join(new[c:d])
        if change == "replace":
            edits.append(Edit(edit.file, first, 1, after - 1, len(old[b - 1]) + 1, text))
        elif change != "equal":
            edits.append(Edit(edit.file, first, 1, after, 1, text + "\n" * (d > c)))
    return edits


def _stretches(lines: list[str], edits: list[Edit]) -> list[tuple[int, int, list[Edit]]]:
    stretches: list[tuple[int, int, list[Edit]]] = []
    for edit in sorted(edits, key=lambda each: each.line):
        first, last = edit.line, edit.end_line
        while first > 1 and is_field(lines[first - 2]):
            first -= 1
        while last < len(lines) and is_field(lines[last]):
            last += 1
        inside = [edit]
        if stretches and first <= stretches[-1][1] + 1:
            earlier = stretches.pop()
            first, last, inside = min(earlier[0], first), max(earlier[1], last), [*earlier[2], edit]
        stretches.append((first, last, inside))
    return stretches


def _applied(lines: list[str], edits: list[Edit], first: int, last: int) -> str:
    shift = first - 1
    file = edits[0].file
    moved = (e._replace(line=e.line - shift, end_line=e.end_line - shift) for e in edits)
    return apply_fix({file: "\n".join(lines[shift:last])}, Fix("", tuple(moved)))[file]


def _span(edit: Edit) -> Span:
    return Span(edit.file, edit.line, edit.column, edit.end_line, edit.end_column)


def _file(use: Use) -> str:
    assert use.declaration.span, f"{use} is not in the source"
    return use.declaration.span.file
