import io
import zipfile
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView
from explorer.catalog.kinds import engine_kinds, kinds_in
from explorer.parameters.base import Parameters
from explorer.parameters.tables import KindsParameters, KustomizeParameters, PatchTableParameters
from schemas.codes import NOT_FOUND
from schemas.exports import selection
from schemas.exports.kustomize import FILE_NAME
from schemas.exports.patch_table import FORMATS
from schemas.findings import NotFound

_SCHEMA_TYPE = "application/schema+json"


class _ExportView(APIView):
    parameters: type[Parameters] = KindsParameters

    def get(self, request: Request) -> HttpResponse:
        return self.export(self.parameters.of(request.query_params))

    def post(self, request: Request) -> HttpResponse:
        return self.export(self.parameters.of(request.data))

    def export(self, parameters: Any) -> HttpResponse:
        raise NotImplementedError


def _documented(responses: dict[Any, Any], parameters: type[Parameters] = KindsParameters) -> Any:
    responses = {200: replies.OBJECT} | responses | replies.REFUSALS
    return extend_schema_view(
        get=extend_schema(parameters=[parameters], responses=responses),
        post=extend_schema(request=parameters, responses=responses),
    )


def _in_place_of_file(result: dict[str, Any], is_asked: bool) -> Response | None:
    """The summary, where it is asked for. A failed export is a 400, so that no client saves it."""
    if is_asked or not result["passed"]:
        return Response(result, 200 if is_asked else 400)
    return None


def _file(text: str, name: str, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": f'inline; filename="{name}"'}
    return HttpResponse(text, f"{media_type}; charset=utf-8", headers=headers)


@_documented({(200, "application/yaml"): OpenApiTypes.STR})
class SampleView(_ExportView):
    """A valid manifest of each kind."""

    def export(self, parameters: KindsParameters) -> HttpResponse:
        chosen, given = parameters.chosen(), parameters.validated_data
        if summary := _in_place_of_file(chosen.result, given["summary"]):
            return summary
        text = selection.samples(chosen.kinds, given["all"])
        return _file(text, "sample.yaml", "application/yaml")


@_documented({(200, "text/plain"): OpenApiTypes.STR}, PatchTableParameters)
class PatchTableView(_ExportView):
    """The marked fields and what leads to them, as JSON, Go or Python."""

    parameters = PatchTableParameters

    def export(self, parameters: PatchTableParameters) -> HttpResponse:
        given = parameters.validated_data
        table, result = parameters.export()
        if summary := _in_place_of_file(result, given["summary"] or "verified" in result):
            return summary
        media_type = "application/json" if given["format"] == "json" else "text/plain"
        return _file(
            parameters.text_of(table), f"patch_table{FORMATS[given['format']]}", media_type
        )


@_documented({}, KustomizeParameters)
class KustomizeView(_ExportView):
    """The file for a kustomization's `openapi:` field."""

    parameters = KustomizeParameters

    def export(self, parameters: KustomizeParameters) -> HttpResponse:
        export, result = parameters.export()
        export.require_good_keys()
        if summary := _in_place_of_file(result, parameters.validated_data["summary"]):
            return summary
        return _file(export.text, FILE_NAME, "application/json")


@_documented({(200, _SCHEMA_TYPE): replies.OBJECT, (200, "application/zip"): OpenApiTypes.BINARY})
class JsonSchemasView(_ExportView):
    """One kind's JSON Schema, or for several a zip of every version in kubeconform's layout."""

    def export(self, parameters: KindsParameters) -> HttpResponse:
        chosen = parameters.chosen()
        if summary := _in_place_of_file(chosen.result, parameters.validated_data["summary"]):
            return summary
        first, *others = selection.preferred_versions(chosen.kinds)
        if not others:
            return HttpResponse(selection.json_schema_bytes(first), _SCHEMA_TYPE)
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, kind in selection.json_schema_files(chosen.kinds).items():
                archive.writestr(name, selection.json_schema_bytes(kind))
        headers = {"Content-Disposition": 'attachment; filename="schemas.zip"'}
        return HttpResponse(content.getvalue(), "application/zip", headers=headers)


class JsonSchemaView(APIView):
    @extend_schema(
        operation_id="exports_jsonschema_file",
        responses={(200, _SCHEMA_TYPE): replies.OBJECT, **replies.REFUSALS},
    )
    def get(self, request: Request, source: str, file: str) -> HttpResponse:
        """A stable URL for editors and kubeconform: `file` is `<group>/<kind>_<version>.json`."""
        name = file.rpartition("/")[2].rpartition("_")[0]
        files = selection.json_schema_files(engine_kinds(kinds_in([source], name or file)))
        if file not in files:
            raise NotFound(NOT_FOUND.at(f"{source} has no {file}."))
        if not files[file].served:
            raise NotFound(NOT_FOUND.at(f"{source} does not serve the version of {file}."))
        return HttpResponse(selection.json_schema_bytes(files[file]), _SCHEMA_TYPE)
