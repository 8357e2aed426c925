from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from explorer.codes import BAD_REQUEST
from explorer.models import Source
from explorer.web.base import refusal
from schemas.codes import NOT_FOUND
from schemas.findings import Finding


def health(request: HttpRequest) -> HttpResponse:
    try:
        Source.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database is not available"}, status=503)
    return JsonResponse({"status": "ok"})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refuse(request, 404, NOT_FOUND.at(f"There is nothing at {request.path}."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = str(exception).replace("ALLOWED_HOSTS", "CRD_EXPLORER_HOSTS")
    return _refuse(request, 400, BAD_REQUEST.at(message))


def _refuse(request: HttpRequest, status: int, finding: Finding) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"findings": [finding.to_json()]}, status=status)
    return refusal(request, status, finding)
