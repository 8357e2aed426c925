"""The Export pages: the schema file for kustomize, and the patch table."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from explorer.catalog.sources import all_sources
from explorer.parameters.search import InCatalog
from explorer.parameters.tables import KustomizeParameters, PatchTableParameters
from explorer.web.base import by_severity, page, posted_state, source_choices, target
from schemas.builtin.releases import DEFAULT_RELEASE, RELEASES, release_name
from schemas.exports.kustomize import FILE_NAME
from schemas.exports.patch_table import FORMATS

_LINES_SHOWN = 40
_TABLE_FORM = (
    *("source", "release", "kubernetes", "follow", "format", "package"),
    *("list_kinds", "all_markers", "kustomize_refs", "verify"),
)


@require_safe
@page
def kustomize(request: HttpRequest) -> HttpResponse:
    start = KustomizeParameters.in_link(request.GET, "source", "release", "kubernetes", "merge_key")
    start |= {"source": _references(start), "kubernetes": _releases(start)}
    context = {"start": start, "sources": source_choices(), "releases": RELEASES[::-1]}
    return render(request, "exports/kustomize.html", context)


@require_POST
@page
def kustomize_result(request: HttpRequest) -> HttpResponse:
    parameters = KustomizeParameters.of_page(posted_state(request))
    export, result = parameters.export()
    errors = [each for each in result["findings"] if each["severity"] == "error"]
    # A key that is being typed is merely left out of the file.
    is_made = len(errors) == len(set(export.bad_keys))
    file = export.text if is_made else None
    context = result | {
        "in_editor": True,
        "is_made": is_made,
        "file_name": FILE_NAME,
        "has_input": bool(parameters.sources),
        "errors": errors,
        "findings": by_severity(each for each in result["findings"] if each["severity"] != "error"),
        "outcome": {"findings": result["findings"], "file": file, "name": FILE_NAME},
    }
    return render(request, "exports/kustomize_result.html", context)


@require_safe
@page
def patch_table(request: HttpRequest) -> HttpResponse:
    query = request.GET.copy()
    if not query:
        query["kubernetes"] = DEFAULT_RELEASE
    given = PatchTableParameters.in_link(query, *_TABLE_FORM)
    chosen, releases = _references(given), _releases(given)
    given["follow"] = given["follow"] and release_name(given["follow"])
    context: dict[str, Any] = {"given": given, "chosen_releases": releases}
    if chosen or releases or given["follow"]:
        context |= _table(PatchTableParameters.of_page(query))
        for name in ("verify", "summary"):
            query.pop(name, None)
        context["download"] = query.urlencode()
    if target(request):
        return render(request, "exports/patch_table_result.html", context)
    stored = [release for releases in all_sources() for release in releases]
    context |= {
        "sources": [
            (each, str(each) in chosen or (each.current and str(each.source) in chosen))
            for each in stored
        ],
        "releases": RELEASES[::-1],
        "formats": list(FORMATS),
    }
    return render(request, "exports/patch_table.html", context)


def _references(given: dict[str, Any]) -> list[str]:
    named = {name: given[name] for name in ("source", "release")}
    return InCatalog.of_page(named).references


def _releases(given: dict[str, Any]) -> list[str]:
    return sorted({release_name(each) for each in given["kubernetes"] if each}, reverse=True)


def _table(parameters: PatchTableParameters) -> dict[str, Any]:
    table, result = parameters.export()
    text, sizes = parameters.text_of(table), result["sizes"]
    return {
        "table": result,
        "coverage": result["coverage"],
        "findings": by_severity(result["findings"]),
        "saved": 100 - 100 * sizes["after"] / sizes["before"],
        "file_size": len(text.encode()),
        "start": [line[:200] for line in text.split("\n", _LINES_SHOWN)[:_LINES_SHOWN]],
    }
