"""The API's `review/` routes."""

from dataclasses import replace

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api.base import APIView, reported
from explorer.api.replies import (
    COUNT,
    FILES,
    FINDINGS,
    JUDGED,
    OBJECT,
    REFUSALS,
    TEXT,
    many,
    nullable,
    perhaps,
    record,
)
from explorer.catalog.lookup import CATALOG
from explorer.parameters.review import ReviewFixParameters, ReviewParameters
from explorer.services.review import fixed_files, review
from schemas.json_types import mapping

_PROOF = record(
    **dict.fromkeys(("summary", "crd", "outcome", "via"), TEXT),
    object=OBJECT,
    old=nullable(OBJECT),
    stored=nullable(OBJECT),
    errors=many(TEXT),
)
_PLACE = record(crd=TEXT, kind=TEXT, version=TEXT, path=nullable(TEXT))
_IGNORED = record(
    code=TEXT,
    message=TEXT,
    reason=TEXT,
    path=nullable(TEXT),
    file=nullable(TEXT),
    line=nullable(COUNT),
)
_REVIEWED = record(
    JUDGED,
    findings=many(perhaps(mapping(FINDINGS["items"]), places=many(_PLACE), proof=_PROOF)),
    reviewed=many(record(name=TEXT, file=nullable(TEXT))),
    ignored=many(_IGNORED),
    summary=record(
        **dict.fromkeys(("crds", "samples", "errors", "warnings", "notes"), COUNT),
        **dict.fromkeys(("stale", "ignored", "fixable"), COUNT),
        breaking=nullable(COUNT),
        in_base=nullable(COUNT),
        in_other_types={"type": "object", "additionalProperties": COUNT},
    ),
)


class ReviewView(APIView):
    @extend_schema(request=ReviewParameters, responses={200: _REVIEWED, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """One verdict on a project's models, CRDs and samples, with what to mend first."""
        given = ReviewParameters.of(request.data)
        reviewed, (form, fail_on) = review(given.request(), CATALOG), given.report
        # The parameter wins over the project file, but its default does not.
        fail_on = fail_on if given.initial_data.get("fail_on") else reviewed.fail_on
        return reported(replace(reviewed, fail_on=fail_on).to_json(), form, fail_on)


class ReviewFixView(APIView):
    @extend_schema(
        request=ReviewFixParameters, responses={200: record(FILES, findings=FINDINGS), **REFUSALS}
    )
    def post(self, request: Request) -> Response:
        """The files that one fix changes, or that all those do which break no stored object."""
        given = ReviewFixParameters.of(request.data)
        files, findings = fixed_files(given.request(), CATALOG, given.chosen_edits())
        return Response({"files": files, "findings": [each.to_json() for each in findings]})
