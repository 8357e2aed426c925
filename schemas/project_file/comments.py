"""Finds the `crd-explorer:ignore CODE` comments in Go, Python and YAML."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

_DIRECTIVE = r"(?:#|//)[ \t]*\+?crd-explorer: ?ignore\b[ \t=:]*((?:[\w-]+, ?)*[\w-]*)(.*)"
# One that is not closed runs to the end of its line, so that no text is scanned twice.
_QUOTED = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
# Each matches a language's strings, so that its first group is only what is really a comment.
_GO = rf"(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))|`[^`]*`?|{_QUOTED}"
_PYTHON = rf"""(#[^\n]*)|(\"\"\"|''')(?s:\\.|[^\\])*?(?:\2|\Z)|{_QUOTED}"""
_IN_YAML_LINE = r"""((?<!\S)#.*)|(?<![^\s\[{,])(?:"(?:\\.|[^"\\])*+"?|'[^']*+'?)"""
_STARTS_BLOCK_SCALAR = r"(?:^|[:-] )\s*[|>][-+\d]{0,2}\s*$"
_LONGEST_LINE = 2_000


class Comment(NamedTuple):
    """One code that a comment names. That is empty if it names none."""

    code: str
    reason: str
    line: int
    # The line of code that it is beside or above, with the comments and markers just above that.
    covers: range


class _Part(NamedTuple):
    """As much of a comment as stands on one line."""

    line: int
    text: str
    is_of_block: bool = False

    def directive(self) -> re.Match[str] | None:
        if not self.is_of_block:
            return re.search(_DIRECTIVE, self.text)
        # Only at its start: a `//` within is part of code that was commented out.
        words = self.text.removeprefix("/*").removesuffix("*/").strip(" \t\r*")
        return re.match(_DIRECTIVE, f"//{words}")


def comments_in(name: str, text: str) -> Iterator[Comment]:
    """What is neither Go nor Python by its name is read as YAML."""
    lines = text.split("\n")
    is_go = name.endswith(".go")
    if is_go or name.endswith(".py"):
        parts = list(_in_source(text, _GO if is_go else _PYTHON))
    else:
        parts = list(_in_yaml(lines))
    # By line, how many characters are of comments, blanks aside.
    comments = Counter[int]()
    for part in parts:
        comments[part.line] += _ink(part.text)
    alone = {at for at, ink in comments.items() if _ink(lines[at - 1]) == ink}
    starts: dict[int, int] = {}
    for at in comments:
        starts[at] = starts[at - 1] if at - 1 in alone else at
    ends: dict[int, int] = {}
    for at in reversed(comments):
        ends[at] = ends.get(at + 1, at + 1) if at in alone else at
    for part in parts:
        if found := part.directive():
            at = part.line
            covers, reason = range(starts[at], ends[at] + 1), found[2].strip(" \t\r-:/#")
            for code in found[1].replace(",", " ").split() or [""]:
                yield Comment(code, reason, at, covers)


def _ink(text: str) -> int:
    return sum(map(len, text.split()))


def _in_source(text: str, tokens: str) -> Iterator[_Part]:
    line, counted = 1, 0
    for token in re.finditer(tokens, text):
        if token[1]:
            line += text.count("\n", counted, token.start())
            counted = token.start()
            for number, part in enumerate(token[1].split("\n"), line):
                yield _Part(number, part, token[1].startswith("/*"))


def _in_yaml(lines: list[str]) -> Iterator[_Part]:
    # Within a block scalar, the column of the key or dash that holds it.
    holder: int | None = None
    for number, line in enumerate(lines, 1):
        if holder is not None and (not line.strip() or len(line) - len(line.lstrip()) > holder):
            continue
        holder, code = None, line[:_LONGEST_LINE]
        if "#" in code and (
            comment := next((x for x in re.finditer(_IN_YAML_LINE, code) if x[1]), None)
        ):
            yield _Part(number, line[comment.start() :])
            code = code[: comment.start()]
        if re.search(_STARTS_BLOCK_SCALAR, code):
            holder = len(code) - len(code.lstrip(" -" if ":" in code else " "))
