from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.http import HttpResponseBase, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView, paged
from explorer.catalog.comparing import field_history
from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import explain_stored, kind_json, kinds_in
from explorer.catalog.search import FieldSearch, stored_declarations
from explorer.parameters.search import ExplainParameters, FieldParameters, KindParameters
from schemas.index.spreadsheet import DECLARATION_COLUMNS, FIELD_COLUMNS, csv_lines


class KindsView(APIView):
    @extend_schema(
        parameters=[KindParameters, *replies.PAGING],
        responses={200: replies.page_of(replies.KIND), **replies.REFUSALS},
    )
    def get(self, request: Request) -> Response:
        """Kinds, a row for each version, with the number of fields that carry each marker."""
        parameters = KindParameters.of(request.query_params)
        given = parameters.validated_data
        kinds = kinds_in(parameters.references, given["kind"], given["api_version"])
        if given["group"]:
            kinds = kinds.filter(group=given["group"])
        if not given["auxiliary"]:
            kinds = kinds.filter(auxiliary=False)
        return paged(request, search_kinds(kinds, given["search"]), kind_json)


class FieldsView(APIView):
    @extend_schema(
        parameters=[FieldParameters, *replies.PAGING],
        responses={
            200: replies.page_of(
                {"anyOf": [replies.FIELD, replies.DECLARATION]},
                facets=replies.FACETS,
                findings=replies.FINDINGS,
            ),
            **replies.REFUSALS,
        },
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Fields and their markers. Every parameter that is given must hold."""
        parameters = FieldParameters.of(request.query_params)
        given, query, references = (
            parameters.validated_data,
            parameters.query,
            parameters.references,
        )
        search = FieldSearch(query, references, auxiliary=given["auxiliary"])
        rows = stored_declarations(query, references) if given["declared"] else search
        if given["download"]:
            return _download(rows, given["download"], given["declared"])
        # A look-up of one field has a row a version, and is not worth a query to count them.
        response = paged(request, list(rows) if query.kind and query.path else rows)
        if given["facets"] and not given["declared"]:
            response.data["facets"] = search.facets()
        if not response.data["count"]:
            findings = search.unknown_names() if given["declared"] else search.why_empty()
            response.data["findings"] = [finding.to_json() for finding in findings]
        return response


def _download(rows: Iterable[dict[str, Any]], extension: str, declared: bool) -> HttpResponseBase:
    headers = {"Content-Disposition": f'attachment; filename="fields.{extension}"'}
    if extension == "json":
        return StreamingHttpResponse(_json_parts(rows), "application/json", headers=headers)
    lines = csv_lines(rows, DECLARATION_COLUMNS if declared else FIELD_COLUMNS)
    return StreamingHttpResponse(lines, "text/csv; charset=utf-8", headers=headers)


def _json_parts(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield b'{"results": ['
    for index, row in enumerate(rows):
        yield (b",\n" if index else b"\n") + orjson.dumps(row)
    yield b"\n]}\n"


class ExplainView(APIView):
    @extend_schema(
        parameters=[ExplainParameters], responses={200: replies.EXPLANATION, **replies.REFUSALS}
    )
    def get(self, request: Request) -> Response:
        """One field, with its description, constraints, children and history."""
        parameters = ExplainParameters.of(request.query_params)
        given = parameters.validated_data
        field = explain_stored(given["target"], parameters.references, given["api_version"])
        return Response(field | {"history": field_history(field)})
