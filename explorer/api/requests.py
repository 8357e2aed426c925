"""What a request to the API says: its parameters, wherever they stand, and those it got wrong."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import QueryDict
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from schemas.documents import decode, read_documents
from schemas.findings import InputError
from schemas.spelling import nearest

Fields = Mapping[str, Any]
WITH_A_BODY = ("POST", "PATCH", "PUT")
# A media type in `Accept`, and the parameter that it stands for on a route that has that choice.
_ASKED_BY_ACCEPT = {
    "text/csv": ("download", "csv"),
    "text/markdown": ("format", "markdown"),
    "application/sarif+json": ("format", "sarif"),
}
_TAKE_A_BARE_FILE = ("text", "schema")
# Keys at the top of a manifest or a schema, which no route has as a parameter.
_OF_A_FILE = {"metadata", "spec", "items", "info", "$schema"}


class JSONParser(parsers.JSONParser):
    """Unlike the standard parser, orjson refuses deep nesting and halves of surrogate pairs."""

    def parse(
        self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None
    ) -> Any:
        body = stream.read()
        try:
            value = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        if isinstance(value, dict) and value.keys() & _OF_A_FILE:
            return _as_file(decode(body, "body"), parser_context["request"].fields)
        return value


class YAMLParser(parsers.BaseParser):
    """The body is the file to work on, or else the parameters, as they would be in JSON."""

    media_type = "application/yaml"

    def parse(
        self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None
    ) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        text, fields = decode(body, "body"), parser_context["request"].fields
        try:
            first, *others = [each.value for each in read_documents(text, "body")] or [None]
        except InputError:
            # The route's own reader has more to say, and can read a Helm template.
            if fields.keys() & _TAKE_A_BARE_FILE:
                return _as_file(text, fields)
            raise
        names = first.keys() if isinstance(first, dict) and not others else set()
        # Every manifest has a `kind`, which is also a parameter.
        are_parameters = names & fields.keys() - {"kind"} and not names & _OF_A_FILE
        return first if are_parameters else _as_file(text, fields)


def _as_file(text: str, fields: Fields) -> dict[str, str]:
    for name in _TAKE_A_BARE_FILE:
        if name in fields:
            return {name: text}
    raise ParseError(f"The body must be this route's parameters: {', '.join(fields)}.")


class ApiRequest(Request):
    """`query_params` has what `Accept` asks for, and `data` has the query's parameters too."""

    # The route's parameters, each with its serializer field if it has one.
    fields: Fields = {}

    @cached_property
    def query_params(self) -> QueryDict:  # type: ignore[override]
        query = self._request.GET.copy()
        wanted = self._request.accepted_types[:1]
        for each in wanted:
            name, value = _ASKED_BY_ACCEPT.get(f"{each.main_type}/{each.sub_type}", ("", ""))
            if value in getattr(self.fields.get(name), "choices", ()):
                query.setdefault(name, value)
        return query

    @cached_property
    def data(self) -> Any:
        body, query = super().data, self.query_params
        if not (query and isinstance(body, dict)):
            return body
        if isinstance(body, QueryDict):
            # Not `copy`, which would copy each upload.
            both = query.copy()
            for name, values in body.lists():
                both.setlist(name, values)
            return both
        return {
            name: values if _repeats(self.fields.get(name)) else values[-1]
            for name, values in query.lists()
        } | body

    def faults(self) -> Iterator[str]:
        """A sentence for each thing that the request says and the route would not follow."""
        query, body = self._request.GET, super().data
        yield from _faults(query, self.fields)
        if self.method not in WITH_A_BODY and body:
            yield f"The parameters of a {self.method} must be in the URL, not in the body."
        if self.method not in WITH_A_BODY or not isinstance(body, dict):
            return
        yield from _faults(body, self.fields)
        for name in query:
            if name in body and name in self.fields and query[name] != body[name]:
                yield f"{_quoted(name)} is in both the URL and the body."


def _faults(given: Mapping[str, object], fields: Fields, within: str = "") -> Iterator[str]:
    is_form = isinstance(given, QueryDict)
    for name, value in given.items():
        field = fields.get(name)
        if name not in fields:
            # A form may number a list's items, as in `steps[0]manager`.
            if not (is_form and hasattr(fields.get(name.partition("[")[0]), "child")):
                yield f"{_quoted(within + name)} is not a parameter here. {_hint(name, fields)}"
        elif isinstance(given, QueryDict):
            if len(set(given.getlist(name))) > 1 and not _repeats(field):
                yield f"{_quoted(name)} takes one value, and was given several."
        elif isinstance(value, list) and hasattr(getattr(field, "child", None), "fields"):
            for index, item in enumerate(value):
                if isinstance(item, dict):
                    yield from _faults(item, fields[name].child.fields, f"{name}[{index}].")


def _repeats(field: object) -> bool:
    return isinstance(field, serializers.ListField) or getattr(field, "repeats", False)


def _hint(name: str, fields: Fields) -> str:
    if meant := nearest(name, fields):
        return f"Did you mean {meant!r}?"
    return f"The route takes {', '.join(fields) or 'none'}."


def _quoted(name: str) -> str:
    return ascii(name[:100])
