"""Resource quantities, such as 500m and 2Gi: how the server reads one, and writes it back.

Upstream: k8s.io/apimachinery/pkg/api/resource
"""

from typing import NamedTuple

from schemas.caching.patterns import lazy_pattern

MOST_DIGITS = 4000
NANO = -9

_FORM = lazy_pattern(r"([-+]?)([0-9]*)(?:\.([0-9]*))?([eEinumkKMGTP]*[-+]?[0-9]*)")
_EXPONENT = lazy_pattern(r"[eE][-+]?0*[0-9]{1,18}")
_WRONG_FORM = (
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
)
_DECIMAL = ("n", "u", "m", "", "k", "M", "G", "T", "P", "E")
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_LARGEST = 2**63 - 1


class Quantity(NamedTuple):
    """`digits` times ten to the `power`."""

    digits: int
    power: int
    # Whether the server holds it in 64 bits, and not as a decimal of any length.
    compact: bool
    suffix: str
    # The server keeps the spelling of what looks canonical at a glance, such as 1.500 or +1.
    keeps_spelling: bool = False


def parse_quantity(text: str) -> Quantity:
    """Raises ValueError with the server's message, or OverflowError beyond `MOST_DIGITS`."""
    found = _FORM.fullmatch(text)
    if not text or found is None:
        raise ValueError(_WRONG_FORM)
    sign, whole, fraction, suffix = found.groups("")
    power = bits = 0
    if len(text) >= MOST_DIGITS:
        raise OverflowError
    if suffix in _DECIMAL:
        power = NANO + 3 * _DECIMAL.index(suffix)
    elif suffix in _BINARY:
        bits = 10 * _BINARY.index(suffix)
    elif _EXPONENT.fullmatch(suffix):
        power = int(suffix[1:])
    else:
        raise ValueError("unable to parse quantity's suffix")
    if len(text) + abs(power) >= MOST_DIGITS:
        raise OverflowError
    written = (whole.lstrip("0") or "0") + fraction
    digits, power, direction = int(written) << bits, power - len(fraction), int(f"{sign}1")
    short = not fraction and len(written) + bits * 3 // 10 <= 14 if bits else len(written) <= 18
    if short and power >= NANO:
        is_plain = power % 3 == 0 and written[0] != "0" and not written.endswith("000")
        keeps_spelling = int(written) % 8 != 0 if bits else is_plain
        return Quantity(direction * digits, power, True, suffix, keeps_spelling)
    if not whole and not fraction:
        raise ValueError("unable to parse numeric part of quantity")
    if digits:
        up = -(-digits // 10 ** (NANO - power)) if power < NANO else digits * 10 ** (power - NANO)
        digits, power = (_LARGEST, 0) if bits and up > _LARGEST * 10**9 else (up, NANO)
    return Quantity(direction * digits, power, False, suffix)


def is_quantity(text: str) -> bool:
    """Whether the server takes the text for a field of type Quantity."""
    try:
        parse_quantity(text.strip())
    except (ValueError, OverflowError) as error:
        # One that is too long to work out still has the right form.
        return isinstance(error, OverflowError)
    return True


def canonical_quantity(text: str) -> str:
    """As the server writes it: 0.5 as 500m, and 1024Mi as 1Gi. Other text comes back as it is."""
    try:
        digits, power, _, suffix, keeps_spelling = parse_quantity(text.strip())
    except (ValueError, OverflowError):
        return text
    if keeps_spelling:
        return text.strip()
    if not digits:
        return "0"
    nanos = digits * 10 ** (power - NANO)
    if suffix in _BINARY[1:] and nanos % 10**9 == 0 and abs(nanos) >= 1024 * 10**9:
        number, step = _reduced(nanos // 10**9, 1024)
        return f"{number}{_BINARY[step]}"
    number, step = _reduced(nanos, 1000)
    if _EXPONENT.fullmatch(suffix):
        return f"{number}e{NANO + 3 * step}".removesuffix("e0")
    # Past its last suffix the server writes none, so that 1000E becomes 1.
    return f"{number}{_DECIMAL[step] if step < len(_DECIMAL) else ''}"


def _reduced(number: int, base: int) -> tuple[int, int]:
    step = 0
    while number % base == 0:
        number, step = number // base, step + 1
    return number, step
