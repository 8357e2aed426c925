"""Turns what a route raises into a reply with findings."""

from typing import cast

from django.core.exceptions import SuspiciousOperation
from rest_framework.exceptions import APIException
from rest_framework.response import Response

from explorer.access.upload_limits import not_understood
from explorer.catalog.conflicts import Conflict
from explorer.catalog.storage_errors import not_stored
from explorer.codes import BAD_REQUEST
from schemas.findings import Finding, InputError, NotFound


class NotStored(Exception):
    """An upload found no room on the disk. Its cause is the `OSError`."""


def findings_reply(error: Exception, context: object) -> Response | None:
    """Every refusal is `{"findings": […]}`, whichever layer made it."""
    if isinstance(error, InputError):
        status = 404 if isinstance(error, NotFound) else 409 if isinstance(error, Conflict) else 400
        return _reply(status, *error.findings)
    if isinstance(error, NotStored):
        return _reply(503, not_stored(cast(OSError, error.__cause__)))
    if isinstance(error, APIException):
        return _reply(error.status_code, BAD_REQUEST.at(str(error.detail)))
    if isinstance(error, SuspiciousOperation):
        return _reply(400, not_understood(error))
    # The middleware answers a failure of the database, and handler500 the rest.
    return None


def _reply(status: int, *findings: Finding) -> Response:
    return Response({"findings": [finding.to_json() for finding in findings]}, status)
