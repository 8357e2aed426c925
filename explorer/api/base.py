from typing import Any

import orjson
from django.http import HttpResponse, HttpResponseBase
from rest_framework import parsers, renderers
from rest_framework.exceptions import ParseError
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response

from schemas.reports import findings_in, github_annotations, sarif_log


class JSONRenderer(renderers.JSONRenderer):
    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        return orjson.dumps(data)


class JSONParser(parsers.JSONParser):
    """Unlike the standard parser, orjson refuses deep nesting and halves of surrogate pairs."""

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            return orjson.loads(stream.read())
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None


class Paging(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def paged(request: Request, rows: Any, as_json: Any = None) -> Response:
    """One page of anything that can be counted and sliced."""
    paging = Paging()
    page: list[Any] = paging.paginate_queryset(rows, request) or []
    return paging.get_paginated_response([as_json(row) for row in page] if as_json else page)


def reported(result: dict[str, Any], form: str) -> HttpResponseBase:
    """A result, or only its findings in a form for CI."""
    if form == "github":
        return HttpResponse(github_annotations(findings_in(result)), "text/plain; charset=utf-8")
    return Response(sarif_log(findings_in(result)) if form else result)
