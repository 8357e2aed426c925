"""Rewrites syntax that `ast` refuses on Python 3.11. The rest keeps its line and column."""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from tokenize import TokenInfo

_MAY_OCCUR = re.compile(r"^[ \t]*(type\s+\w+\s*[=\[]|(class|def|async\s+def)\s+\w+\s*\[)", re.M)
_BARE_EXCEPTIONS = re.compile(r"^[ \t]*except\*? [\w., ]+:", re.M)
_INTERPOLATED = re.compile(r"""\b(?:[ft]r?|r[ft])(["']).*\1""", re.I)
_LAYOUT = (tokenize.NL, tokenize.COMMENT, tokenize.INDENT, tokenize.DEDENT)


def without_newer_syntax(text: str, line: int, reason: str) -> str:
    """The text without the construct of a newer Python that the parser refused, if it was one."""
    if "exception types" in reason:
        return _BARE_EXCEPTIONS.sub(lambda clause: clause[0].replace(",", "|"), text)
    lines = text.split("\n")
    string = _INTERPOLATED.search(lines[line - 1])
    is_newer = string and (reason.startswith("f-string") or string[0][0] in "tT")
    if string and is_newer and string[0].count("{") == string[0].count("}"):
        # A string that cannot be folded to a constant stands in for it.
        lines[line - 1] = lines[line - 1].replace(string[0], 'f"{_}"'.ljust(len(string[0])))
    return "\n".join(lines)


def without_type_parameters(text: str) -> tuple[str, dict[int, list[str]]]:
    """The text without `type` and `[T]` in declarations, and the parameters of each line."""
    parameters: dict[int, list[str]] = {}
    if not _MAY_OCCUR.search(text):
        return text, parameters
    lines = text.split("\n")
    for keyword, name, following, *rest in _statements(text):
        if keyword.string not in ("type", "class", "def") or name.type != tokenize.NAME:
            continue
        if following.string == "[":
            parameters[keyword.start[0]], closing = _parameters(rest)
            _blank(lines, following.start, closing.end if closing else following.start)
        if keyword.string == "type" and following.string in ("=", "["):
            row, start, end = keyword.start[0] - 1, keyword.start[1], name.end[1]
            lines[row] = lines[row][:start] + name.string.ljust(end - start) + lines[row][end:]
    return "\n".join(lines), parameters


def tokens_of(text: str) -> Iterator[TokenInfo]:
    """The tokens up to the first fault, which is the parser's to report."""
    with suppress(tokenize.TokenError, SyntaxError):
        yield from tokenize.generate_tokens(io.StringIO(text).readline)


def _statements(text: str) -> Iterator[list[TokenInfo]]:
    statement: list[TokenInfo] = []
    for token in tokens_of(text):
        if token.type == tokenize.NEWLINE:
            if len(statement) > 3:
                yield statement
            statement = []
        elif token.type not in _LAYOUT and token.string != "async":
            statement.append(token)


def _parameters(tokens: list[TokenInfo]) -> tuple[list[str], TokenInfo | None]:
    names: list[str] = []
    depth, expects_name = 0, True
    for token in tokens:
        if token.string in ("(", "[", "{"):
            depth += 1
        elif token.string in (")", "]", "}"):
            depth -= 1
            if depth < 0:
                return names, token
        elif depth == 0 and token.string == ",":
            expects_name = True
        elif expects_name and token.type == tokenize.NAME:
            names.append(token.string)
            expects_name = False
    return names, None


def _blank(lines: list[str], start: tuple[int, int], end: tuple[int, int]) -> None:
    for number in range(start[0], end[0] + 1):
        line = lines[number - 1]
        left = start[1] if number == start[0] else 0
        if number == end[0]:
            lines[number - 1] = line[:left].ljust(end[1]) + line[end[1] :]
        else:
            lines[number - 1] = line[:left] + " \\"
