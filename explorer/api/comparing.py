"""The API's `diff/` route."""

from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from explorer.api.base import APIView, reported
from explorer.api.replies import (
    ANYTHING,
    COUNT,
    FINDINGS,
    FLAG,
    JUDGED,
    OBJECT,
    REFUSALS,
    TEXT,
    many,
    nullable,
    record,
)
from explorer.catalog.lookup import CATALOG
from explorer.parameters.comparing import DiffParameters
from explorer.services.diff import diff
from schemas.diff.reports import as_findings, write_report
from schemas.reports import FORMATS

_MEDIA_TYPES = {"text": "text/plain", "markdown": "text/markdown", "accept": "application/yaml"}
_PLACE = record(group=TEXT, version=TEXT, kind=TEXT, path=TEXT)
_CHANGE = record(
    _PLACE,
    **dict.fromkeys(("code", "message", "what", "effect", "explanation", "category"), TEXT),
    breaking=FLAG,
    accepted=FLAG,
    before=ANYTHING,
    after=ANYTHING,
    old_api_version=TEXT,
    side=TEXT,
    file=nullable(TEXT),
    line=nullable(COUNT),
    definition=nullable(TEXT),
    reaches=many(_PLACE),
    example=nullable(record(object=OBJECT, stored=nullable(OBJECT), outcome=TEXT, message=TEXT)),
)
_IMPACT = record(
    **dict.fromkeys(("file", "api_version", "kind", "name", "outcome"), TEXT),
    line=COUNT,
    harmed=FLAG,
    deprecation=nullable(TEXT),
    findings=FINDINGS,
)
_COMPARISON = record(
    JUDGED,
    gate=TEXT,
    changes=many(_CHANGE),
    summary={"type": "object", "additionalProperties": COUNT},
    manifests=nullable(many(_IMPACT)),
)


class DiffView(APIView):
    """What changed from one side to the other, and what it breaks."""

    @extend_schema(parameters=[DiffParameters], responses={200: _COMPARISON, **REFUSALS})
    def get(self, request: Request) -> HttpResponseBase:
        return _reply(DiffParameters.of(request.query_params))

    @extend_schema(request=DiffParameters, responses={200: _COMPARISON, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        return _reply(DiffParameters.of(request.data))


def _reply(parameters: DiffParameters) -> HttpResponseBase:
    comparison, given = diff(parameters.request(), CATALOG), parameters.validated_data
    if not (form := given["format"]):
        return reported(comparison.to_json(), *parameters.report)
    if form in FORMATS:
        return reported({"findings": as_findings(comparison)}, form)
    report = write_report(comparison, form, given["all"])
    return HttpResponse(report, f"{_MEDIA_TYPES[form]}; charset=utf-8")
