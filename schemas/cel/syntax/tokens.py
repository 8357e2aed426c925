"""Splits an expression into tokens, and reads its literals."""

import math
import re
from typing import NamedTuple

from schemas.apiserver.release import Feature, Release
from schemas.cel.errors import ParseError
from schemas.cel.runtime.values import Uint

_ESCAPE = (
    r"""\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"""
)
_QUOTED = "|".join(
    [rf"[rR]{quote * 3}.*?{quote * 3}|[rR]{quote}[^{quote}\n\r]*{quote}" for quote in "'\""]
    + [rf"{quote * 3}(?:{_ESCAPE}|[^\\])*?{quote * 3}" for quote in "'\""]
    + [rf"{quote}(?:{_ESCAPE}|[^\\{quote}\n\r])*{quote}" for quote in "'\""]
)
_TOKEN = re.compile(
    r"(?P<space>[\t \r\n\f]+|//[^\n]*)"
    rf"|(?P<string>[bB]?(?:{_QUOTED}))"
    r"|(?P<word>[A-Za-z_]\w*)"
    r"|(?P<quoted>`[\w./ -]+`)"
    r"|(?P<double>\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)"
    r"|(?P<uint>(?:0x[0-9a-fA-F]+|\d+)[uU])"
    r"|(?P<int>0x[0-9a-fA-F]+|\d+)"
    r"|(?P<sign>[=!<>]=|&&|\|\||[-<>\[\]{}().,!?:+*/%])"
    r"|(?P<stray>.)",
    re.ASCII | re.DOTALL,
)
_KEYWORDS = ("in", "true", "false", "null")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_UNREADABLE = "a string is not closed, or has an escape that CEL does not know"
_RAW_HINT = "In a regular expression, double each backslash or write r'...'."


class Token(NamedTuple):
    # A sign or keyword is its own kind.
    kind: str
    text: str
    offset: int


def tokenize(source: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(source):
        kind, text = found.lastgroup or "", found[0]
        if kind == "stray":
            if text in "'\"":
                raise ParseError(_UNREADABLE, found.start(), _RAW_HINT if "\\" in source else "")
            raise ParseError(f"unexpected character {text!r}", found.start())
        if kind != "space":
            own_kind = kind == "sign" or text in _KEYWORDS
            tokens.append(Token(text if own_kind else kind, text, found.start()))
    return [*tokens, Token("end", "", len(source))]


def number(token: Token, sign: int = 1) -> int | float:
    if token.kind == "double":
        if math.isfinite(real := float(token.text)):
            return sign * real
    elif len(digits := token.text.rstrip("uU").removeprefix("0x").lstrip("0")) <= 20:
        whole = sign * int(digits or "0", 16 if token.text.startswith("0x") else 10)
        if token.kind == "uint" and whole < 2**64:
            return Uint(whole)
        if token.kind == "int" and -(2**63) <= whole < 2**63:
            return whole
    raise ParseError(f"invalid {token.kind} literal", token.offset)


def string(token: Token, release: Release) -> str | bytes:
    quoted = token.text.lstrip("bBrR")
    prefix = token.text[: -len(quoted)].lower()
    width = 3 if len(quoted) >= 6 and quoted[:3] == quoted[0] * 3 else 1
    body = re.sub(r"\r\n?", "\n", quoted[width:-width])
    is_bytes = "b" in prefix
    if is_bytes:
        # One character a byte, so that escapes and text can be joined alike.
        body = body.encode(errors="replace").decode("latin-1")

    def meaning(found: re.Match[str]) -> str:
        letter, digits = found[0][1], found[0][2:]
        if not digits:
            return _CONTROLS.get(letter, letter)
        point = int(letter + digits, 8) if letter.isdigit() else int(digits, 16)
        is_half = 0xD800 <= point <= 0xDFFF
        is_too_high = point > 0x10FFFF or (is_bytes and letter in "uU")
        if is_too_high or (is_half and release.has(Feature.CEL_NO_SURROGATES)):
            raise ParseError(f"invalid escape {found[0]}", token.offset)
        return "\ufffd" if is_half else chr(point)

    if "r" not in prefix:
        body = re.sub(_ESCAPE, meaning, body)
    return body.encode("latin-1") if is_bytes else body
