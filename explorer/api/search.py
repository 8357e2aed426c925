"""The routes that search kinds and fields, and explain a field."""

from collections.abc import Iterable, Iterator

import orjson
from django.http import HttpResponseBase, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView, paged
from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import kind_json, kinds_in
from explorer.catalog.lookup import CATALOG
from explorer.parameters.jobs import references
from explorer.parameters.search import (
    CatalogExplainParameters,
    CatalogFieldParameters,
    ExplainParameters,
    FieldParameters,
    KindParameters,
)
from explorer.services.catalog import Row
from explorer.services.explain import explain
from explorer.services.fields import FoundFields, fields

_EXPLANATION = {200: replies.EXPLANATION, **replies.REFUSALS}


class KindsView(APIView):
    @extend_schema(
        parameters=[KindParameters, *replies.PAGING],
        responses={200: replies.page_of(replies.KIND), **replies.REFUSALS},
    )
    def get(self, request: Request) -> Response:
        """Kinds, a row for each version, with the number of fields that carry each marker."""
        given = KindParameters.of(request.query_params).validated_data
        sources = references(given["source"], given["release"])
        kinds = kinds_in(sources, given["kind"], given["api_version"])
        if given["group"]:
            kinds = kinds.filter(group=given["group"])
        if not given["auxiliary"]:
            kinds = kinds.filter(auxiliary=False)
        return paged(request, search_kinds(kinds, given["search"]), kind_json)


class FieldsView(APIView):
    @extend_schema(
        parameters=[CatalogFieldParameters, *replies.PAGING],
        responses={200: replies.STORED_FIELDS, **replies.REFUSALS},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Fields and their markers. Every parameter that is given must hold."""
        return _fields_reply(request, CatalogFieldParameters.of(request.query_params))

    @extend_schema(
        request=FieldParameters,
        parameters=replies.PAGING,
        responses={200: replies.FIELDS, **replies.REFUSALS},
    )
    def post(self, request: Request) -> HttpResponseBase:
        """The same, in files of schemas that are not imported, and then in any source named."""
        return _fields_reply(request, FieldParameters.of(request.data))


def _fields_reply(request: Request, parameters: FieldParameters) -> HttpResponseBase:
    found, given = fields(parameters.request(), CATALOG), parameters.validated_data
    if given["download"]:
        return _download(found, given["download"])
    response = paged(request, found)
    if given.get("facets") and (facets := found.facets()):
        response.data["facets"] = facets
    response.data.update(found.named_releases)
    if found.findings or not found:
        response.data["findings"] = [finding.to_json() for finding in found.findings]
    return response


def _download(found: FoundFields, extension: str) -> HttpResponseBase:
    headers = {"Content-Disposition": f'attachment; filename="fields.{extension}"'}
    if any(each.code.gap or each.severity == "error" for each in found.findings):
        # A file has no place for findings.
        headers["CRD-Explorer-Warning"] = "The schemas have findings. Ask without `download`."
    if extension == "json":
        return StreamingHttpResponse(_json_parts(found), "application/json", headers=headers)
    return StreamingHttpResponse(found.csv_lines(), "text/csv; charset=utf-8", headers=headers)


def _json_parts(rows: Iterable[Row]) -> Iterator[bytes]:
    yield b'{"results": ['
    for index, row in enumerate(rows):
        yield (b",\n" if index else b"\n") + orjson.dumps(row)
    yield b"\n]}\n"


class ExplainView(APIView):
    @extend_schema(parameters=[CatalogExplainParameters], responses=_EXPLANATION)
    def get(self, request: Request) -> Response:
        """One field, with its description, constraints, children and history."""
        asked = CatalogExplainParameters.of(request.query_params).request()
        return Response(explain(asked, CATALOG).to_json())

    @extend_schema(request=ExplainParameters, responses=_EXPLANATION)
    def post(self, request: Request) -> Response:
        """The same, from files of schemas that are not imported, or else from any source named."""
        return Response(explain(ExplainParameters.of(request.data).request(), CATALOG).to_json())
