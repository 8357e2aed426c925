"""Replies that refuse a request, as JSON, as part of a page or as a whole page."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from explorer.codes import BAD_REQUEST
from explorer.web.base import refusal, target
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding
from schemas.limits import MIB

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


def not_understood(error: Exception) -> Finding:
    """The finding for a body that Django refused, naming the limit and not Django's setting."""
    if isinstance(error, RequestDataTooBig):
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE // MIB} MiB of text"
    elif isinstance(error, TooManyFilesSent):
        limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files"
    elif isinstance(error, TooManyFieldsSent):
        limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} form fields"
    else:
        return BAD_REQUEST.at(str(error))
    return too_large(limit)


def too_large(limit: str) -> Finding:
    return LIMIT_EXCEEDED.at(
        f"The upload is past the limit of {limit} for one request. Send an archive, or use "
        "`crd-explorer import`."
    )
