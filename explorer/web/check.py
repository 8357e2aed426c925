"""The Check page, and the verdicts that the Source and Kind pages load."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from explorer.catalog.checks import check_stored
from explorer.catalog.kinds import kind_json
from explorer.parameters.admission import CheckParameters
from explorer.web.base import by_severity, page, posted_state, target
from explorer.web.verdicts import shown_results
from schemas.documents import write_yaml
from schemas.reports import findings_in

_CRDS_A_PAGE = 25


@require_safe
@page
def check(request: HttpRequest) -> HttpResponse:
    if "source" not in request.GET:
        return render(request, "check/page.html")
    parameters = CheckParameters.of_page(request.GET)
    rows = parameters.stored
    shown = Paginator(rows, _CRDS_A_PAGE).get_page(request.GET.get("page"))
    earlier = rows[: max(shown.start_index() - 1, 0)]
    answer = check_stored(list(shown), parameters.validated_data["strict"], earlier).to_json()
    context = _shown(answer)
    for result, row in zip(context["results"], shown, strict=True):
        result["kind"] = kind_json(row)
    severities = Counter(finding["severity"] for finding in by_severity(findings_in(answer)))
    context |= {"page": shown, "sources": parameters.references, "severities": severities.items()}
    return render(
        request, "check/stored.html" if target(request) is None else "check/verdicts.html", context
    )


@require_POST
@page
def result(request: HttpRequest) -> HttpResponse:
    parameters = CheckParameters.of_page(posted_state(request))
    context: dict[str, Any] = {"in_editor": True, "outcome": {"findings": []}}
    if any(file.read().strip() for file in parameters.input_files):
        answer = parameters.check().to_json()
        context |= _shown(answer) | {"outcome": {"findings": findings_in(answer)}}
    return render(request, "check/result.html", context)


def _shown(answer: dict[str, Any]) -> dict[str, Any]:
    context = shown_results(answer, "CRD")
    for result in context["results"]:
        result["converted"] = result["converted"] and write_yaml(result["converted"])
    return context
