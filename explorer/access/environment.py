"""Reads settings strictly, since a misspelt value must not leave a server open."""

import os
import re
from ipaddress import IPv4Network, IPv6Network, ip_network

from django.core.exceptions import ImproperlyConfigured

_NAMED_NETWORKS = {"localhost": ("127.0.0.0/8", "::1"), "*": ("0.0.0.0/0", "::/0")}
_ON = ("1", "true", "yes", "on")
_OFF = ("0", "false", "no", "off")


def choice(name: str, *allowed: str) -> str:
    """A variable that must be one of `allowed`, of which the first is the default."""
    value = os.environ.get(name, "").strip().lower() or allowed[0]
    if value not in allowed:
        raise ImproperlyConfigured(f"{name} is {value!r}, not one of {', '.join(allowed)}.")
    return value


def switch(name: str) -> bool:
    return choice(name, *_OFF, *_ON) in _ON


def count(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} is {value!r}, not a whole number.")
    return int(value)


def words(name: str, default: str = "") -> list[str]:
    return os.environ.get(name, default).replace(",", " ").split()


def hosts() -> list[str]:
    """The names in CRD_EXPLORER_HOSTS without their ports, as Django compares them."""
    return [re.sub(r":\d+$", "", host) for host in words("CRD_EXPLORER_HOSTS")]


def openness() -> str:
    """Who may be let in with no login: `all`, `local` on any address, or `none`."""
    value = choice("CRD_EXPLORER_OPEN", *_OFF, *_ON, "local")
    return "all" if value in _ON else "none" if value in _OFF else value


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    found = []
    for word in words(name):
        try:
            written = _NAMED_NETWORKS.get(word.lower(), (word.strip("[]"),))
            found += [ip_network(each, strict=False) for each in written]
        except ValueError:
            message = f"{name} is {word!r}, not an IP address, a range such as 10.0.0.0/8, "
            raise ImproperlyConfigured(message + "localhost or *.") from None
    return found
