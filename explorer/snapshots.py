"""Middleware that answers each read from one moment of the catalog."""

from collections.abc import Callable
from contextlib import ExitStack

from django.db import connection
from django.http import HttpRequest, HttpResponse

from explorer.catalog.transactions import snapshot
from explorer.web.base import View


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
