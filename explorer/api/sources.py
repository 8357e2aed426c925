"""The routes that import, list, rename and remove sources, and follow an import."""

from uuid import UUID

from django.db import Error as DatabaseError
from django.db import transaction
from django.urls import reverse
from django.utils.decorators import method_decorator
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView, paged
from explorer.api.replies import IMPORT, JOB, REFUSAL, REFUSALS, SOURCE
from explorer.catalog import jobs, renaming, sources
from explorer.catalog.conflicts import Conflict
from explorer.catalog.fetching.public_urls import fetched
from explorer.catalog.importing import import_files
from explorer.catalog.storage_errors import not_stored
from explorer.codes import JOB_ENDED
from explorer.models import Job
from explorer.parameters.importing import ChangeParameters, ImportParameters
from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

_REFUSALS = {409: REFUSAL, **REFUSALS}
_RELEASE = OpenApiParameter("release", str, description="One release of the source.")


class SourcesView(APIView):
    @extend_schema(
        operation_id="sources_list",
        parameters=replies.PAGING,
        responses={200: replies.page_of(SOURCE), **REFUSALS},
    )
    def get(self, request: Request) -> Response:
        """The sources, each with its releases, the current one first."""
        return paged(request, sources.all_sources(), sources.source_json)

    @extend_schema(
        request=ImportParameters, responses={200: IMPORT, 202: JOB, 503: REFUSAL, **_REFUSALS}
    )
    def post(self, request: Request) -> Response:
        """Import files or a URL as a release of a source. A failed import changes nothing."""
        try:
            parameters = ImportParameters.of(request.data)
            if not parameters.validated_data["background"]:
                with fetched(parameters.request()) as wanted:
                    return Response(import_files(wanted))
            job = jobs.start_import(parameters.request())
        except (DatabaseError, OSError) as error:
            return Response({"findings": [not_stored(error).to_json()]}, 503)
        location = reverse("api-job", args=[job.pk])
        return Response(jobs.job_json(job), 202, headers={"Location": location})


class SourceView(APIView):
    @extend_schema(
        parameters=[_RELEASE],
        responses={200: replies.record(SOURCE, findings=replies.FINDINGS), **REFUSALS},
    )
    def get(self, request: Request, name: str) -> Response:
        """A source, with the counts and findings of its current release or of the one named."""
        release = sources.find_release(_reference(request, name))
        listed = sources.source_json(sources.releases_of(str(release.source)), release)
        return Response(listed | {"findings": release.findings})

    @extend_schema(
        parameters=[_RELEASE], request=ChangeParameters, responses={200: SOURCE, **_REFUSALS}
    )
    def patch(self, request: Request, name: str) -> Response:
        """Rename a source. With `?release=`, rename or move that release, or make it current."""
        given, old = ChangeParameters.of(request.data).validated_data, _reference(request, name)
        new = given["new_name"] or name
        if "@" in old:
            new += f"@{given['new_release'] or old.partition('@')[2]}"
        elif given["new_release"] or given["current"]:
            raise InputError(BAD_ARGUMENT.at("Say which release with ?release=."))
        with transaction.atomic():
            release = renaming.rename(old, new)
            if given["current"]:
                renaming.make_current(new)
        return Response(sources.source_json(sources.releases_of(str(release.source))))

    @extend_schema(
        parameters=[_RELEASE],
        responses={200: replies.record(results=replies.many(SOURCE)), **REFUSALS},
    )
    def delete(self, request: Request, name: str) -> Response:
        """Remove a source, or one of its releases."""
        return Response({"results": sources.remove(_reference(request, name))})


def _reference(request: Request, name: str) -> str:
    release = request.query_params.get("release")
    return name if release is None else f"{name}@{release}"


@method_decorator(transaction.non_atomic_requests, name="dispatch")
class JobView(APIView):
    @extend_schema(responses={200: JOB, **REFUSALS})
    def get(self, request: Request, id: UUID) -> Response:
        """How far a background import has come, and in the end its result."""
        return Response(jobs.job_json(jobs.find_job(id)))

    @extend_schema(responses={200: JOB, **_REFUSALS})
    def delete(self, request: Request, id: UUID) -> Response:
        """Cancel an import that is queued or running. Once this answers 200, it cannot land."""
        job = jobs.cancel(id)
        if job.state != Job.State.CANCELLED:
            raise Conflict(JOB_ENDED.at(f"The import of {job} has already ended as {job.state}."))
        return Response(jobs.job_json(job))
