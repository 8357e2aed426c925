"""Middleware for every request, with or without login: corrections, refusals and snapshots."""

import logging
from collections.abc import Callable
from contextlib import ExitStack

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path

from explorer.access.policy import HEALTH, SAFE_METHODS, is_write
from explorer.access.refusals import refuse
from explorer.access.upload_limits import too_large
from explorer.catalog.transactions import snapshot
from explorer.codes import BAD_REQUEST, CATALOG_UNAVAILABLE
from explorer.web.base import View
from schemas.limits import MIB

_FROM_A_PROXY = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def add_final_slash(respond: View) -> View:
    """Adds a missing final slash. A redirect loses a body, and curl takes it for success."""

    def middleware(request: HttpRequest) -> HttpResponse:
        path = request.path_info
        may_redirect = request.method in SAFE_METHODS and not path.startswith("/api/")
        is_right = may_redirect or path.endswith("/") or is_valid_path(path)
        if not is_right and is_valid_path(f"{path}/"):
            request.path_info += "/"
            request.path += "/"
        return respond(request)

    return middleware


class RefuseUnsafeRequests:
    """Refuses unknown hosts, cross-site writes, untrusted proxies and oversized bodies."""

    def __init__(self, respond: View) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            # Another site can point its own name at this address, and so pass as the same origin.
            host = request.get_host()
        except DisallowedHost:
            name = request.headers.get("Host", "")
            message = f"This server does not answer to {name!r}. Add it to CRD_EXPLORER_HOSTS."
            return refuse(request, 400, BAD_REQUEST.at(message))
        if request.method not in SAFE_METHODS and _is_from_another_site(request, host):
            return refuse(request, 403, BAD_REQUEST.at("Requests from another site may not write."))
        if refusal := _proxy_refusal(request):
            return refusal
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > settings.UPLOAD_BYTES:
            return refuse(request, 413, too_large(f"{settings.UPLOAD_BYTES // MIB} MiB"))
        # PostgreSQL cannot even compare text that holds a NUL.
        if "%00" in request.get_full_path():
            return refuse(request, 400, BAD_REQUEST.at("The URL holds a NUL character."))
        return self._respond(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        is_outage = isinstance(error, InterfaceError | OperationalError)
        return database_failed(request, error) if is_outage else None


def database_failed(request: HttpRequest, error: Exception) -> HttpResponse:
    # The database's own words can name its host and user, so they go only to the log.
    logging.getLogger(__name__).error("The database failed: %s", error)
    return refuse(request, 503, CATALOG_UNAVAILABLE.at("The catalog is not available."))


def _proxy_refusal(request: HttpRequest) -> HttpResponse | None:
    headers = request.headers
    if settings.BEHIND_TLS and not request.is_secure() and request.path_info != HEALTH:
        # The header is still here only if it was not believed. A redirect would come back as it is.
        if "https" in headers.get("X-Forwarded-Proto", "").lower():
            peer = request.META.get("REMOTE_ADDR")
            message = f"{peer} is not known as a proxy. Add it to CRD_EXPLORER_PROXY."
            return refuse(request, 400, BAD_REQUEST.at(message))
        if request.method not in SAFE_METHODS:
            message = "Use https://. A proxy must say so in X-Forwarded-Proto."
            return refuse(request, 400, BAD_REQUEST.at(message))
    is_unguarded = not (settings.LOGIN or settings.OPEN)
    is_forwarded = is_unguarded and any(name in headers for name in _FROM_A_PROXY)
    if is_forwarded and is_write(str(request.method), request.path_info):
        message = (
            "This came through a proxy to a server with no login, so it may not write. Set "
            "CRD_EXPLORER_LOGIN=1, or CRD_EXPLORER_OPEN=1 to let anyone."
        )
        return refuse(request, 403, BAD_REQUEST.at(message))
    return None


def _is_from_another_site(request: HttpRequest, host: str) -> bool:
    """Browsers send these headers, and a page cannot forge them. Scripts send neither."""
    # Another port of this machine is "same-site".
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != host


def read_from_snapshot(respond: View) -> View:
    """Runs all queries of a GET in one snapshot, so that no reply mixes two releases.

    It goes last in MIDDLEWARE, since others may write. A view that writes on GET says so with
    `transaction.non_atomic_requests`.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            return respond(request)
        has_begun = False

        # Not before the first query, so that pages which need no database work without one.
        def begin_first(execute: Callable[..., object], *query: object) -> object:
            nonlocal has_begun
            if not has_begun:
                has_begun = True
                view = request.resolver_match and request.resolver_match.func
                if not hasattr(view, "_non_atomic_requests"):
                    stack.enter_context(snapshot())
            return execute(*query)

        with ExitStack() as stack, connection.execute_wrapper(begin_first):
            return respond(request)

    return middleware
