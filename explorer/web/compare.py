"""The Compare page: what changed between two sides, with the breaking changes first."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from explorer.catalog.kinds import current_kinds, with_release
from explorer.catalog.sources import find_release
from explorer.models import Release
from explorer.parameters.comparing import DiffParameters, SideUnusable
from explorer.web.base import by_severity, page, posted_state, source_choices
from explorer.web.compare_result import result_context, with_editor
from schemas.builtin.releases import RELEASES, is_release_name, release_name
from schemas.diff import CATEGORIES
from schemas.diff.examples import PLACES_PER_DIFFERENCE, example_for
from schemas.documents import write_yaml
from schemas.findings import NotFound
from schemas.loaders import InputFile, load
from schemas.model import mapping


@require_http_methods(["GET", "HEAD", "POST"])
@page
def compare(request: HttpRequest) -> HttpResponse:
    """Opens with the sides in the address, or with CRDs that the Preview page posts."""
    start = DiffParameters.in_link(request.GET, "kind", "only", "versions", "descriptions")
    start |= {name: _as_offered(request.GET.get(name, "")) for name in ("old", "new")}
    if text := request.POST.get("new"):
        start |= _against_catalog(text)
    context = {
        "start": start,
        "sources": source_choices(),
        "releases": RELEASES[::-1],
        "categories": CATEGORIES,
    }
    return render(request, "compare/page.html", context)


def _as_offered(side: str) -> str:
    """A release of Kubernetes has several spellings, and the page offers one."""
    with suppress(NotFound):
        if is_release_name(side):
            return release_name(side)
    return side


def _against_catalog(text: str) -> dict[str, Any]:
    kinds = load([InputFile.of("new.yaml", text.encode())]).kinds
    is_lone = len({kind.name for kind in kinds}) == 1
    return {
        "old": next(_releases_with(kinds), ""),
        "new": {"new.yaml": text},
        "kind": kinds[0].name * is_lone,
    }


def _releases_with(kinds: list[Any]) -> Iterator[str]:
    for group, name in dict.fromkeys((kind.group, kind.name) for kind in kinds):
        rows = current_kinds((), name).filter(group=group)
        if row := with_release(rows).order_by("-release_id").first():
            yield str(row.release)


@require_POST
@page
def result(request: HttpRequest) -> HttpResponse:
    state = mapping(posted_state(request))
    if not (state.get("old") and (state.get("new") or state.get("versions"))):
        context: dict[str, Any] = {"outcome": {"findings": []}} | _what_is_missing(state)
        return render(request, "compare/empty.html", context)
    parameters = DiffParameters.of_page(state)
    try:
        comparison = parameters.compare()
    except SideUnusable as refusal:
        shown = by_severity(map(with_editor, refusal.to_json()))
        context = {"in_editor": True, "findings": shown, "outcome": {"findings": shown}}
        return render(request, "parts/refusal.html", context, status=400)
    old, new = _releases(parameters)
    context = result_context(comparison, old, new, parameters.accepted_text())
    return render(request, "compare/result.html", context)


def _what_is_missing(state: dict[str, Any]) -> dict[str, Any]:
    """Where only the new side is given, whether the catalog has anything to hold it to."""
    files = mapping(state.get("new"))
    if state.get("old") or not files:
        return {}
    parameters = DiffParameters.of_page({"old": files, "new": files})
    try:
        kinds = [kind for kind in parameters.side("old").kinds if not kind.auxiliary]
    except SideUnusable:
        return {}
    names = sorted({f"{kind.name}.{kind.group}".strip(".") for kind in kinds})
    return {"names": names, "copy": next(_releases_with(kinds[:20]), "")}


def _releases(parameters: DiffParameters) -> Iterator[Release | None]:
    """The old side and the new, where each is in the catalog."""
    given = parameters.validated_data
    for side in (given["old"], given["new"] or given["old"]):
        try:
            is_stored = isinstance(side, str) and not is_release_name(side)
            yield find_release(side) if is_stored else None
        except NotFound:
            yield None


@require_POST
@page
def example(request: HttpRequest) -> HttpResponse:
    """What the Dry run page opens with, to prove one of the numbered changes."""
    parameters = DiffParameters.of_page(posted_state(request))
    wanted = request.POST.get("changes", "").split(",")[:PLACES_PER_DIFFERENCE]
    for number, change in enumerate(parameters.compare().changes):
        if str(number) in wanted and (found := example_for(change)):
            release = list(_releases(parameters))[1]
            state = {
                "text": write_yaml(found.object),
                "old": write_yaml(found.stored) if found.stored else "",
                "source": str(release or ""),
                "strict": True,
                "schema": "" if release else write_yaml(change.place.new.document),
            }
            return render(request, "compare/example.html", {"state": state})
    return render(request, "compare/example.html")
