from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from schemas.findings import Finding, NotFound, Unusable

View = Callable[..., HttpResponse]


def page(view: View) -> View:
    """A view that answers htmx with a part of itself, and shows a refusal as findings."""

    @wraps(view)
    def respond(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except Unusable as error:
            response = refusal(
                request, 404 if isinstance(error, NotFound) else 400, *error.findings
            )
        patch_vary_headers(response, ["HX-Request", "HX-Target"])
        return response

    return respond


def target(request: HttpRequest) -> str | None:
    """The id of the element that htmx will fill, or None for a whole page."""
    return request.headers.get("HX-Target", "") if "HX-Request" in request.headers else None


def refusal(request: HttpRequest, status: int, *findings: Finding) -> HttpResponse:
    template = "refusal.html" if target(request) is None else "parts/findings.html"
    context = {"findings": [finding.to_json() for finding in findings], "status": status}
    return render(request, template, context, status=status)
