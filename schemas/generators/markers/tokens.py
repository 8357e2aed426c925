"""Marker arguments as tokens, which follow Go's rules for names, numbers and strings."""

import re
from typing import NamedTuple

_BLANK = re.compile(r"[ \t\r\n]*")
_WORDS = r"""(?P<name>[^\W\d]\w*)|(?P<string>"(?:[^"\\]|\\.)*"|`[^`]*`)|(?P<open>["`].*)"""
# As much as Go's scanner takes for a number, well formed or not.
_NUMBER = r"""(?P<number>
    (?:0[xX][0-9a-fA-F_]*(?:\.[0-9a-fA-F_]*)? | (?:0[oObB]|[0-9])[0-9_]*(?:\.[0-9_]*)?
       | \.[0-9][0-9_]*)
    (?:[eEpP][+-]?[0-9_]*)? )"""
_TOKEN = re.compile(f"{_NUMBER}|{_WORDS}|(?P<other>.)|(?P<end>)", re.VERBOSE | re.DOTALL)
_TOKEN_WITHOUT_NUMBERS = re.compile(f"{_WORDS}|(?P<other>.)|(?P<end>)", re.DOTALL)
_INTEGER = r"(?i)0(_?[0-7])*|[1-9](_?\d)*|0x(_?[\da-f])+|0o(_?[0-7])+|0b(_?[01])+"
_DIGITS = r"\d(_?\d)*"
_FLOAT = (
    rf"(?i)({_DIGITS}\.({_DIGITS})?|\.{_DIGITS})(e[+-]?{_DIGITS})?|{_DIGITS}e[+-]?{_DIGITS}"
    rf"|0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?{_DIGITS}"
)
_ESCAPE = rb"""(?s)\\(?:([abfnrtv\\"])|([0-3][0-7]{2})|x(\w{2})|u(\w{4})|U(\w{8})|.?)"""
_SIMPLE_ESCAPES = dict(zip(b'abfnrtv\\"', b'\a\b\f\n\r\t\v\\"', strict=True))


class BadSyntax(Exception):
    """The message is a clause that says what is wrong."""


class Token(NamedTuple):
    # name, string, int, float, other, end, or bad for a malformed number or string.
    kind: str
    text: str
    start: int

    def __str__(self) -> str:
        return f"`{self.text}`" if self.text else "the end of the line"


class Tokens:
    def __init__(self, text: str, position: int = 0, *, forgiving: bool = False) -> None:
        self.text = text
        self.position = position
        self._forgiving = forgiving

    def next_character(self) -> str:
        return self.text[self.position : self.position + 1]

    def peek(self) -> str:
        """Skips blanks, and gives the next character or nothing at the end."""
        blank = _BLANK.match(self.text, self.position)
        assert blank
        self.position = blank.end()
        return self.next_character()

    def take(self, *, numbers: bool = True) -> Token:
        self.peek()
        found = (_TOKEN if numbers else _TOKEN_WITHOUT_NUMBERS).match(self.text, self.position)
        assert found and found.lastgroup
        self.position = found.end()
        kind, text = found.lastgroup, found[0]
        try:
            if kind == "open":
                raise BadSyntax(f"the quote in `{text}` is not closed")
            if kind == "string":
                unquote(text)
            elif kind == "number":
                kind = _number_kind(text)
        except BadSyntax:
            if not self._forgiving:
                raise
            kind = "bad"
        return Token(kind, text, found.start())

    def expect(self, text: str) -> None:
        if (token := self.take()).text != text:
            raise BadSyntax(f"`{text}` was expected, not {token}")


def unquote(literal: str) -> str:
    """The value of a Go string literal."""
    if literal[0] == "`" or "\\" not in literal:
        return literal[1:-1]
    return re.sub(_ESCAPE, _unescape, literal[1:-1].encode()).decode(errors="replace")


def _unescape(escape: re.Match[bytes]) -> bytes:
    simple, octal, byte, short, long = escape.groups()
    try:
        if simple:
            return bytes([_SIMPLE_ESCAPES[simple[0]]])
        if octal or byte:
            return bytes([int(octal, 8) if octal else int(byte, 16)])
        return chr(int(short or long or b"", 16)).encode()
    except (ValueError, OverflowError):
        written = escape[0].decode(errors="replace")
        raise BadSyntax(
            f"{written} is not an escape in a Go string; double the backslash or use backquotes"
        ) from None


def _number_kind(text: str) -> str:
    if re.fullmatch(_INTEGER, text):
        return "int"
    if re.fullmatch(_FLOAT, text):
        return "float"
    raise BadSyntax(f"`{text}` is not a number; put it in quotes")
