"""The Dry run page: manifests beside what the API server would store of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from explorer.catalog.lookup import CATALOG
from explorer.parameters.exports import export_parameters
from explorer.parameters.objects import DryRunParameters
from explorer.services import dry_run as service
from explorer.services.export import export
from explorer.services.ignoring import heeding_comments
from explorer.web.base import Context, editor_page, editor_result, form_data, labelled_options, page
from explorer.web.check import shown_results
from explorer.web.defaults import folds
from schemas.apiserver.codes import SCHEMA_UNUSED, TRANSITION_RULES_IDLE
from schemas.builtin.resources import is_builtin
from schemas.documents import Document, Pointer, read_documents, write_yaml
from schemas.json_types import JsonObject, mapping, mappings
from schemas.reports import findings_in
from schemas.repository import overview

# Shows each thing that the page marks, and needs nothing imported.
_EXAMPLE = {"schema": "dry_run/example_crd.yaml", "text": "dry_run/example_manifest.yaml"}
# The options that are not in the menu.
_AT_HAND = ("kubernetes", "strict")


@require_http_methods(["GET", "HEAD", "POST"])
@page
def dry_run(request: HttpRequest) -> HttpResponse:
    """Opens with a sample of a stored kind, or of a CRD that the Preview page posts."""
    given = form_data(request) if request.method == "POST" else request.GET
    if given.get("kind") or given.get("schema"):
        asked = export_parameters("sample", for_api=True).of_page(given).request()
        if asked.schema or asked.source:
            # To an export, a release is one more source of kinds.
            asked = replace(asked, kubernetes=())
        sample = export(asked, CATALOG).file
        start = {
            "text": sample.content().decode() if sample else "",
            "schema": given.get("schema", ""),
            "source": "".join(asked.source[:1]),
        }
    else:
        start = {name: str(render_to_string(template)) for name, template in _EXAMPLE.items()}
    state = {**start, "strict": True, "kubernetes": ",".join(given.getlist("kubernetes"))}
    options = labelled_options(service.DryRunRequest)
    return editor_page(
        request,
        "dry_run/page.html",
        start=state,
        options=[each for each in options if each.name in _AT_HAND],
        more_options=[each for each in options if each.name not in _AT_HAND],
    )


@editor_result
def result(request: HttpRequest, state: JsonObject) -> tuple[str, Context]:
    asked = DryRunParameters.of_page(state).request()
    tried = service.dry_run(asked, CATALOG)
    if state.get("schema") == {"schema.yaml": render_to_string(_EXAMPLE["schema"])}:
        # Who pastes a manifest over the example's never meant its schema to be used.
        kept = [each for each in tried.findings if each.code is not SCHEMA_UNUSED]
        tried = replace(tried, findings=kept)
    answer = heeding_comments(tried.to_json(), "dry-run", asked)
    if not tried.has_objects:
        return "dry_run/folder.html", _overview(answer)
    stored = [outcome for outcome in tried.results if outcome.object is not None]
    text = "---\n".join(write_yaml(outcome.object) for outcome in stored)
    written = zip(stored, read_documents(text, "stored"), strict=True)
    lost = (_spans(x.document, x.pruned_pointers + x.dropped_pointers) for x in tried.results)
    defaulted = [
        (outcome, [*_spans(each, outcome.defaulted_pointers)]) for outcome, each in written
    ]
    starts = [
        span[0]
        for outcome, spans in defaulted
        if outcome.schema and is_builtin(outcome.schema)
        for span in spans
    ]
    words = [{"checked": service.checked_in_words(x.checked, x.unknown)} for x in tried.results]
    context: Context = {
        **shown_results(answer, "object", words),
        "answer": answer,
        "releases": answer["releases"],
        "has_update": any(outcome.is_update for outcome in tried.results),
        "has_idle_rules": any(each.code is TRANSITION_RULES_IDLE for each in tried.findings),
        "outcome": {
            "findings": findings_in(answer),
            "stored": text,
            "is_refused": any(outcome.refused for outcome in stored),
            "pruned": [span for spans in lost for span in spans],
            "defaulted": [span for _, spans in defaulted for span in spans],
            "folds": [list(each) for each in folds(text.split("\n"), starts)],
        },
    }
    return "dry_run/result.html", context


def _overview(answer: JsonObject) -> Context:
    summary, groups = mapping(answer["summary"]), overview.groups_of(answer)
    by_status: dict[str, list[str]] = {status: [] for status in overview.FILE_WORDS}
    for each in mappings(summary["files"]):
        by_status[str(each["status"])].append(str(each["file"]))
    listings = [(overview.FILE_WORDS[x], names) for x, names in by_status.items() if x != "skipped"]
    listings += ((f"skipped: {x}", names) for x, names in overview.skipped_by_reason(summary))
    return {
        "verdict": "No error in what was tried" if answer["passed"] else "It does not pass",
        "tone": "accepted" if answer["passed"] else "refused",
        "objects": overview.objects_in_words(summary),
        "files": overview.files_in_words(summary),
        "missing": overview.missing_in_words(summary),
        "not_rendered": overview.builds_in_words(summary),
        "faults": [each for each in groups if each.first["severity"] != "info"],
        "notes": [each for each in groups if each.first["severity"] == "info"],
        "listings": [each for each in listings if each[1]],
        "releases": answer["releases"],
        "coverage": answer["coverage"],
        "kubernetes": answer["kubernetes"],
        "answer": answer,
        "outcome": {"findings": findings_in(answer)},
    }


def _spans(document: Document, pointers: Iterable[Pointer]) -> Iterator[tuple[int, int, int, int]]:
    return filter(None, (document.span_of(*pointer) for pointer in pointers))
