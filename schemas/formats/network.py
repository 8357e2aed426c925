"""Network and mail addresses, host names and URIs, as Go's `net` packages read them."""

import re
from ipaddress import IPv4Address, IPv6Address

from schemas.caching.patterns import lazy_pattern
from schemas.formats.names import byte_length
from schemas.formats.patterns import compile_pattern

_LEADING_ZEROS = lazy_pattern(r"(?<![0-9A-Fa-f])0+(?=[0-9A-Fa-f])")
_HEX = "[0-9A-Fa-f]"
_MAC = lazy_pattern(
    rf"{_HEX}{{2}}([:-]){_HEX}{{2}}(?:\1{_HEX}{{2}})+|{_HEX}{{4}}(?:\.{_HEX}{{4}})+"
)
_HOST_SIGN = r"[0-9\pS\pL]"
_HOST_NAME = (
    rf"{_HOST_SIGN}-?{_HOST_SIGN}*"
    rf"|(?:{_HOST_SIGN}(?:[-0-9\pS\pL]*{_HOST_SIGN})?\.)+\pL{{2,}}"
)
_SCHEME = lazy_pattern(r"[A-Za-z][-+.A-Za-z0-9]*:")
_CONTROL = lazy_pattern(r"[\x00-\x1f\x7f]")
_BAD_ESCAPE = lazy_pattern(f"%(?!{_HEX}{{2}})")
_USER = lazy_pattern(r"[-A-Za-z0-9._:~!$&'()*+,;=%@]*")
_URI_HOST = lazy_pattern(
    rf"""(?:[-A-Za-z0-9._~!$&'()*+,;=:\[\]<>"]|[^\x00-\x7f]|%25|%[89A-Fa-f]{_HEX})*"""
)
_PORT = lazy_pattern("(?::[0-9]*)?")

_ATOM_SIGN = r"(?:[-A-Za-z0-9!#$%&'*+/=?^_`{|}~]|[^\x00-\x7f])"
_DOTTED = rf"{_ATOM_SIGN}++(?:\.{_ATOM_SIGN}++)*+"
_QUOTED_SIGN = r'(?:[^"\\\x00-\x08\n-\x1f\x7f]|\\[^\x00-\x08\n-\x1f\x7f])'
_GAP = r"[ \t]*+"
_ADDRESS = rf'{_GAP}(?:{_DOTTED}|"{_QUOTED_SIGN}++")@{_GAP}(?:{_DOTTED}|\[([^\[\]]*+)\])'
_COMMENTS = rf"{_GAP}(?:\((?:[^()\\]|\\.|\([^()]*+\))*+\){_GAP})*+"
_PHRASE = rf'(?:{_GAP}(?:(?:{_ATOM_SIGN}|\.)++|"{_QUOTED_SIGN}*+"){_COMMENTS})++'
_MAILBOX = rf"(?:{_ADDRESS}|(?:{_PHRASE})?{_GAP}<{_ADDRESS}>){_COMMENTS}"
_EMAIL = f"{_MAILBOX}|{_PHRASE}:{_MAILBOX};{_COMMENTS}"


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return None if "%" in text else (IPv6Address if ":" in text else IPv4Address)(text)
    except ValueError:
        return None


def padded_address(text: str) -> IPv4Address | IPv6Address | None:
    """Kubernetes still takes `010.0.0.1`, which Go stopped taking."""
    return _address(_LEADING_ZEROS.sub("", text))


def is_ip(text: str) -> bool:
    return _address(text) is not None


def is_ipv4(text: str) -> bool:
    return "." in text and padded_address(text) is not None


def is_ipv6(text: str) -> bool:
    return ":" in text and is_ip(text)


def is_cidr(text: str) -> bool:
    written, _, bits = text.partition("/")
    address, length = padded_address(written), re.fullmatch("0*([0-9]{1,3})", bits)
    return address is not None and length is not None and int(length[1]) <= address.max_prefixlen


def is_mac(text: str) -> bool:
    return bool(_MAC.fullmatch(text)) and len(re.findall(_HEX, text)) in (12, 16, 40)


def is_hostname(text: str) -> bool:
    if byte_length(text) > 255 or any(byte_length(label) > 63 for label in text.split(".")):
        return False
    pattern = compile_pattern(_HOST_NAME)
    return bool(pattern and pattern.fullmatch(text))


def is_request_uri(text: str) -> bool:
    """An absolute URI or an absolute path. A `#` is not special in either."""
    if _CONTROL.search(text):
        return False
    scheme = _SCHEME.match(text)
    path = text[scheme.end() if scheme else 0 :].partition("?")[0]
    if not path.startswith("/"):
        return bool(scheme) or text == "*"
    if scheme and path.startswith("//"):
        authority, _, path = path[2:].partition("/")
        user, _, host = authority.rpartition("@")
        if not _USER.fullmatch(user) or _BAD_ESCAPE.search(user) or not _is_uri_host(host):
            return False
    return not _BAD_ESCAPE.search(path)


def _is_uri_host(host: str) -> bool:
    if "[" not in host:
        port = host[host.rfind(":") :] if ":" in host else ""
        return bool(_PORT.fullmatch(port) and _URI_HOST.fullmatch(host))
    literal, closed, port = host.rpartition("[")[2].rpartition("]")
    address, has_zone, zone = literal.partition("%25")
    good_zone = not has_zone or (zone and _URI_HOST.fullmatch(zone))
    return bool(closed and _PORT.fullmatch(port) and good_zone and is_ipv6(address))


def is_email(text: str) -> bool:
    """One mail address: bare, with a display name, or a group of one."""
    found = re.fullmatch(_EMAIL, text)
    return found is not None and all(is_ip(each) for each in found.groups() if each is not None)
