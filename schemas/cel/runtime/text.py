"""Values as Go writes them, since they end up in messages."""

import math
from decimal import Decimal

from schemas.cel.runtime.values import Uint

# Go's idea of white space, which is narrower than Python's.
SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
ESCAPES = {sign: f"\\{name}" for sign, name in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)}


def quoted(text: str) -> str:
    def written(sign: str) -> str:
        point = ord(sign)
        if sign in ESCAPES or sign.isprintable():
            return ESCAPES.get(sign, sign)
        if point < 0x80:
            return f"\\x{point:02x}"
        return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"

    return f'"{"".join(map(written, text))}"'


def positional(number: float) -> str:
    """The fewest digits that give the number back, without an exponent."""
    return format(Decimal(repr(number)).normalize(), "f")


def double_text(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    shortest = Decimal(repr(number)).normalize()
    if -4 <= shortest.adjusted() < 6:
        return positional(number)
    return f"{format(shortest, 'e').partition('e')[0]}e{shortest.adjusted():+03d}"


def plain(value: object) -> str:
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is float:
        return double_text(value)
    return str(int(value) if type(value) is Uint else value)
