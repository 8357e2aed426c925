"""The comments above a declaration: their groups, their markers and their text."""

import re
from typing import NamedTuple

from tree_sitter import Node

from schemas.generators.declarations import MarkerComment
from schemas.generators.go.syntax import GoFile

_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DIRECTIVE = re.compile(r"(line|extern|export) |[a-z0-9]+:[a-z0-9]")


class Comment(NamedTuple):
    text: str
    start: int
    end: int
    is_marker: bool


class CommentsAbove(NamedTuple):
    """The comments between a declaration and whatever comes before it."""

    # The group that touches the declaration.
    doc: list[Comment]
    # The last group that stands apart, whose markers count too.
    nearest: list[Comment]
    further: list[Comment]


def comments_above(file: GoFile, previous: Node | None, end: int) -> CommentsAbove:
    """`previous` is the node or bracket before, if any, and `end` the start of the declaration."""
    source, start = file.source, previous.end_byte if previous else 0
    groups: list[list[Comment]] = []
    trailing: list[Comment] = []
    position = start
    for found in _COMMENT.finditer(source, start, end):
        text = found[0].decode()
        comment = Comment(text, *found.span(), text[1] == "/" and text[2:].lstrip()[:1] == "+")
        breaks = source.count(b"\n", position, comment.start)
        if start and not groups and not breaks:
            trailing.append(comment)
        elif groups and breaks < 2:
            groups[-1].append(comment)
        else:
            groups.append([comment])
        position = comment.end
    doc = groups.pop() if groups and source.count(b"\n", position, end) == 1 else []
    if trailing and previous and not _owns_its_line_comment(file, previous):
        groups.insert(0, trailing)
    nearest = groups.pop() if groups else []
    return CommentsAbove(doc, nearest, [comment for group in groups for comment in group])


def _owns_its_line_comment(file: GoFile, node: Node) -> bool:
    """If not, controller-gen takes the comment at the end of its line to be for what follows."""
    if node.type in ("{", "(", "package_clause", "function_declaration", "method_declaration"):
        return False
    return not re.match(r"(import|type|const|var)\s*\(", file.text(node))


def markers_in(file: GoFile, comments: list[Comment]) -> list[MarkerComment]:
    """Each marker's span is its whole comment, from the slashes to the end of the line."""
    return [
        MarkerComment(comment.text[2:].strip(), file.span_between(comment.start, comment.end))
        for comment in comments
        if comment.is_marker
    ]


class Description(NamedTuple):
    """The text of a doc comment, less markers and directives."""

    # Less TODO lines and all after `---`, too.
    text: str
    # With those, and with each blank line doubled, as controller-gen had it before 0.16.
    whole: str


def description(doc: list[Comment]) -> Description:
    every = _lines(doc)
    if any(comment.text[1] == "*" for comment in doc):
        every = [line.strip() for line in every]
    lines, fenced = [], False
    for line in every:
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        if not fenced and line.startswith("---"):
            break
        if fenced or not line.startswith("TODO"):
            lines.append(line)
    return Description("\n".join(lines), "\n".join(line or "\n" for line in every))


def _lines(doc: list[Comment]) -> list[str]:
    lines: list[str] = []
    for comment in doc:
        text = comment.text[2:].replace("\r", "")
        if comment.text[1] == "*":
            text = text[:-2]
        elif comment.is_marker or _DIRECTIVE.match(text):
            continue
        else:
            text = text.removeprefix(" ")
        for line in text.split("\n"):
            line = line.rstrip(" \t")
            if line or (lines and lines[-1]):
                lines.append(line)
    return lines[:-1] if lines and not lines[-1] else lines
