"""What every route of the API shares."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice
from typing import Any, TypeVar, cast

from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from rest_framework import views
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.access.policy import is_write
from explorer.api.errors import NotStored
from explorer.api.requests import WITH_A_BODY, ApiRequest, Fields, YAMLParser
from explorer.codes import PARAMETER_IGNORED
from explorer.services.ci_reports import ci_report
from explorer.services.failing import failing_on
from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

_FAULTS_SHOWN = 10

Row = TypeVar("Row")


class _Negotiation(DefaultContentNegotiation):
    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        """YAML had several names before it was given one."""
        is_yaml = request.content_type.partition(";")[0].strip().endswith("yaml")
        return YAMLParser() if is_yaml else super().select_parser(request, parsers)

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        """A route that lacks the form that `Accept` names answers in its usual one."""
        usual = next(iter(renderers))
        return usual, usual.media_type


class APIView(views.APIView):
    """A route takes the parameters that its `extend_schema` documents, and reports any other."""

    content_negotiation_class = _Negotiation
    _ignored: list[str] = []

    def initialize_request(self, request: HttpRequest, *args: object, **kwargs: object) -> Request:
        context = self.get_parser_context(request)
        return ApiRequest(request, self.get_parsers(), (), _Negotiation(), context)

    def initial(self, request: Any, *args: object, **kwargs: object) -> None:
        super().initial(request, *args, **kwargs)
        method = "GET" if request.method == "HEAD" else request.method
        if method == "OPTIONS" or method not in self.allowed_methods:
            return
        request.fields = _documented(cast(Any, type(self)), method)
        try:
            faults = list(islice(request.faults(), _FAULTS_SHOWN))
        except OSError as error:
            raise NotStored from error
        if faults and is_write(method, request.path_info):
            raise InputError(*(BAD_ARGUMENT.at(f"Nothing was changed: {each}") for each in faults))
        self._ignored = faults

    def finalize_response(
        self, request: Request, response: Response, *args: object, **kwargs: object
    ) -> Response:
        if self._ignored and isinstance(getattr(response, "data", None), dict):
            warnings = [PARAMETER_IGNORED.at(each).to_json() for each in self._ignored]
            findings = [*warnings, *response.data.get("findings", ())]
            response.data = response.data | {"findings": findings}
        if self._ignored:
            # A file has no place for findings.
            response["CRD-Explorer-Warning"] = " ".join(self._ignored)[:1000]
        return super().finalize_response(request, response, *args, **kwargs)


@cache
def _documented(view: Any, method: str) -> Fields:
    operation = getattr(view, method.lower()).kwargs["schema"]()
    operation.view, operation.method = view(request=None, kwargs={}), method
    body = [operation.get_request_serializer()] if method in WITH_A_BODY else []
    fields: dict[str, object] = {}
    for each in filter(None, [*operation.get_override_parameters(), *body]):
        fields |= {each.name: None} if isinstance(each, OpenApiParameter) else each().fields
    return fields


class Paging(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def paged(request: Request, rows: Any, as_json: Callable[[Row], object] | None = None) -> Response:
    """One page of anything that can be counted and sliced."""
    paging = Paging()
    page: list[Row] = paging.paginate_queryset(rows, request) or []
    return paging.get_paginated_response([as_json(row) for row in page] if as_json else page)


class _Report(Response):
    """Is put in its form last, when the request's own warnings are among its findings."""

    form: str
    fail_on: str

    @property
    def rendered_content(self) -> bytes:  # type: ignore[override]
        content, media_type, _ = ci_report(self.data, self.form, self.fail_on)
        self["Content-Type"] = media_type + "; charset=utf-8" * media_type.startswith("text/")
        return content.encode()


def reported(result: Mapping[str, object], form: str, fail_on: str = "") -> HttpResponseBase:
    """A result, or only its findings in a form for CI."""
    if fail_on:
        result = failing_on(fail_on, result)
    if not form:
        return Response(result)
    report = _Report(result)
    report.form, report.fail_on = form, fail_on or "error"
    return report
