"""The Source page: a grid of kinds by marker, and what the import found."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from explorer.catalog import sources
from explorer.catalog.kinds import kind_json, search_kinds
from explorer.parameters.search import KindParameters
from explorer.web.base import by_severity, page, target
from schemas.markers import MARKERS

_KINDS_A_PAGE = 250


@require_safe
@page
def source(request: HttpRequest, name: str, release: str = "") -> HttpResponse:
    chosen = sources.find_release(f"{name}@{release}")
    search = KindParameters.of(request.GET).validated_data["search"]
    auxiliary = request.GET.get("auxiliary") == "true"
    kinds = search_kinds(
        chosen.kinds.all() if auxiliary else chosen.kinds.filter(auxiliary=False), search
    )
    totals: Counter[str] = Counter()
    for counts in kinds.values_list("marker_counts", flat=True):
        totals.update(counts)
    columns = [each for each in MARKERS if each in totals] + sorted(totals.keys() - MARKERS.keys())
    shown = Paginator(kinds, _KINDS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "release": chosen,
        "search": search,
        "auxiliary": auxiliary,
        "page": shown,
        "totals": [(column, totals[column]) for column in columns],
        "rows": [
            (kind_json(row), [(column, row.marker_counts.get(column)) for column in columns])
            for row in shown
        ],
    }
    if target(request) == "grid":
        return render(request, "source/grid.html", context)
    findings = by_severity(chosen.findings)
    context |= {
        "releases": sources.releases_of(name),
        "auxiliary_count": chosen.kinds.filter(auxiliary=True).count(),
        "findings": findings,
        "severities": Counter(each["severity"] for each in findings).items(),
        "has_crds": chosen.kinds.filter(format="crd").exists(),
    }
    return render(request, "source/page.html", context)


@require_POST
@page
def remove(request: HttpRequest) -> HttpResponse:
    sources.remove(request.POST.get("release", "").replace("\0", ""))
    return redirect("catalog")
