"""Middleware that ends a request whose client has gone or whose time is up. Needs `serve`."""

import logging
import math
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

from explorer.access.codes import SERVER_BUSY, SERVER_ERROR
from explorer.access.policy import SAFE_METHODS
from explorer.access.refusals import refuse
from explorer.serving.lanes import LANE, MOST_WAITING, PROCESSES, Lane
from explorer.web.base import View
from schemas.codes import LIMIT_EXCEEDED

# A live page hangs up at each edit. Work that is this quick costs less than a new process.
_SECONDS_ALWAYS_GIVEN = 1


class _Stopped(Exception):
    """The request's time is up, or its client has gone."""


class Supervise:
    def __init__(self, respond: View) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        lane = request.META.get(LANE)
        if lane is Lane.COMPUTING:
            return _from_a_process(request)
        if lane is Lane.OVERFLOW:
            message = f"The server is busy: {MOST_WAITING} requests wait for their turn."
            response = refuse(request, 503, SERVER_BUSY.at(message))
            response["Retry-After"] = "5"
            return response
        if lane is Lane.BROWSING and request.method in SAFE_METHODS:
            # A thread cannot be stopped from outside, but browsing asks the database at each step.
            check = _watch(request)

            def checked(execute: Callable[..., object], *query: object) -> object:
                check()
                return execute(*query)

            with connection.execute_wrapper(checked):
                return self._respond(request)
        return self._respond(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _out_of_time(request) if isinstance(error, _Stopped) else None


def _watch(request: HttpRequest) -> Callable[[], None]:
    started_at, has_gone = time.monotonic(), request.META["waitress.client_disconnected"]

    def check() -> None:
        seconds = time.monotonic() - started_at
        is_late = seconds > (settings.REQUEST_SECONDS or math.inf)
        if is_late or (seconds > _SECONDS_ALWAYS_GIVEN and has_gone()):
            raise _Stopped

    return check


def _from_a_process(request: HttpRequest) -> HttpResponseBase:
    # Django has decoded the path, and WSGI wants its bytes.
    environ = request.META | {"PATH_INFO": request.path_info.encode().decode("latin-1")}
    try:
        reply = request.META[PROCESSES].answer(environ, _watch(request))
    except _Stopped:
        return _out_of_time(request)
    except (EOFError, OSError) as error:
        logging.getLogger(__name__).error("The process for %s failed: %r", request.path, error)
        message = "The request's process ended, as it does when memory or the disk runs out."
        return refuse(request, 500, SERVER_ERROR.at(message))
    # As a file, it is sent to a slow client with no thread waiting.
    response = FileResponse(reply.body, status=reply.status)
    for name, value in reply.headers:
        if name == "Set-Cookie":
            response.cookies.load(value)
        else:
            response[name] = value
    return response


def _out_of_time(request: HttpRequest) -> HttpResponse:
    """The reply for a stopped request. It is no 5xx, which clients would send again."""
    message = (
        f"The request was stopped at the limit of {settings.REQUEST_SECONDS} s "
        "(CRD_EXPLORER_TIME_LIMIT). Send less at once, or use the command, which has no such limit."
    )
    if request.path_info == "/api/v1/sources/":
        message += " Nor has an import with `background`."
    return refuse(request, 422, LIMIT_EXCEEDED.at(message))
