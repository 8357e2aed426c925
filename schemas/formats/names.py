"""Kubernetes' rules for names. A problem is a phrase that starts with "must"."""

import re

from schemas.caching.patterns import lazy_pattern

_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_LABEL = lazy_pattern(_LABEL)
_DNS1035_LABEL = lazy_pattern(f"(?=[a-z]){_LABEL}")
_DNS_SUBDOMAIN = lazy_pattern(rf"{_LABEL}(?:\.{_LABEL})*")
_WORD = lazy_pattern("[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?")
_QUALIFIED_NAME = lazy_pattern(f"(?:{_DNS_SUBDOMAIN.pattern}/)?{_WORD.pattern}")
_ENDS = "and start and end with a letter or digit"
_WORD_RULE = f"must hold only letters, digits, '-', '_' and '.', {_ENDS}"


def byte_length(text: str) -> int:
    return len(text.encode(errors="replace"))


def _problems(text: str, longest: int, shape: re.Pattern[str], rule: str) -> list[str]:
    # Each shape takes only ASCII, of which a character is a byte.
    if (has_shape := shape.fullmatch(text)) and len(text) <= longest:
        return []
    too_long = [f"must be at most {longest} bytes long"] if byte_length(text) > longest else []
    return too_long if has_shape else [*too_long, rule]


def dns_label_problems(text: str) -> list[str]:
    """RFC 1123, as for a namespace."""
    rule = f"must hold only lower-case letters, digits and '-', {_ENDS}"
    return _problems(text, 63, _DNS_LABEL, rule)


def dns1035_label_problems(text: str) -> list[str]:
    """RFC 1035, as for a CRD's plural or a version."""
    rule = (
        "must hold only lower-case letters, digits and '-', start with a letter "
        "and end with a letter or digit"
    )
    return _problems(text, 63, _DNS1035_LABEL, rule)


def dns_subdomain_problems(text: str) -> list[str]:
    """RFC 1123, as for most objects' names and for an API group."""
    rule = (
        "must hold only lower-case letters, digits, '-' and '.', with a letter or digit "
        "at each end and on each side of a dot"
    )
    return _problems(text, 253, _DNS_SUBDOMAIN, rule)


def qualified_name_problems(text: str) -> list[str]:
    """A label's key or a finalizer: a name, after an optional subdomain and a slash."""
    if len(text) <= 63 and _QUALIFIED_NAME.fullmatch(text):
        return []
    *prefixes, name = text.split("/")
    if len(prefixes) > 1:
        return ["must hold at most one '/'"]
    problems = [
        f"{problem} before the '/'"
        for prefix in prefixes
        for problem in (dns_subdomain_problems(prefix) if prefix else ["must have a domain"])
    ]
    if not name:
        problems.append("must have a name part")
    return problems + _problems(name, 63, _WORD, _WORD_RULE)


def label_value_problems(text: str) -> list[str]:
    return _problems(text, 63, _WORD, _WORD_RULE) if text else []


def path_segment_problems(text: str, prefix: bool = False) -> list[str]:
    """The least that is asked of any object's name: it can be one step of a URL."""
    if text in (".", "..") and not prefix:
        return [f"must not be '{text}'"]
    return [f"must not hold '{sign}'" for sign in "/%" if sign in text]


def as_prefix(text: str) -> str:
    """The name that the server checks in place of a `generateName`, which may end in a dash."""
    # The server overwrites the byte before the dash as well.
    data = text.encode(errors="replace")
    return data[:-2].decode(errors="replace") + "a" if data[1:].endswith(b"-") else text
