"""The Preview page: source on the left, and its CRD and findings on the right."""

from collections.abc import Collection

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from explorer.parameters.objects import SourceParameters
from explorer.presenting.rows import tree_rows
from explorer.services import preview as service
from explorer.services.ignoring import heeding_comments
from explorer.web.base import (
    Context,
    by_severity,
    editor_result,
    findings_and_notes,
    form_data,
    options_apart,
    page,
)
from schemas.check.codes import NEEDS_RELEASE
from schemas.codes import NOT_FOUND
from schemas.documents import Document, write_yaml
from schemas.findings import InputError, NotFound
from schemas.generators.advice.free_form import FREE_FORM_OPTIONS
from schemas.generators.gallery import EXAMPLES
from schemas.generators.preview import Preview
from schemas.generators.releases import DEFAULT_RELEASE, VERSIONS
from schemas.index.explain import find_field
from schemas.index.fields import Field
from schemas.json_types import JsonObject, mapping, mappings
from schemas.loaders.crd import load_crd
from schemas.model import Kind

_NOTES_UNFOLDED = 5


@require_safe
@page
def editor(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("example", EXAMPLES[0].name)
    example = next((each for each in EXAMPLES if each.name == name), None)
    if example is None:
        raise NotFound(NOT_FOUND.at(f"No example is named {name}."))
    starters = {each.language: dict(each.files) for each in reversed(EXAMPLES)}
    context = {
        "start": {"language": example.language, "files": dict(example.files), "starters": starters},
        "examples": EXAMPLES,
        **options_apart(service.PreviewRequest),
        "ways": [(way, write_yaml(way.schema)) for way in FREE_FORM_OPTIONS],
        "releases": list(VERSIONS),
        "default_release": DEFAULT_RELEASE,
    }
    return render(request, "preview/page.html", context)


@editor_result
def result(request: HttpRequest, state: JsonObject) -> tuple[str, Context]:
    asked = SourceParameters.of_page(state).request()
    preview = service.preview(asked)
    if "children" in request.POST:
        return "preview/rows.html", {"tree": _children(preview, request.POST["children"])}
    answer = heeding_comments(preview.to_json(with_origins=False), "preview", asked)
    findings = by_severity(mappings(answer["findings"]))
    findings = [each | {"number": number} for number, each in enumerate(findings)]
    told = findings_and_notes(each for each in findings if each["code"] != NEEDS_RELEASE.name)
    opened, closed = set(request.POST.getlist("opened")), set(request.POST.getlist("closed"))
    trees = []
    for kind in _kinds(preview):
        prefix = f"{_address(kind)} "
        paths = {each.removeprefix(prefix) for each in (opened | {f"{prefix}spec"}) - closed}
        trees.append(_tree(preview, Field.root(kind), paths))
    context: Context = {
        "answer": answer,
        "can_fix": True,
        **told,
        "are_notes_open": len(told["notes"]) <= _NOTES_UNFOLDED or "notes" in request.POST,
        "trees": trees,
        "passed": answer["passed"],
        "kubernetes": answer["kubernetes"],
        "strips": [
            (name, releases, mapping(answer["oldest"])[name])
            for name, releases in mapping(answer["releases"]).items()
        ],
        "needs": [each for each in findings if each["code"] == NEEDS_RELEASE.name],
        "coverage": answer["coverage"],
        "other_language": "Go" if asked.language == "python" else "Python",
        "outcome": {
            "findings": findings,
            "yaml": preview.to_yaml(),
            "not_generated": preview.not_generated,
            "names": [mapping(crd.get("metadata")).get("name", "crd") for crd in preview.crds],
        },
    }
    return "preview/result.html", context


def _children(preview: Preview, wanted: str) -> Context:
    address, _, path = wanted.partition(" ")
    for kind in _kinds(preview):
        if _address(kind) == address:
            return _tree(preview, find_field(kind, path))
    raise NotFound(NOT_FOUND.at(f"The preview has no {address}."))


def _kinds(preview: Preview) -> list[Kind]:
    return [kind for crd in preview.crds for kind in load_crd(Document(crd, "preview")).kinds]


def _address(kind: Kind) -> str:
    return "/".join(kind.key)


def _tree(preview: Preview, parent: Field, opened: Collection[str] = ()) -> Context:
    kind = parent.kind
    origins = preview.origins.get(f"{kind.plural}.{kind.group}", {}).get(kind.version, {})
    rows = [(row, origins.get(row.field.path)) for row in tree_rows(parent, opened)]
    return {"kind": kind, "address": _address(kind), "rows": rows}


@require_POST
def open_files(request: HttpRequest) -> HttpResponse:
    """Uploads as text for the editor, decoded and unpacked as the API would."""
    try:
        return JsonResponse({"files": SourceParameters.of_page(form_data(request)).request().texts})
    except InputError as refusal:
        return JsonResponse({"findings": [each.to_json() for each in refusal.findings]}, status=400)
