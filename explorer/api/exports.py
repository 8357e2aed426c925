"""A route for each format of the export service, and a stable URL for each JSON Schema."""

from django.http import HttpResponse
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView
from explorer.catalog.kinds import engine_kinds, kinds_in
from explorer.catalog.lookup import CATALOG
from explorer.parameters.exports import export_parameters
from explorer.services.export import FORMAT_NAMES, export, export_format
from explorer.services.failing import failing_on
from schemas.codes import NOT_FOUND
from schemas.exports.json_schema import MEDIA_TYPE, json_schema_bytes, kinds_by_file
from schemas.findings import NotFound

_ZIP = "application/zip"
_CONTENT = {MEDIA_TYPE: replies.OBJECT, _ZIP: OpenApiTypes.BINARY}


def _view(name: str) -> type[APIView]:
    parameters = export_parameters(name, for_api=True)
    request_type = export_format(name)
    files = {(200, each): _CONTENT.get(each, OpenApiTypes.STR) for each in request_type.media_types}
    responses = {200: replies.OBJECT} | replies.REFUSALS | files

    def answer(data: object) -> HttpResponse:
        given = parameters.of(data)
        exported = export(given.request(), CATALOG)
        file = exported.download
        report = failing_on(given.validated_data["fail_on"], exported.report)
        if given.validated_data["summary"] or exported.is_check or not file:
            return Response(report)
        if not report["passed"]:
            # So that no client saves the answer as the file.
            return Response(report, 400)
        disposition = content_disposition_header(file.media_type == _ZIP, file.base_name)
        headers = {"Content-Disposition": disposition}
        return HttpResponse(file.content(), file.media_type, headers=headers)

    class ExportView(APIView):
        __doc__ = request_type.__doc__

        @extend_schema(parameters=[parameters], responses=responses)
        def get(self, request: Request) -> HttpResponse:
            return answer(request.query_params)

        @extend_schema(request=parameters, responses=responses)
        def post(self, request: Request) -> HttpResponse:
            return answer(request.data)

    return ExportView


class JsonSchemaView(APIView):
    @extend_schema(
        operation_id="exports_jsonschema_file",
        responses={(200, MEDIA_TYPE): replies.OBJECT, **replies.REFUSALS},
    )
    def get(self, request: Request, source: str, file: str) -> HttpResponse:
        """A stable URL for editors and kubeconform: `file` is `<group>/<kind>_<version>.json`."""
        name = file.rpartition("/")[2].rpartition("_")[0]
        files = kinds_by_file(engine_kinds(kinds_in([source], name or file)))
        if file not in files:
            raise NotFound(NOT_FOUND.at(f"{source} has no {file}."))
        if not files[file].served:
            raise NotFound(NOT_FOUND.at(f"{source} does not serve the version of {file}."))
        return HttpResponse(json_schema_bytes(files[file]), MEDIA_TYPE)


def routes() -> list[URLPattern]:
    """The routes below `/api/`. A format's is named `api-export-` and the format's name."""
    stable = "v1/exports/jsonschema/<str:source>/<path:file>"
    return [
        *(
            path(f"v1/exports/{x}/", _view(x).as_view(), name=f"api-export-{x}")
            for x in FORMAT_NAMES
        ),
        path(stable, JsonSchemaView.as_view(), name="api-json-schema"),
    ]
