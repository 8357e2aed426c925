"""The Compare page: what changed between two sides, with the breaking changes first."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from explorer.catalog.kinds import current_kinds, with_release
from explorer.catalog.lookup import CATALOG
from explorer.catalog.sources import find_release
from explorer.models import Release
from explorer.parameters.comparing import DiffParameters
from explorer.services.diff import DiffRequest, GivenSide, SideError, diff, read_side
from explorer.services.options import Files
from explorer.web.base import by_severity, options_apart, page, posted_state, source_choices
from explorer.web.compare_result import download, result_context, with_editor
from schemas.builtin.releases import RELEASES, is_release_name, release_name
from schemas.diff.codes import CATEGORIES
from schemas.diff.examples import PLACES_PER_DIFFERENCE, example_for
from schemas.documents import write_yaml
from schemas.findings import NotFound
from schemas.generators.releases import VERSIONS
from schemas.json_types import JsonObject, mapping
from schemas.loaders import InputFile, load
from schemas.model import Kind


@require_http_methods(["GET", "HEAD", "POST"])
@page
def compare(request: HttpRequest) -> HttpResponse:
    """Opens with the sides in the address, or with CRDs that the Preview page posts."""
    in_link = (each.name for each in DiffRequest.options() if each.type is not Files)
    start = DiffParameters.in_link(request.GET, *in_link)
    start |= {name: _as_offered(request.GET.get(name, "")) for name in ("old", "new")}
    if text := request.POST.get("new"):
        start |= _against_catalog(text) | {"kubernetes": request.POST.get("kubernetes", "")}
    context = {
        "start": start,
        "sources": source_choices(),
        "releases": RELEASES[::-1],
        "categories": CATEGORIES,
        "generators": VERSIONS,
        **options_apart(DiffRequest),
    }
    return render(request, "compare/page.html", context)


def _as_offered(side: str) -> str:
    """A release of Kubernetes has several spellings, and the page offers one."""
    with suppress(NotFound):
        if is_release_name(side):
            return release_name(side)
    return side


def _against_catalog(text: str) -> JsonObject:
    kinds = load([InputFile.of("new.yaml", text.encode())]).kinds
    is_lone = len({kind.name for kind in kinds}) == 1
    return {
        "old": next(_releases_with(kinds), ""),
        "new": {"new.yaml": text},
        "kind": kinds[0].name * is_lone,
    }


def _releases_with(kinds: list[Kind]) -> Iterator[str]:
    for group, name in dict.fromkeys((kind.group, kind.name) for kind in kinds):
        rows = current_kinds((), name).filter(group=group)
        if row := with_release(rows).order_by("-release_id").first():
            yield str(row.release)


@require_POST
@page
def result(request: HttpRequest) -> HttpResponse:
    """The changes for the page's state, or with `format` a report of them to download."""
    state = mapping(posted_state(request))
    if not (state.get("old") and (state.get("new") or state.get("versions"))):
        context: dict[str, object] = {"outcome": {"findings": []}, **_what_is_missing(state)}
        return render(request, "compare/empty.html", context)
    asked = DiffParameters.of_page(state).request()
    try:
        comparison = diff(asked, CATALOG)
    except SideError as error:
        shown = by_severity(with_editor(x.to_json() | {"side": error.side}) for x in error.findings)
        context = {"in_editor": True, "findings": shown, "outcome": {"findings": shown}}
        return render(request, "parts/refusal.html", context, status=400)
    if form := request.POST.get("format"):
        return download(comparison, form, asked.accept)
    stored = {"old": _stored(asked.old), "new": _stored(asked.new or asked.old)}
    return render(request, "compare/result.html", result_context(comparison, stored))


def _what_is_missing(state: JsonObject) -> JsonObject:
    """Where only the new side is given, whether the catalog has anything to compare it with."""
    files = mapping(state.get("new"))
    if state.get("old") or not files:
        return {}
    asked = DiffParameters.of_page(state).request()
    try:
        kinds = [kind for kind in read_side("new", asked, CATALOG).kinds if not kind.auxiliary]
    except SideError:
        return {}
    names = sorted({f"{kind.name}.{kind.group}".strip(".") for kind in kinds})
    return {"names": names, "copy": next(_releases_with(kinds[:20]), "")}


def _stored(side: GivenSide) -> Release | None:
    """The release in the catalog that a side names, if it names one."""
    with suppress(NotFound):
        if isinstance(side, str) and not is_release_name(side):
            return find_release(side)
    return None


@require_POST
@page
def example(request: HttpRequest) -> HttpResponse:
    """What the Dry run page opens with, to prove one of the numbered changes."""
    asked = replace(DiffParameters.of_page(posted_state(request)).request(), examples=False)
    wanted = request.POST.get("changes", "").split(",")[:PLACES_PER_DIFFERENCE]
    for number, change in enumerate(diff(asked, CATALOG).changes):
        if str(number) in wanted and (found := example_for(change)):
            release = _stored(asked.new or asked.old)
            state = {
                "text": write_yaml(found.object),
                "old": write_yaml(found.stored) if found.stored else "",
                "source": str(release or ""),
                "strict": True,
                "kubernetes": str(asked.releases[-1]) if asked.kubernetes else "",
                "schema": "" if release else write_yaml(change.place.new.document),
            }
            return render(request, "compare/example.html", {"state": state})
    return render(request, "compare/example.html")
