"""IP addresses and CIDRs in the fields that long took leading zeros and other loose spellings.

Upstream: k8s.io/apimachinery/pkg/util/validation (ip.go)
"""

from collections.abc import Container, Iterator
from ipaddress import IPv4Address, IPv6Address, IPv6Network
from typing import NamedTuple

from schemas.apiserver.strategies.builtin.rules import Value
from schemas.formats import network
from schemas.problems import Problem, shown

Address = IPv4Address | IPv6Address

# The server warns of all loose spellings from the first release, and refuses them from the second.
WARNS_SINCE, STRICT_SINCE = 33, 36

_MAPPED = IPv6Network("::ffff:0:0/96")


class Cidr(NamedTuple):
    """An address, which may have bits set after the prefix, and the prefix's length."""

    address: Address
    length: int

    @property
    def first(self) -> Address:
        spare = self.address.max_prefixlen - self.length
        return type(self.address)(int(self.address) >> spare << spare)

    def __str__(self) -> str:
        return f"{self.first}/{self.length}"


def address_of(text: str) -> Address | None:
    """The address that the server reads in a string. An IPv4-mapped one is an IPv4 address."""
    address = network.padded_address(text)
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address


def cidr_of(text: str) -> Cidr | None:
    """The CIDR that the server reads in a string, with an IPv4-mapped address as it is written."""
    written, _, length = text.partition("/")
    address = network.padded_address(written)
    if address is None or not network.is_cidr(text):
        return None
    return Cidr(address, int(length.lstrip("0") or 0))


def _is_mapped(address: Address | None) -> bool:
    return isinstance(address, IPv6Address) and address in _MAPPED


def _unmapped(cidr: Cidr) -> Cidr:
    if not _is_mapped(cidr.first):
        return cidr
    return Cidr(IPv4Address(cidr.address.packed[-4:]), cidr.length - _MAPPED.prefixlen)


def _has_leading_zeros(text: str) -> bool:
    written, _, length = text.partition("/")
    return not network.is_ip(written) or (len(length) > 1 and length[0] == "0")


def _loose_spelling(text: str, address: Address | None) -> str:
    """What a valid address or CIDR has that a strict server refuses, if anything."""
    if _has_leading_zeros(text):
        return "leading zeros"
    return "an IPv4 address in IPv6 form" if _is_mapped(address) else ""


def ip_problems(value: Value, kept: Container[str] = ()) -> Iterator[Problem]:
    """The errors of an IP address. `kept` has the old object's, which stay valid."""
    if value.text in kept:
        return
    if (address := address_of(value.text)) is None:
        yield value.invalid("must be an IP address, such as 10.0.0.1 or fd00::1")
    elif value.minor >= STRICT_SINCE and (
        fault := _loose_spelling(value.text, network.padded_address(value.text))
    ):
        yield value.invalid(f"must not have {fault}", write=str(address))


def cidr_fault(text: str, minor: int) -> tuple[str, str | None] | None:
    """Why a release refuses a CIDR, as a phrase that starts with "must", and what was meant."""
    if (cidr := cidr_of(text)) is None:
        address = address_of(text)
        alone = None if address is None else f"{address}/{address.max_prefixlen}"
        return "must be a CIDR, such as 10.0.0.0/8 or fd00::/64", alone
    if minor < STRICT_SINCE:
        return None
    if fault := _loose_spelling(text, cidr.address):
        return f"must not have {fault}", str(_unmapped(cidr))
    if cidr.address != cidr.first:
        return "must have no bits set after its prefix", str(cidr)
    return None


def cidr_problems(value: Value, kept: Container[str] = ()) -> Iterator[Problem]:
    """The errors of a CIDR. `kept` has the old object's, which stay valid."""
    if value.text not in kept and (fault := cidr_fault(value.text, value.minor)):
        yield value.invalid(fault[0], write=fault[1])


def is_strictly_inside(inner: Cidr, outer: Cidr) -> bool:
    """Whether one range is a part of another, and not the whole."""
    first, whole = _unmapped(inner).first, _unmapped(outer)
    is_inside = first.version == whole.address.version
    is_inside = is_inside and Cidr(first, whole.length).first == whole.first
    return is_inside and inner.length > outer.length


def _spelling_warnings(value: Value, address: Address, meant: str) -> Iterator[Problem]:
    written = value.text.partition("/")[0]
    # Until it warned of IPv4-mapped addresses, the server took this spelling of them as canonical.
    is_excused = value.minor < WARNS_SINCE and written == f"::ffff:{address_of(written)}"
    if fault := _loose_spelling(value.text, None if is_excused else address):
        yield value.warn(f"has {fault}, which newer releases refuse", write=meant)
    elif written != str(address) and not is_excused:
        yield value.warn("is not in the canonical form of IPv6", write=meant)


def ip_warnings(value: Value) -> Iterator[Problem]:
    """The warnings of an IP address that the server takes."""
    if (address := network.padded_address(value.text)) is not None:
        yield from _spelling_warnings(value, address, str(address_of(value.text)))
    elif value.minor < WARNS_SINCE:
        yield value.warn(f"is {shown(value.text)}, which is not an IP address")


def cidr_warnings(value: Value) -> Iterator[Problem]:
    """The warnings of a CIDR that the server takes."""
    if (cidr := cidr_of(value.text)) is None:
        if value.minor < WARNS_SINCE:
            yield value.warn("has spaces around it", write=value.text.strip())
        return
    meant = _unmapped(cidr)
    if value.minor < 30 and value.text.partition("/")[0] == str(cidr.address):
        # That release's Go reads leading zeros in a prefix's length.
        return
    if value.minor >= WARNS_SINCE and cidr.address != cidr.first:
        alone = Cidr(meant.address, meant.address.max_prefixlen)
        yield value.warn(f"could mean the range {meant} or the address {alone}", write=str(meant))
    yield from _spelling_warnings(value, cidr.address, str(meant))
