"""IP addresses and CIDR ranges."""

import re
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address, IPv6Address, ip_network

from schemas.cel.errors import EvalError, no_overload
from schemas.cel.library import conversions  # noqa: F401  Its overloads of `string` come first.
from schemas.cel.library.registry import declare, declare_test, function, method
from schemas.cel.runtime.text import quoted
from schemas.cel.runtime.values import Opaque

_BAD_RANGE = "network address parse error during conversion from string: "
_CLASSES = {
    "isUnspecified": ("0.0.0.0/32", "::/128"),
    "isLoopback": ("127.0.0.0/8", "::1/128"),
    "isLinkLocalUnicast": ("169.254.0.0/16", "fe80::/10"),
    "isLinkLocalMulticast": ("224.0.0.0/24", *(f"ff{flags:x}2::/16" for flags in range(16))),
}
_NOT_GLOBAL = (
    *(each for ranges in _CLASSES.values() for each in ranges),
    *("255.255.255.255/32", "224.0.0.0/4", "ff00::/8"),
)


@dataclass(frozen=True, slots=True)
class Address(Opaque):
    type_name = "net.IP"
    ip: IPv4Address | IPv6Address

    def size(self) -> int:
        return self.ip.max_prefixlen // 8


@dataclass(frozen=True, slots=True)
class Range(Opaque):
    type_name = "net.CIDR"
    ip: IPv4Address | IPv6Address
    bits: int

    def size(self) -> int:
        return (self.bits + 7) // 8


def _read(text: str, context: str) -> IPv4Address | IPv6Address:
    try:
        return IPv6Address(text) if ":" in text else IPv4Address(text)
    except ValueError:
        raise EvalError(f"{context}ParseAddr({quoted(text)}): unable to parse IP") from None


def _is_mapped(ip: IPv4Address | IPv6Address) -> bool:
    return isinstance(ip, IPv6Address) and ip.ipv4_mapped is not None


@function("ip", "string -> net.IP")
def _address(text: str) -> Address:
    ip = _read(text, f"IP Address {quoted(text)} parse error during conversion from string: ")
    if "%" in text:
        raise EvalError(f"IP address {quoted(text)} with zone value is not allowed")
    if _is_mapped(ip):
        raise EvalError(f"IPv4-mapped IPv6 address {quoted(text)} is not allowed")
    return Address(ip)


@function("cidr", "string -> net.CIDR")
def _range(text: str) -> Range:
    context = f"{_BAD_RANGE * 2}netip.ParsePrefix({quoted(text)}): "
    written, slash, bits = text.rpartition("/")
    if not slash:
        raise EvalError(f"{context}no '/'")
    ip = _read(written, context)
    if "%" in written:
        raise EvalError(f"{context}IPv6 zones cannot be present in a prefix")
    if not re.fullmatch("0|[1-9][0-9]{0,17}", bits):
        raise EvalError(f"{context}bad bits after slash: {quoted(bits)}")
    if int(bits) > ip.max_prefixlen:
        raise EvalError(f"{context}prefix length out of range")
    if _is_mapped(ip):
        raise EvalError(f"{_BAD_RANGE}IPv4-mapped IPv6 address {quoted(text)} is not allowed")
    return Range(ip, int(bits))


def _is_among(ranges: tuple[str, ...], address: Address) -> bool:
    return any(address.ip in ip_network(each) for each in ranges)


@method("masked", "net.CIDR -> net.CIDR")
def _masked(network: Range) -> Range:
    spare = network.ip.max_prefixlen - network.bits
    return Range(type(network.ip)(int(network.ip) >> spare << spare), network.bits)


@method("containsIP", "net.CIDR, string -> bool; net.CIDR, net.IP -> bool")
def _contains_address(network: Range, other: str | Address) -> bool:
    try:
        ip = (_address(other) if isinstance(other, str) else other).ip
    except EvalError:
        raise no_overload() from None
    return _contains_range(network, Range(ip, ip.max_prefixlen))


@method("containsCIDR", "net.CIDR, string -> bool; net.CIDR, net.CIDR -> bool")
def _contains_range(network: Range, other: str | Range) -> bool:
    inner = _range(other) if isinstance(other, str) else other
    if inner.ip.version != network.ip.version or inner.bits < network.bits:
        return False
    return _masked(Range(inner.ip, network.bits)) == _masked(network)


def starts_alike(*ranges: object) -> bool:
    """Whether the second range's address is the first's with no host bit set."""
    outer, inner = (_range(each) if isinstance(each, str) else each for each in ranges)
    return isinstance(outer, Range) and isinstance(inner, Range) and _masked(outer).ip == inner.ip


declare_test("isIP", "string -> bool", _address)
declare_test("isCIDR", "string -> bool", _range)
declare("ip.isCanonical", "string -> bool", lambda text: str(_address(text).ip) == text)
declare("string", "net.IP -> string", lambda address: str(address.ip))
declare("string", "net.CIDR -> string", lambda network: f"{network.ip}/{network.bits}")
declare("family", "net.IP -> int", lambda address: address.ip.version, member=True)
declare("ip", "net.CIDR -> net.IP", lambda network: Address(network.ip), member=True)
declare("prefixLength", "net.CIDR -> int", lambda network: network.bits, member=True)
declare("isGlobalUnicast", "net.IP -> bool", lambda ip: not _is_among(_NOT_GLOBAL, ip), member=True)
for _name, _ranges in _CLASSES.items():
    declare(_name, "net.IP -> bool", partial(_is_among, _ranges), member=True)
