"""What the Catalog page's search box finds: the best kinds and fields."""

from django.http import QueryDict

from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import current_kinds, kind_json
from explorer.catalog.search import FieldSearch
from explorer.parameters.search import CatalogFieldParameters
from explorer.web.base import Context
from schemas.index.query import FieldQuery
from schemas.json_types import text

_KINDS_SHOWN = 8
_FIELDS_SHOWN = 20


def search_results(given: QueryDict) -> Context:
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
