"""The Catalog page: search, the sources, and the way in for new ones."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from explorer.catalog import names
from explorer.catalog.kinds import current_kinds, kind_json, search_kinds
from explorer.catalog.search import FieldSearch
from explorer.catalog.sources import all_sources
from explorer.parameters.search import FieldParameters
from explorer.web.base import page, target
from schemas.builtin.releases import RELEASES
from schemas.index.query import FieldQuery
from schemas.markers import MARKERS

_KINDS_SHOWN = 8
_FIELDS_SHOWN = 20


@never_cache
@require_safe
@page
def catalog(request: HttpRequest) -> HttpResponse:
    if target(request) == "sources":
        return render(request, "catalog/sources.html", _sources())
    context = _results(FieldParameters.of(request.GET).query.search)
    if target(request) == "results":
        return render(request, "catalog/results.html", context)
    context |= _sources() | {"markers": MARKERS.values()}
    removed = request.GET.get("removed", "")
    held = {str(each) for releases in context["sources"] for each in releases}
    if names.is_reference(removed) and removed not in held:
        context["removed"] = removed
    return render(request, "catalog/page.html", context)


def _sources() -> dict[str, Any]:
    sources = all_sources()
    loaded = {
        each.name
        for releases in sources
        for each in releases
        if str(each.source) == names.KUBERNETES
    }
    return {"sources": sources, "kubernetes": [(name, name in loaded) for name in RELEASES]}


def _results(search: str) -> dict[str, Any]:
    if not search:
        return {}
    kinds = current_kinds().filter(auxiliary=False)
    kind_rows = list(search_kinds(kinds, search)[:_KINDS_SHOWN])
    fields = FieldSearch(
        FieldQuery(search=search), auxiliary=False, current_only=True, descriptions=True
    )[: _FIELDS_SHOWN + 1]
    is_kind = any(f" {search.lower()} " in row.aliases for row in kind_rows)
    names_field = bool(fields) and fields[0]["path"].rpartition(".")[2].lower() == search.lower()
    return {
        "search": search,
        "kinds": [kind_json(row) for row in kind_rows],
        "fields": fields[:_FIELDS_SHOWN],
        "has_more": len(fields) > _FIELDS_SHOWN,
        "sections": ("fields", "kinds") if names_field and not is_kind else ("kinds", "fields"),
    }
