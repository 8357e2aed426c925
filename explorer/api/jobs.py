"""The routes of the jobs that judge files: check, dry run, merge and preview."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView, reported
from explorer.api.dry_run_uploads import FolderParser
from explorer.api.replies import REFUSALS
from explorer.api.requests import JSONParser
from explorer.catalog.lookup import CATALOG
from explorer.parameters.objects import (
    CheckParameters,
    DryRunParameters,
    FixParameters,
    MergeParameters,
    PreviewParameters,
)
from explorer.services.check import check
from explorer.services.dry_run import dry_run
from explorer.services.ignoring import heeding_comments
from explorer.services.merge import merge
from explorer.services.preview import fixed_files, preview


class CheckView(APIView):
    @extend_schema(request=CheckParameters, responses={200: replies.CHECKED, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """Whether the API server accepts each CRD, and what may go wrong for its users."""
        given = CheckParameters.of(request.data)
        asked = given.request()
        answer = check(asked, CATALOG).to_json()
        return reported(heeding_comments(answer, "check", asked), *given.report)


class DryRunView(APIView):
    parser_classes = (JSONParser, FolderParser, FormParser)

    @extend_schema(request=DryRunParameters, responses={200: replies.DRY_RUN, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """What the API server would store of each manifest: pruned, defaulted and validated."""
        given = DryRunParameters.of(request.data)
        asked = given.request()
        answer = dry_run(asked, CATALOG).to_json()
        return reported(heeding_comments(answer, "dry-run", asked), *given.report)


class MergeView(APIView):
    @extend_schema(request=MergeParameters, responses={200: replies.MERGED, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """What each tool makes of a base and a patch. With one engine, the reply is its result."""
        given = MergeParameters.of(request.data)
        asked = given.request()
        answer = merge(asked, CATALOG).to_json()
        return reported(heeding_comments(answer, "merge", asked), *given.report)


class PreviewView(APIView):
    @extend_schema(request=PreviewParameters, responses={200: replies.PREVIEW, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """The CRDs that Go types or Python models generate. The source is never run."""
        given = PreviewParameters.of(request.data)
        asked = given.request()
        answer = preview(asked).to_json()
        return reported(heeding_comments(answer, "preview", asked), *given.report)


class FixView(APIView):
    @extend_schema(request=FixParameters, responses={200: replies.FILES, **REFUSALS})
    def post(self, request: Request) -> Response:
        """The files of a preview, with one of its fixes applied, unless that brings an error."""
        given = FixParameters.of(request.data)
        return Response({"files": fixed_files(given.request(), given.chosen_edits())})
