"""Findings for a request that is too large."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent

from explorer.codes import BAD_REQUEST
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding
from schemas.limits import MIB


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
