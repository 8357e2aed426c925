"""The limit on requests. Each web process counts for itself, so a refusal costs no query."""

import ipaddress
import math
import threading
import time
from collections import Counter

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from explorer.access.codes import RATE_LIMITED
from explorer.access.policy import HEALTH
from explorer.access.proxies import address_in
from explorer.access.refusals import refuse
from explorer.web.base import View

_MINUTE = 60


def client_of(request: HttpRequest) -> str:
    """The address that limits count by. For IPv6 it is the /64, which one machine often has."""
    address: str = request.META.get("REMOTE_ADDR", "")
    parsed = address_in(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return str(parsed or address)


def too_many_requests(request: HttpRequest, limit: str, seconds: float) -> HttpResponse:
    wait = max(1, math.ceil(seconds))
    message = f"This is past the limit of {limit}. Try again in {wait} s."
    response = refuse(request, 429, RATE_LIMITED.at(message))
    response["Retry-After"] = str(wait)
    return response


class LimitRate:
    def __init__(self, respond: View) -> None:
        self._respond = respond
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._minute_ends = -math.inf

    def __call__(self, request: HttpRequest) -> HttpResponse:
        limit = settings.REQUESTS_PER_MINUTE
        if not limit or request.path_info == HEALTH:
            return self._respond(request)
        client, now = client_of(request), time.monotonic()
        with self._lock:
            if now >= self._minute_ends:
                self._counts.clear()
                self._minute_ends = now + _MINUTE
            self._counts[client] += 1
            made, left = self._counts[client], self._minute_ends - now
        if made > limit:
            named = f"{limit:,} requests a minute for one client (CRD_EXPLORER_RATE_LIMIT)"
            return too_many_requests(request, named, left)
        return self._respond(request)
