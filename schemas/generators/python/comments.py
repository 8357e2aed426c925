"""Markers and descriptions from comments and docstrings, attached as Go attaches them."""

import ast
import inspect
import re
import tokenize
from collections.abc import Iterator
from functools import cached_property

from schemas.findings import Edit, Finding, Fix
from schemas.generators.codes import at
from schemas.generators.declarations import MarkerComment, Span
from schemas.generators.python.codes import MISPLACED_MARKER
from schemas.generators.python.newer_syntax import tokens_of
from schemas.generators.python.source import PythonFile, as_text

_MARKER = re.compile(r"#\s*(\+[A-Za-z].*?)\s*$")
_OF_PACKAGE = re.compile(r"\+(groupName|versionName|kubebuilder:skip)(=|$)")
_OF_PACKAGE_WHEN_APART = re.compile(r"\+kubebuilder:validation:(Optional|Required)$")
_NOT_PROSE = re.compile(
    r"\+[A-Za-z]|(noqa|type|fmt|pylint|pyright|ruff|mypy)(:|$)|TODO|FIXME|\W{3}"
)
_ATTRIBUTES = re.compile(r"^(Attributes|Args|Fields):\n((?:[ \t]+.*\n?|\n)+)", re.M)
_ATTRIBUTE = re.compile(r"^(\w+)(?: ?\(.*?\))?:\s*(.*(?:\n[ \t]+.*)*)", re.M)
_SPHINX_ATTRIBUTE = re.compile(
    r"^:(?:param|ivar|var) (?:.* )?(\w+):\s*(.*(?:\n[ \t]+.*)*)\n?", re.M
)


class Comments:
    def __init__(self, source: PythonFile) -> None:
        self._source = source

    def markers(self, statement: ast.stmt) -> tuple[MarkerComment, ...]:
        """Those directly above a statement, and in the nearest group above a blank line."""
        if not self._may_have_markers:
            return ()
        apart, attached = self._groups(statement)
        found = self._markers(apart)
        if statement in self._source.body:
            found = [marker for marker in found if not _OF_PACKAGE_WHEN_APART.match(marker.text)]
        found += self._markers(attached)
        return tuple(marker for marker in found if not _OF_PACKAGE.match(marker.text))

    def prose(self, statement: ast.stmt) -> str:
        _, attached = self._groups(statement)
        lines = (self._comments[line][1].lstrip("#:").strip() for line in attached)
        return "\n".join(line for line in lines if not _NOT_PROSE.match(line)).strip()

    def package_markers(self) -> list[MarkerComment]:
        if not self._may_have_markers:
            return []
        body = self._source.body
        declarations = [x for x in body if isinstance(x, ast.ClassDef | ast.Assign | ast.AnnAssign)]
        taken = {marker for statement in declarations for marker in self.markers(statement)}
        return [
            marker
            for line in filter(self._is_alone, self._comments)
            for marker in self._markers([line])
            if _OF_PACKAGE.match(marker.text)
            or not (marker in taken or any(x.lineno <= line <= (x.end_lineno or 0) for x in body))
        ]

    def trailing_markers(self, statement: ast.stmt) -> Iterator[Finding]:
        line = statement.end_lineno or statement.lineno
        is_commented = self._may_have_markers and line in self._comments
        for marker in self._markers([line] if is_commented else []):
            text, file = self._source.lines[line - 1], self._source.file
            code_end = len(text[: self._comments[line][0]].rstrip()) + 1
            own_line = f"{self._source.indentation(statement.lineno)}# {marker.text}\n"
            added = Edit(file, statement.lineno, 1, statement.lineno, 1, own_line)
            removed = Edit(file, line, code_end, line, len(text) + 1, "")
            fix = Fix("Move the marker above the field", (added, removed))
            message = f"{marker.text} is ignored at the end of a line."
            yield at(MISPLACED_MARKER, message, marker.span, fixes=[fix])

    @cached_property
    def _may_have_markers(self) -> bool:
        return re.search(r"#\s*\+", self._source.text) is not None

    @cached_property
    def _comments(self) -> dict[int, tuple[int, str]]:
        """The column, from 0, and the text of the comment on each line."""
        tokens = tokens_of(self._source.text) if "#" in self._source.text else ()
        return {x.start[0]: (x.start[1], x.string) for x in tokens if x.type == tokenize.COMMENT}

    def _is_alone(self, line: int) -> bool:
        comment = self._comments.get(line)
        return comment is not None and not self._source.lines[line - 1][: comment[0]].strip()

    def _groups(self, statement: ast.stmt) -> tuple[list[int], list[int]]:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
        if self._source.lines[statement.lineno - 1].encode()[: statement.col_offset].strip():
            return [], []
        indentation = len(self._source.indentation(first))
        attached = self._group_ending_at(first - 1, indentation)
        line = first - len(attached) - 1
        while line > 0 and not self._source.lines[line - 1].strip():
            line -= 1
        among_decorators = [each for each in range(first, statement.lineno) if self._is_alone(each)]
        return self._group_ending_at(line, indentation), attached + among_decorators

    def _group_ending_at(self, last: int, indentation: int) -> list[int]:
        line = last
        # A comment that is indented further ends the block before.
        while self._is_alone(line) and self._comments[line][0] <= indentation:
            line -= 1
        return list(range(line + 1, last + 1))

    def _markers(self, lines: list[int]) -> list[MarkerComment]:
        markers = []
        for line in lines:
            column, text = self._comments[line]
            if match := _MARKER.match(text):
                start, end = (column + offset + 1 for offset in match.span(1))
                span = Span(self._source.file, line, start, line, end)
                markers.append(MarkerComment(match[1], span))
        return markers


def docstring(statement: ast.stmt | None) -> str:
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return inspect.cleandoc(re.sub(r"[ \t]+\n", "\n", as_text(text))).strip()
    return ""


def class_documentation(node: ast.ClassDef) -> tuple[str, dict[str, str]]:
    """A class's docstring, apart from what it says of each field in Google's or Sphinx's style."""
    text = docstring(node.body[0])
    described = _SPHINX_ATTRIBUTE.findall(text)
    for _, section in _ATTRIBUTES.findall(text):
        described += _ATTRIBUTE.findall(inspect.cleandoc("\n" + section))
    summary = _SPHINX_ATTRIBUTE.sub("", _ATTRIBUTES.sub("", text)).strip()
    return summary, {name: " ".join(words.split()) for name, words in described}
