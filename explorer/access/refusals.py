"""Replies that refuse a request, as JSON, as part of a page or as a whole page."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from explorer.web.base import refusal, target
from schemas.findings import Finding

_TITLES = {
    401: "Sign in first",
    403: "Not allowed",
    413: "Too large",
    422: "Out of time",
    429: "Too many requests",
    503: "Not available",
}


def wants_json(request: HttpRequest) -> bool:
    """Whether the caller is a script, which needs a refusal as JSON."""
    is_from_script = request.headers.get("Sec-Fetch-Dest") == "empty" and target(request) is None
    return is_from_script or request.path_info.startswith("/api/")


def refuse(request: HttpRequest, status: int, finding: Finding) -> HttpResponse:
    """The reply that refuses a request, in the form that its sender can show."""
    shown = {"findings": [finding.to_json()]}
    if wants_json(request):
        return JsonResponse(shown, status=status)
    if status in _TITLES and target(request) is None:
        context = shown | {"title": _TITLES[status], "status": status}
        return render(request, "access/refusal.html", context, status=status)
    return refusal(request, status, finding)
