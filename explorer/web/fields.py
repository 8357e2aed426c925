"""The Fields pages: a query across all sources with facet counts, and one of pasted files."""

import zlib
from dataclasses import replace
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from explorer.catalog.kinds import releases_in
from explorer.catalog.lookup import CATALOG
from explorer.catalog.search import FieldSearch
from explorer.parameters.search import CatalogFieldParameters, ExplainParameters, FieldParameters
from explorer.presenting.panel import field_context
from explorer.services.explain import ExplainRequest, explain
from explorer.services.fields import FieldsRequest
from explorer.services.fields import fields as find_fields
from explorer.web.base import Context, editor_page, editor_result, page, target
from schemas.index.query import MarkerFilter
from schemas.index.suggestions import as_implied
from schemas.index.verdicts import term_label
from schemas.json_types import JsonObject, text

_FIELDS_A_PAGE = 50
_ROWS_SHOWN = 200
_FACET_TITLES = {
    "marker": "Marker",
    "merge": "Merging",
    "immutable": "Updates",
    "implied": "Inherited or default",
    "key": "Key",
    "type": "Type",
    "source": "Source",
    "kind": "Kind",
}
_FILTERS = (*_FACET_TITLES, "release", "api_version", "path", "own")
_MARKER_FILTERS = ("marker", "implied")
_REPEATABLE = (*_MARKER_FILTERS, "merge", "source")


@never_cache
@require_safe
@page
def fields(request: HttpRequest) -> HttpResponse:
    given = request.GET.copy()
    given.setdefault("auxiliary", "false")
    given.pop("page", None)
    # Here a release of Kubernetes is chosen as a source.
    given.pop("kubernetes", None)
    asked = CatalogFieldParameters.of_page(given).request()
    query, auxiliary = asked.query, asked.auxiliary
    search = FieldSearch(query, asked.source, auxiliary=auxiliary, descriptions=True)
    shown = Paginator(search, _FIELDS_A_PAGE).get_page(request.GET.get("page"))  # type: ignore[arg-type, var-annotated]
    facets, current = search.facets(), request.GET.copy()
    if asked.source:
        # Sources add up, so those not chosen stay on offer. They go by their releases' names.
        facets["source"] = FieldSearch(query, auxiliary=auxiliary).facets()["source"]
        current.setlist("source", list(map(str, releases_in(asked.source))))
        current.pop("release", None)
    is_empty = not shown.paginator.count
    why_empty = query.why_empty(search.kind_aliases()) if is_empty else []
    context = {
        "search": query.search,
        "auxiliary": auxiliary,
        "page": shown,
        "parameters": given.urlencode(),
        "filters": [
            _choice(current, name, value)
            for name in _FILTERS
            for value in current.getlist(name)
            if value
        ],
        "facets": [
            (title, [_choice(current, name, text(each["value"])) | each for each in facets[name]])
            for name, title in _FACET_TITLES.items()
            if facets.get(name)
        ],
        "findings": [each.to_json() for each in why_empty],
    }
    if implied := as_implied(query, search.count_of):
        markers = current.getlist("implied") + current.getlist("marker")
        context["implied"] = implied.found
        context["implied_link"] = _link(current, marker=[], implied=markers)
    if is_empty and (respelt := search.respelt()):
        context["respelt"] = respelt.query.search
        context["respelt_link"] = _link(current, search=[respelt.query.search])
    return render(
        request, "fields/results.html" if target(request) else "fields/page.html", context
    )


def _choice(current: QueryDict, name: str, value: str) -> Context:
    """A filter, with the query string that turns it on if it is off, and off if it is on."""
    values = current.getlist(name)
    others = [each for each in values if each != value]
    chosen = others if value in values else [*(others if name in _REPEATABLE else ()), value]
    return {
        # By this id, the focus stays on a facet when the page is drawn again.
        "id": f"facet-{name}-{zlib.crc32(value.encode(errors='replace')):x}",
        "name": name,
        "value": value,
        "marker": MarkerFilter.parse(value) if name in _MARKER_FILTERS else None,
        "label": term_label(value) if name == "merge" else value,
        "is_on": value in values,
        "toggle": _link(current, **{name: chosen}),
    }


def _link(current: QueryDict, **changed: list[str]) -> str:
    return urlencode(dict(current.lists()) | changed | {"page": []}, doseq=True)


@require_safe
@page
def in_files(request: HttpRequest) -> HttpResponse:
    return editor_page(request, "fields/files.html", FieldsRequest, ExplainRequest)


@editor_result
def in_files_result(request: HttpRequest, state: JsonObject) -> tuple[str, Context]:
    asked = FieldParameters.of_page(state).request()
    # The editor always has a file, which may be blank.
    schema = [file for file in asked.schema if file.read().strip()]
    context: Context = {"outcome": {"findings": []}}
    if state.get("target"):
        wanted = replace(ExplainParameters.of_page(state).request(), schema=schema)
        field = explain(wanted, CATALOG).to_json()
        context = field_context(field) | {"outcome": {"findings": field["findings"]}}
    elif schema or asked.source or asked.kubernetes:
        found = find_fields(replace(asked, schema=schema), CATALOG)
        context = {
            "rows": found[:_ROWS_SHOWN],
            "count": len(found),
            "declared": asked.declared,
            "outcome": {"findings": [each.to_json() for each in found.findings]},
        }
    return "fields/files_result.html", context
