"""The Check page, and the verdicts that the Source and Kind pages load."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, repeat

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from explorer.catalog.checks import stored_crds
from explorer.catalog.kinds import kind_json, kinds_in
from explorer.catalog.lookup import CATALOG
from explorer.parameters.objects import CheckParameters
from explorer.services import check as service
from explorer.services.options import bad_argument
from explorer.web.base import (
    Context,
    by_severity,
    labelled_options,
    page,
    posted_state,
    source_choices,
    target,
)
from explorer.web.verdicts import shown_results
from schemas.check.verdict import Checked
from schemas.documents import write_yaml
from schemas.json_types import JsonObject, mappings
from schemas.reports import findings_in

_CRDS_A_PAGE = 25


@require_safe
@page
def check(request: HttpRequest) -> HttpResponse:
    if "source" not in request.GET:
        controls = {"options": labelled_options(service.CheckRequest), "sources": source_choices()}
        return render(request, "check/page.html", controls)
    if not any(request.GET.getlist("source")):
        raise bad_argument("Choose a source.")
    asked = CheckParameters.of_page(request.GET).request()
    rows = stored_crds(kinds_in(asked.source, asked.kind, asked.api_version))
    shown = Paginator(rows, _CRDS_A_PAGE).get_page(request.GET.get("page"))
    part = slice(shown.start_index() - 1, shown.end_index())
    answer = (service.check(asked, CATALOG, part) if rows else Checked([], [])).to_json()
    context = _shown(answer, [{"kind": kind_json(row)} for row in shown])
    severities = Counter(finding["severity"] for finding in by_severity(findings_in(answer)))
    context |= {"page": shown, "sources": asked.source, "severities": severities.items()}
    return render(
        request, "check/stored.html" if target(request) is None else "check/verdicts.html", context
    )


@require_POST
@page
def result(request: HttpRequest) -> HttpResponse:
    asked = CheckParameters.of_page(posted_state(request)).request()
    context: Context = {"in_editor": True, "outcome": {"findings": []}}
    if asked.source or any(file.read().strip() for file in asked.files):
        answer = service.check(asked, CATALOG).to_json()
        context |= _shown(answer) | {"outcome": {"findings": findings_in(answer)}}
    return render(request, "check/result.html", context)


def _shown(answer: JsonObject, links: Iterable[Context] = ()) -> Context:
    extras = [
        {"converted": each["converted"] and write_yaml(each["converted"]), **link}
        for each, link in zip(mappings(answer["results"]), chain(links, repeat({})), strict=False)
    ]
    return shown_results(answer, "CRD", extras)
