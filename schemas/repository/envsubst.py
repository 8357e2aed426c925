"""Expands `${VARIABLE}` and its operators as Flux does, where some values may be unknown.

Upstream: github.com/fluxcd/pkg/envsubst
"""

import re
from collections.abc import Callable

from schemas.formats.patterns import compile_pattern

# A variable's value, or None if it is unknown. The flag says that a default follows.
Lookup = Callable[[str, bool], str | None]

MOST_CHARACTERS = 1_000_000
_DEEPEST = 20
_MARK = re.compile(r"\$[${]")
_HEAD = re.compile(r"#(\w+)(?=\})|(\w+)(:[-=?+]|[=:]|[,^]{1,2}|##?|%%?|/[/#%]?|(?=\}))")
_DEFAULTS = ("=", ":-", ":=", ":?", ":+")
_TO_BRACE = re.compile(r"(?:[^}$]|\$(?!\{))++")
_TO_COLON = re.compile(r"(?:[^:}$]|\$(?!\{))++")
_TO_SLASH = re.compile(r"(?:\\[/\\]|\$\$|[^/$]|\$(?!\{))++")
_REPLACEMENT = re.compile(r"(?:\$\$|[^}$]|\$(?!\{))++")
_ESCAPE = re.compile(r"\\([/\\])|\$(\$)")
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_GLOB_PART = re.compile(r"\\(.)|(\[[^\]]+\])|(.)", re.DOTALL)
_LONGEST_TRIMMED = 2_000


class Malformed(Exception):
    """Raised for an expression that Flux refuses. Its text is the start of that expression."""


def expand(text: str, lookup: Lookup, stand_in: Callable[[str], str]) -> str:
    """`stand_in` is given each expression whose result is unknown, and returns text for it."""
    parts, at, size = [], 0, 0
    while mark := _MARK.search(text, at):
        parts.append(text[at : mark.start()])
        if mark[0] == "$$":
            value, at = "$", mark.end()
        else:
            reader = _Reader(text, mark.start(), lookup)
            known, at = reader.expression(0), reader.at
            value = stand_in(text[mark.start() : at]) if known is None else known
        parts.append(value)
        if (size := size + len(value)) > MOST_CHARACTERS:
            raise OverflowError
    return "".join(parts) + text[at:]


class _Reader:
    def __init__(self, text: str, start: int, lookup: Lookup) -> None:
        self._text, self._start, self.at, self._lookup = text, start, start, lookup

    def expression(self, depth: int) -> str | None:
        self.at += 2
        head = self._take(_HEAD)
        if depth > _DEEPEST:
            raise OverflowError
        operator = head[3] or ""
        arguments = self._arguments(operator, depth + 1)
        self._take(re.compile(r"\}"))
        value = self._lookup(head[1] or head[2], operator in _DEFAULTS)
        if value is None or (value and operator in _DEFAULTS):
            return value
        known = [each for each in arguments if each is not None]
        if len(known) < len(arguments):
            return None
        return str(len(value.encode())) if head[1] else _applied(operator, value, known)

    def _arguments(self, operator: str, depth: int) -> list[str | None]:
        arguments = []
        if operator in _DEFAULTS:
            while not self._text.startswith("}", self.at):
                arguments.append(self._argument(_TO_BRACE, depth))
        elif operator == ":":
            arguments.append(self._argument(_TO_COLON, depth))
            if not self._text.startswith("}", self.at):
                self._take(re.compile(":+"))
                arguments.append(self._argument(_TO_BRACE, depth))
        elif operator.startswith("/"):
            arguments.append(self._argument(_TO_SLASH, depth))
            self._take(re.compile("/+"))
            if not self._text.startswith("}", self.at):
                arguments.append(self._argument(_REPLACEMENT, depth))
        elif operator.startswith(("#", "%")):
            arguments.append(self._argument(_TO_BRACE, depth))
        return arguments

    def _argument(self, plain: re.Pattern[str], depth: int) -> str | None:
        if self._text.startswith("${", self.at):
            return self.expression(depth)
        written = self._take(plain)[0]
        return _ESCAPE.sub(r"\1\2", written) if plain in (_TO_SLASH, _REPLACEMENT) else written

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self._text, self.at)):
            start = self._text[self._start : self._start + 40].partition("\n")[0]
            raise Malformed("".join(start.partition("}")[:2]))
        self.at = found.end()
        return found


def _applied(operator: str, value: str, arguments: list[str]) -> str | None:
    first, second = [*arguments, "", ""][:2]
    if max(len(value), 1) * len(second) + sum(map(len, arguments)) > MOST_CHARACTERS:
        raise OverflowError
    match operator:
        case "," | "^":
            return (value[:1].lower() if operator == "," else value[:1].upper()) + value[1:]
        case ",," | "^^":
            return value.lower() if operator == ",," else value.upper()
        case ":":
            return _part(value, arguments)
        case "/" | "//":
            return value.replace(first, second, 1 if operator == "/" else -1)
        case "/#":
            return second + value[len(first) :] if second and value.startswith(first) else value
        case "/%":
            is_end = second and value.endswith(first)
            return value.removesuffix(first) + second if is_end else value
        case "#" | "##":
            return _trimmed(value, first, operator == "##")
        case "%" | "%%":
            rest = _trimmed(value[::-1], first[::-1], operator == "%%")
            return rest and rest[::-1]
    return value or "".join(arguments)


def _part(value: str, arguments: list[str]) -> str | None:
    if not all(map(_INTEGER.fullmatch, arguments)):
        return value
    start, *length = map(int, arguments)
    if length and length[0] < 0:
        return None
    return value[start:][: length[0]] if length else value[start:]


def _trimmed(value: str, glob: str, is_longest: bool) -> str | None:
    """The value less the shortest or longest start that the glob matches."""
    if len(value) > _LONGEST_TRIMMED:
        return None
    parts = (
        group or {"*": ".*", "?": "."}.get(plain) or f"\\x{{{ord(escaped or plain):x}}}"
        for escaped, group, plain in _GLOB_PART.findall(glob)
    )
    if not (pattern := compile_pattern(f"(?s){''.join(parts)}")):
        return None
    ends = range(len(value), 0, -1) if is_longest else range(1, len(value) + 1)
    return value[next((end for end in ends if pattern.fullmatch(value[:end])), 0) :]
