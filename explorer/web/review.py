"""The Review page: a project on the left, and its verdict and what to mend on the right."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from explorer.catalog.lookup import CATALOG
from explorer.parameters.review import ProjectParameters
from explorer.services import review as service
from explorer.web.base import (
    Context,
    editor_result,
    form_data,
    options_apart,
    page,
    posted_state,
    source_choices,
)
from schemas.documents import write_yaml
from schemas.findings import InputError
from schemas.generators.releases import VERSIONS
from schemas.json_types import JsonObject, mapping, mappings, text
from schemas.review.results import Reviewed
from schemas.review.wording import by_code, not_listed, reach_of, verdict_of

_MOST_OF_A_CODE = 50
_UNFOLDED = 3
_NO_SUBRESOURCE = "# Without its subresources, so that writing the object writes the status.\n"


@require_safe
@page
def editor(request: HttpRequest) -> HttpResponse:
    example = {
        name: render_to_string(f"review/example/{name}") for name in ("types.go", "sample.yaml")
    }
    context = {
        "examples": {"A Go type and its sample": {"files": example}},
        "sources": source_choices(),
        "releases": list(VERSIONS),
        **options_apart(service.ReviewRequest),
    }
    return render(request, "review/page.html", context)


@editor_result
def result(request: HttpRequest, state: JsonObject) -> tuple[str, Context]:
    asked = ProjectParameters.of_page(state).request()
    if not any(file.read().strip() for file in asked.files):
        return "review/result.html", {"outcome": {"findings": []}}
    reviewed = service.review(asked, CATALOG)
    answer = reviewed.to_json()
    findings = [_shown(each, number) for number, each in enumerate(mappings(answer["findings"]))]
    groups = [
        {"first": group[0], "count": len(group), "findings": group[:_MOST_OF_A_CODE]}
        for group in by_code({"findings": findings})
    ]
    proofs = filter(None, (mapping(each.get("proof")) for each in findings))
    proved = {_crd_key(each): each for each in proofs}
    context: Context = {
        "answer": answer,
        "fail_on": reviewed.fail_on,
        "verdict": verdict_of(answer),
        "not_listed": not_listed(answer),
        "groups": groups,
        "unfolded": _UNFOLDED,
        "can_fix": True,
        **{key: answer[key] for key in ("summary", "coverage")},
        "outcome": {
            "findings": findings,
            "crds": {key: _crd_for(proof, reviewed) for key, proof in proved.items()},
        },
    }
    return "review/result.html", context


def _shown(finding: JsonObject, number: int) -> JsonObject:
    proof = mapping(finding.get("proof"))
    texts: JsonObject = {x: write_yaml(proof[x]) for x in ("old", "object") if proof.get(x)}
    texts |= {"crd": _crd_key(proof)} if proof else {}
    return finding | {"number": number, "reach": reach_of(finding), "yaml": texts}


def _crd_key(proof: JsonObject) -> str:
    return text(proof["crd"]) + "/status" * text(proof["via"]).endswith("status")


def _crd_for(proof: JsonObject, reviewed: Reviewed) -> str:
    """The other pages write only to an object, so there a status must be no subresource."""
    crd = reviewed.examined.crd(text(proof["crd"]))
    if not text(proof["via"]).endswith("status"):
        return write_yaml(crd)
    spec = mapping(crd["spec"])
    versions = [
        {key: value for key, value in each.items() if key != "subresources"}
        for each in mappings(spec["versions"])
    ]
    return _NO_SUBRESOURCE + write_yaml(crd | {"spec": spec | {"versions": versions}})


@require_POST
def open_project(request: HttpRequest) -> HttpResponse:
    """Of uploads or of a folder's texts, those that a review reads, for the editor."""
    try:
        given = posted_state(request) if "state" in request.POST else form_data(request)
        return JsonResponse({"files": service.texts_of(ProjectParameters.of_page(given).request())})
    except InputError as refusal:
        return JsonResponse({"findings": [each.to_json() for each in refusal.findings]}, status=400)
