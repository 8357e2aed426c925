"""What an unquoted YAML scalar means to kubectl, whose rules are those of go-yaml v2."""

import math

from schemas.caching.patterns import lazy_pattern

Scalar = bool | int | float | str | None

WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("y", "Y", "yes", "Yes", "YES", "on", "On", "ON"), True),
    **dict.fromkeys(("n", "N", "no", "No", "NO", "off", "Off", "OFF"), False),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"), math.inf),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), -math.inf),
}
NUMBER_START = frozenset("+-.0123456789")
_INTEGER = lazy_pattern(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})"
)
_FLOAT = lazy_pattern(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_FRACTION = lazy_pattern(r"\.[0-9]+(?:_[0-9]+)*(?:[eE][-+]?[0-9]+(?:_[0-9]+)*)?")
_INT64 = 2**63


def resolve(text: str) -> Scalar:
    """The value of a scalar that is written without quotes."""
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_START or (text[0] == "." and not _FRACTION.fullmatch(text)):
        return text
    if len(text) < 19 and text[0] != "0" and text.isdigit() and text.isascii():
        return int(text)
    digits = text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        whole = int(digits, 8 if integer["octal"] else 0)
        if -_INT64 <= whole < (_INT64 if digits[0] == "+" else 2 * _INT64):
            return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        # kubectl goes by way of JSON, where 1e3 is written as 1000.
        return int(number) if number.is_integer() and abs(number) < _INT64 else number
    return text


def resolve_1_2(text: str) -> Scalar:
    """As go-yaml v3 has it, where only true and false are booleans."""
    value = resolve(text)
    return text if isinstance(value, bool) and text.lower() not in ("true", "false") else value


def key_text(value: Scalar) -> str:
    """The string that kubectl makes of a key."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{value:g}" if isinstance(value, float) else str(value)
