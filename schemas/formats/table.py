"""The string formats that the API server checks, each with an example."""

import re
from collections.abc import Callable

from schemas.formats import names, network, times

Checker = Callable[[str], bool]

_BYTE = r"[ \t\n\f\r]*(?:1?[1-9]?\d|10\d|2[0-4]\d|25[0-5])[ \t\n\f\r]*"
_CARD = r"4\d{12}(?:\d{3})?|(?:5[1-5]\d\d|6011|65\d\d)\d{12}|3[47]\d{13}|3(?:0[0-5]|[68]\d)\d{11}"
_JCB_CARD = r"(?:2131|1800|35\d{3})\d{11}"


def _matching(pattern: str) -> Checker:
    return lambda text: re.fullmatch(pattern, text, re.ASCII) is not None


def _uuid(version: str = "x", variant: str = "x") -> Checker:
    shape = f"(?i)x{{8}}-?x{{4}}-?{version}x{{3}}-?{variant}x{{3}}-?x{{12}}"
    return _matching(shape.replace("x", "[0-9a-f]"))


def _is_base64(text: str) -> bool:
    return len(text) % 4 == 0 and re.fullmatch("[A-Za-z0-9+/]+={0,2}", text) is not None


def _is_card(text: str) -> bool:
    digits = re.sub("[^0-9]", "", text)
    if not re.fullmatch(f"{_CARD}|{_JCB_CARD}", digits):
        return False
    weighted = (int(digit) << place % 2 for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(each, 10)) for each in weighted) % 10 == 0


def _isbn(shape: str, weights: list[int], modulus: int) -> Checker:
    def check(text: str) -> bool:
        signs = re.sub(r"[- \t\n\f\r]", "", text)
        terms = (w * "0123456789X".index(sign) for w, sign in zip(weights, signs, strict=True))
        return re.fullmatch(shape, signs) is not None and sum(terms) % modulus == 0

    return check


_is_isbn10 = _isbn("[0-9]{9}[0-9X]", list(range(1, 11)), 11)
_is_isbn13 = _isbn("[0-9]{13}", [1, 3] * 6 + [1], 10)

# The server compares formats' names without their dashes.
_FORMATS: dict[str, tuple[Checker, str]] = {
    "bsonobjectid": (_matching("[0-9A-Fa-f]{24}"), "0123456789abcdef01234567"),
    "byte": (_is_base64, "ZXhhbXBsZQ=="),
    "cidr": (network.is_cidr, "192.0.2.0/24"),
    "creditcard": (_is_card, "4111 1111 1111 1111"),
    "date": (times.is_date, "2030-01-01"),
    "datetime": (times.is_date_time, "2030-01-01T00:00:00Z"),
    "duration": (times.is_duration, "1h"),
    "email": (network.is_email, "someone@example.com"),
    "hexcolor": (_matching("#?(?:[0-9A-Fa-f]{3}){1,2}"), "#336699"),
    "hostname": (network.is_hostname, "example.com"),
    "ipv4": (network.is_ipv4, "192.0.2.1"),
    "ipv6": (network.is_ipv6, "2001:db8::1"),
    "isbn": (lambda text: _is_isbn10(text) or _is_isbn13(text), "978-0-00-000000-2"),
    "isbn10": (_is_isbn10, "0-00-000000-0"),
    "isbn13": (_is_isbn13, "978-0-00-000000-2"),
    "k8slongname": (lambda text: not names.dns_subdomain_problems(text), "example.com"),
    "k8sshortname": (lambda text: not names.dns_label_problems(text), "example"),
    "mac": (network.is_mac, "00:00:5e:00:53:01"),
    "password": (lambda text: True, "example"),
    "rgbcolor": (_matching(rf"rgb\({_BYTE},{_BYTE},{_BYTE}\)"), "rgb(51,102,153)"),
    "ssn": (_matching(r"\d{3}[- ]\d\d[- ]\d{4}"), "000-00-0000"),
    "uri": (network.is_request_uri, "https://example.com"),
    "uuid": (_uuid(), "00000000-0000-4000-8000-000000000000"),
    "uuid3": (_uuid("3"), "00000000-0000-3000-8000-000000000000"),
    "uuid4": (_uuid("4", "[89ab]"), "00000000-0000-4000-8000-000000000000"),
    "uuid5": (_uuid("5", "[89ab]"), "00000000-0000-5000-8000-000000000000"),
}
FORMAT_NAMES = tuple(_FORMATS)


def checker_for(name: str) -> Checker | None:
    known = _FORMATS.get(name.replace("-", ""))
    return known[0] if known else None


def example_of(name: str) -> str | None:
    known = _FORMATS.get(name.replace("-", ""))
    return known[1] if known else None
