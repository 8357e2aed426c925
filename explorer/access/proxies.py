"""Reads `X-Forwarded-` headers, but only from the addresses of trusted proxies."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from wsgiref.types import WSGIEnvironment

from django.conf import settings

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


def address_in(text: str) -> IPv4Address | IPv6Address | None:
    """Parses an IP address that may be quoted, in brackets, with a port, or IPv4 within IPv6."""
    text = text.strip(' \t"')
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_proxy(peer: str) -> bool:
    address = address_in(peer)
    if address is None:
        # A Unix socket has no address, and is on this machine.
        return not settings.PROXIES
    if settings.PROXIES:
        return any(address in network for network in settings.PROXIES)
    return not address.is_global


def apply_forwarded_headers(environ: WSGIEnvironment) -> None:
    if not (settings.BEHIND_TLS and is_proxy(environ.get("REMOTE_ADDR", ""))):
        return
    # Each proxy may add its own, and the first is the one that the client used.
    scheme = environ.pop("HTTP_X_FORWARDED_PROTO", "").partition(",")[0].strip(' \t"').lower()
    if scheme in ("http", "https"):
        environ["wsgi.url_scheme"] = scheme
    # Those before the ones that our proxies added are the client's own claim.
    hops = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")[-settings.PROXY_COUNT :]
    if client := address_in(hops[0]):
        environ["REMOTE_ADDR"] = str(client)
