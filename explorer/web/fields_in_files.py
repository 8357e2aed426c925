"""The page that searches and explains the fields of schemas that are not imported."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from explorer.catalog.lookup import CATALOG
from explorer.parameters.search import ExplainParameters, FieldParameters
from explorer.services.explain import ExplainRequest, explain
from explorer.services.fields import FieldsRequest, fields
from explorer.web.base import labelled_options, page, posted_state, source_choices
from explorer.web.kind import field_context

_ROWS_SHOWN = 200


@require_safe
@page
def editor(request: HttpRequest) -> HttpResponse:
    options = labelled_options(FieldsRequest) + labelled_options(ExplainRequest)
    return render(request, "fields/files.html", {"options": options, "sources": source_choices()})


@require_POST
@page
def result(request: HttpRequest) -> HttpResponse:
    state = posted_state(request)
    asked = FieldParameters.of_page(state).request()
    # The editor always has a file, which may be blank.
    schema = [file for file in asked.schema if file.read().strip()]
    context: dict[str, object] = {"outcome": {"findings": []}}
    if state.get("target"):
        target = replace(ExplainParameters.of_page(state).request(), schema=schema)
        field = explain(target, CATALOG).to_json()
        context = field_context(field) | {"outcome": {"findings": field["findings"]}}
    elif schema or asked.source:
        found = fields(replace(asked, schema=schema), CATALOG)
        context = {
            "rows": found[:_ROWS_SHOWN],
            "count": len(found),
            "declared": asked.declared,
            "outcome": {"findings": [each.to_json() for each in found.findings]},
        }
    return render(request, "fields/files_result.html", context | {"in_editor": True})
