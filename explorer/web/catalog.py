"""The Catalog page: search, the sources, and the way in for new ones."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from explorer.catalog import names
from explorer.catalog.sources import all_sources
from explorer.web.base import page, target
from explorer.web.results import search_results
from schemas.builtin.releases import RELEASES
from schemas.markers import MARKERS


@never_cache
@require_safe
@page
def catalog(request: HttpRequest) -> HttpResponse:
    if target(request) == "sources":
        return render(request, "catalog/sources.html", _sources())
    context = search_results(request.GET)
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
