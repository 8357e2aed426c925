"""The Check page, and the verdicts that the Source, Kind and Dry run pages show."""

from collections.abc import Mapping, Sequence

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from explorer.catalog.checks import stored_crds
from explorer.catalog.kinds import kind_json, kinds_in
from explorer.catalog.lookup import CATALOG
from explorer.parameters.objects import CheckParameters
from explorer.services import check as service
from explorer.services.dry_run import CHECKED_IN_WORDS
from explorer.services.ignoring import heeding_comments
from explorer.services.options import bad_argument
from explorer.web.base import (
    Context,
    by_severity,
    editor_page,
    editor_result,
    findings_and_notes,
    options_apart,
    page,
    target,
)
from schemas.check.verdict import Checked
from schemas.documents import write_yaml
from schemas.dry_run.summary import headline, verdict_of, worst_first
from schemas.json_types import JsonObject, mappings, text
from schemas.reports import findings_in

_CRDS_A_PAGE = 25


@require_safe
@page
def check(request: HttpRequest) -> HttpResponse:
    if "source" not in request.GET:
        return editor_page(request, "check/page.html", service.CheckRequest)
    if not any(request.GET.getlist("source")):
        raise bad_argument("Choose a source.")
    asked = CheckParameters.of_page(request.GET).request()
    rows = stored_crds(kinds_in(asked.source, asked.kind, asked.api_version))
    shown = Paginator(rows, _CRDS_A_PAGE).get_page(request.GET.get("page"))
    part = slice(shown.start_index() - 1, shown.end_index())
    answer = (
        service.check(asked, CATALOG, part) if rows else Checked([], [], (), asked.releases)
    ).to_json()
    context = shown_results(answer, "CRD", [{"stored_kind": kind_json(row)} for row in shown])
    context |= {"page": shown, "sources": asked.source, "all_findings": findings_in(answer)}
    context |= options_apart(service.CheckRequest) | {"asked": asked}
    template = "check/stored.html" if target(request) is None else "check/verdicts.html"
    return render(request, template, context)


@editor_result
def result(request: HttpRequest, state: JsonObject) -> tuple[str, Context]:
    asked = CheckParameters.of_page(state).request()
    if not (asked.source or any(file.read().strip() for file in asked.files)):
        return "check/result.html", {"outcome": {"findings": []}}
    answer = heeding_comments(service.check(asked, CATALOG).to_json(), "check", asked)
    outcome = {"findings": findings_in(answer)}
    return "check/result.html", shown_results(answer, "CRD") | {
        "answer": answer,
        "outcome": outcome,
    }


def shown_results(
    answer: JsonObject, noun: str, extras: Sequence[Mapping[str, object]] = ()
) -> Context:
    """The context for the summary, the account and the `results`, each with its `extras`."""
    results: list[Context] = []
    for index, result in enumerate(mappings(answer["results"])):
        findings = by_severity(mappings(result["findings"]))
        own: Context = {"id": f"result-{index + 1}", "findings": findings}
        if checked := text(result.get("checked")):
            own["checked"] = CHECKED_IN_WORDS[checked]
        if converted := result.get("converted"):
            own["converted"] = write_yaml(converted)
        results.append({**result, **verdict_of(result), **own, **(extras[index] if extras else {})})
    if not answer["passed"] and all(each["tone"] == "good" for each in results):
        # No green where something that could change the verdict was left out.
        results = [each | {"is_doubted": True} for each in results]
    # The notes on what was left out are in the account.
    told = (x for x in mappings(answer["findings"]) if x["severity"] != "info" or "gap" not in x)
    return {
        "results": results,
        "headline": headline(results, noun) if results[1:] else "",
        "leads": [
            {**each, "verdict": f"is {each['verdict']}"}
            for each in worst_first(results)
            if each["tone"] != "good"
        ],
        "coverage": answer["coverage"],
        "kubernetes": answer["kubernetes"],
        **findings_and_notes(told),
    }
