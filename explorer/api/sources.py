from uuid import UUID

from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from explorer.api import replies
from explorer.api.base import paged
from explorer.catalog import jobs, sources
from explorer.catalog.importing import import_files
from explorer.parameters.importing import ImportParameters

_RELEASE = OpenApiParameter("release", str, description="One release of the source.")


class SourcesView(APIView):
    @extend_schema(
        operation_id="sources_list",
        parameters=replies.PAGING,
        responses={200: replies.page_of(replies.SOURCE), **replies.REFUSALS},
    )
    def get(self, request: Request) -> Response:
        """The sources, each with its releases, the current one first."""
        return paged(request, sources.all_sources(), sources.source_json)

    @extend_schema(
        request=ImportParameters,
        responses={200: replies.IMPORT, 202: replies.JOB, **replies.REFUSALS},
    )
    def post(self, request: Request) -> Response:
        """Import files as a release of a source. A failed import changes nothing."""
        parameters = ImportParameters.of(request.data)
        if not parameters.validated_data["background"]:
            return Response(import_files(parameters.request))
        job = jobs.start_import(parameters.request)
        return Response(
            jobs.job_json(job), 202, headers={"Location": reverse("api-job", args=[job.pk])}
        )


class SourceView(APIView):
    @extend_schema(
        parameters=[_RELEASE],
        responses={
            200: replies.record(replies.SOURCE, findings=replies.FINDINGS),
            **replies.REFUSALS,
        },
    )
    def get(self, request: Request, name: str) -> Response:
        """A source, with the counts and findings of its current release or of the one named."""
        release = sources.find_release(_reference(request, name))
        listed = sources.source_json(sources.releases_of(str(release.source)), release)
        return Response(listed | {"findings": release.findings})

    @extend_schema(
        parameters=[_RELEASE],
        responses={200: replies.record(results=replies.many(replies.SOURCE)), **replies.REFUSALS},
    )
    def delete(self, request: Request, name: str) -> Response:
        """Remove a source, or one of its releases."""
        return Response({"results": sources.remove(_reference(request, name))})


def _reference(request: Request, name: str) -> str:
    release = request.query_params.get("release")
    return name if release is None else f"{name}@{release}"


class JobView(APIView):
    @extend_schema(responses={200: replies.JOB, **replies.REFUSALS})
    def get(self, request: Request, id: UUID) -> Response:
        """How far a background import has come, and in the end its result."""
        return Response(jobs.job_json(jobs.find_job(id)))
