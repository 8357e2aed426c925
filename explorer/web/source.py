"""The Source page: a grid of kinds by marker, and what the import found."""

from collections import Counter
from itertools import pairwise
from urllib.parse import quote, urlencode

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from explorer.catalog import renaming, sources
from explorer.catalog.importing import import_json
from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import kind_json
from explorer.models import Kind
from explorer.parameters.search import KindParameters
from explorer.web.base import by_severity, page, target
from schemas.json_types import JsonObject
from schemas.markers import MARKERS

_KINDS_A_PAGE = 250


@never_cache
@require_safe
@page
def source(request: HttpRequest, name: str, release: str = "") -> HttpResponse:
    chosen = sources.find_release(f"{name}@{release}")
    given = KindParameters.in_link(request.GET, "search", "auxiliary")
    search, auxiliary = given["search"], "auxiliary" in request.GET and given["auxiliary"]
    kinds = search_kinds(
        chosen.kinds.all() if auxiliary else chosen.kinds.filter(auxiliary=False), search
    )
    totals: Counter[str] = Counter()
    for counts, alike in kinds.order_by().values_list("marker_counts").annotate(Count("id")):
        totals.update({marker: count * alike for marker, count in counts.items()})
    columns = [each for each in MARKERS if each in totals] + sorted(totals.keys() - MARKERS.keys())
    shown = Paginator(kinds, _KINDS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "release": chosen,
        "search": search,
        "auxiliary": auxiliary,
        "page": shown,
        "totals": [(column, totals[column]) for column in columns],
        "rows": [_grid_row(row, columns) for row in shown],
    }
    if target(request) == "grid":
        return render(request, "source/grid.html", context)
    releases = sources.releases_of(name)
    context |= {
        "releases": releases,
        "earlier": dict(pairwise(releases)).get(chosen),
        "auxiliary_count": chosen.kinds.filter(auxiliary=True).count(),
        "findings": by_severity(chosen.findings),
        "coverage": import_json(chosen)["coverage"],
        "has_crds": chosen.kinds.filter(format="crd").exists(),
    }
    return render(request, "source/page.html", context)


def _grid_row(row: Kind, columns: list[str]) -> tuple[JsonObject, str, list[tuple[str, str]]]:
    """A kind, its size, and each cell's query and count, which a template is slow to write."""
    query = {"source": row.release, "kind": row.name, "api_version": f"{row.group}/{row.version}"}
    tail = "&auxiliary=true" if row.auxiliary else ""
    link = f"{urlencode(query, quote_via=quote)}&marker="
    cells = [
        (f"{link}{quote(name, safe='')}{tail}", f"{count:,}")
        if (count := row.marker_counts.get(name))
        else ("", "")
        for name in columns
    ]
    return kind_json(row), f"{row.field_count:,}", cells


@require_POST
@page
def remove(request: HttpRequest) -> HttpResponse:
    reference = _posted(request, "release")
    sources.remove(reference)
    return redirect(f"{reverse('catalog')}?{urlencode({'removed': reference})}")


@require_POST
@page
def rename(request: HttpRequest) -> HttpResponse:
    """Gives a release, and its source with all its other releases, their new names."""
    old, name, new = (_posted(request, key) for key in ("old", "name", "release"))
    source_name = old.partition("@")[0]
    with transaction.atomic():
        release = renaming.rename(old, f"{source_name}@{new}")
        renaming.rename(source_name, name)
    address = reverse("release", args=[name.strip(), release.name])
    return redirect(address) if target(request) is None else HttpResponseClientRedirect(address)


@require_POST
@page
def make_current(request: HttpRequest) -> HttpResponse:
    release = renaming.make_current(_posted(request, "release"))
    return redirect("release", release.source, release.name)


def _posted(request: HttpRequest, key: str) -> str:
    return request.POST.get(key, "").replace("\0", "")
