"""The health check, and the replies to requests that fail outside any view."""

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from explorer.access.codes import SERVER_ERROR
from explorer.access.refusals import refuse, wants_json
from explorer.access.upload_limits import not_understood
from explorer.codes import BAD_REQUEST
from explorer.models import Source
from schemas.codes import NOT_FOUND


def health(request: HttpRequest) -> HttpResponse:
    try:
        Source.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database is not available"}, status=503)
    return JsonResponse({"status": "ok"})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, NOT_FOUND.at(f"There is nothing at {request.path}."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 400, not_understood(exception))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, BAD_REQUEST.at("That is not allowed."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's own page for this has inline styles, which the content security policy forbids."""
    message = f"The form is out of date or from another site, so reload its page. {reason}"
    return refuse(request, 403, BAD_REQUEST.at(message))


def server_error(request: HttpRequest) -> HttpResponse:
    if wants_json(request):
        return refuse(request, 500, SERVER_ERROR.at("The request failed."))
    return HttpResponse(render_to_string("500.html"), status=500)
