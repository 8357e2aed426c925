"""Refuses to start a server that others can reach, unless it has login or is declared open."""

import ipaddress

from django.core.exceptions import ImproperlyConfigured

from explorer.access import environment


def is_loopback(host: str) -> bool:
    """Whether a name or an address can be reached only from this machine."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return f".{host.lower()}".endswith(".localhost")


def refuse_exposure(listens_on: str = "localhost") -> None:
    """Raises `ImproperlyConfigured` if others could reach a server that has no login."""
    openness = environment.openness()
    if environment.switch("CRD_EXPLORER_LOGIN") or openness == "all":
        return
    public = [name for name in environment.hosts() if not is_loopback(name)]
    if not (is_loopback(listens_on) or openness == "local"):
        route = listens_on
    elif public:
        route = f"{public[0]} (CRD_EXPLORER_HOSTS)"
    elif environment.switch("CRD_EXPLORER_TLS") or environment.networks("CRD_EXPLORER_PROXY"):
        route = "the proxy (CRD_EXPLORER_TLS, CRD_EXPLORER_PROXY)"
    else:
        return
    raise ImproperlyConfigured(
        f"There is no login, so anyone who reaches {route} could change the catalog. Set "
        "CRD_EXPLORER_LOGIN=1, or CRD_EXPLORER_OPEN=1 if that is intended."
        + ("" if public else " Put the server's names in CRD_EXPLORER_HOSTS.")
    )
