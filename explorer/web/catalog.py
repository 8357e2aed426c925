"""The Catalog page: search, the sources, and the way in for new ones."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from explorer.catalog import names
from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import current_kinds, kind_json
from explorer.catalog.search import FieldSearch
from explorer.catalog.sources import all_sources
from explorer.models import Release
from explorer.parameters.search import CatalogFieldParameters
from explorer.web.base import Context, page, target
from schemas.builtin.releases import RELEASES
from schemas.index.query import FieldQuery
from schemas.json_types import text
from schemas.markers import MARKERS

_KINDS_SHOWN = 8
_FIELDS_SHOWN = 20


@never_cache
@require_safe
@page
def catalog(request: HttpRequest) -> HttpResponse:
    if target(request) == "sources":
        return render(request, "catalog/sources.html", _sources(all_sources()))
    context = _search_results(request.GET)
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
    loaded = {x.name for releases in sources for x in releases if str(x.source) == names.KUBERNETES}
    return {"sources": sources, "kubernetes": [(name, name in loaded) for name in RELEASES]}


def _search_results(given: QueryDict) -> Context:
    """The context of catalog/results.html. `kinds=all` lists every kind that matches."""
    query = FieldQuery(search=CatalogFieldParameters.of_page(given).request().search)
    if not query.terms:
        return {}
    kinds = search_kinds(current_kinds().filter(auxiliary=False), query.search)
    is_all = given.get("kinds") == "all"
    rows = list(kinds if is_all else kinds[:_KINDS_SHOWN])
    search = FieldSearch(query, auxiliary=False, current_only=True, descriptions=True)
    fields = search[:_FIELDS_SHOWN]
    wanted = " ".join(term.plain for term in query.terms).lower()
    is_kind = is_all or any(f" {wanted} " in row.aliases for row in rows)
    names_field = bool(fields) and text(fields[0]["path"]).rpartition(".")[2].lower() == wanted
    return {
        "search": query.search,
        "kinds": [kind_json(row) for row in rows],
        "kind_count": kinds.count() if len(rows) == _KINDS_SHOWN else len(rows),
        "fields": fields,
        "field_count": search.count(),
        "respelt": None if rows or fields else search.respelt(),
        "sections": ("fields", "kinds") if names_field and not is_kind else ("kinds", "fields"),
    }
