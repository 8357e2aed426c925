"""The Catalog page: search, the sources, and the way in for new ones."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from explorer.catalog import names
from explorer.catalog.sources import all_sources
from explorer.models import Release
from explorer.web.base import Context, page, target
from explorer.web.results import search_results
from schemas.builtin.releases import RELEASES
from schemas.markers import MARKERS


@never_cache
@require_safe
@page
def catalog(request: HttpRequest) -> HttpResponse:
    if target(request) == "sources":
        return render(request, "catalog/sources.html", _sources(all_sources()))
    context = search_results(request.GET)
    if target(request) == "results":
        return render(request, "catalog/results.html", context)
    sources = all_sources()
    context |= _sources(sources) | {"markers": MARKERS.values()}
    removed = request.GET.get("removed", "")
    held = {str(each) for releases in sources for each in releases}
    if names.is_reference(removed) and removed not in held:
        context["removed"] = removed
    return render(request, "catalog/page.html", context)


def _sources(sources: list[list[Release]]) -> Context:
    loaded = {
        each.name
        for releases in sources
        for each in releases
        if str(each.source) == names.KUBERNETES
    }
    return {"sources": sources, "kubernetes": [(name, name in loaded) for name in RELEASES]}
