"""What the views of every page share."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import TypeVar, get_args

import orjson
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_POST

from explorer.catalog.sources import all_sources
from explorer.services.ci_reports import ci_report
from explorer.services.options import Request, RequestField
from schemas.codes import BAD_ARGUMENT
from schemas.findings import Finding, InputError, NotFound, Severity
from schemas.json_types import JsonObject, mapping
from schemas.reports import FINDINGS_FORMATS

View = Callable[..., HttpResponse]
# What a template is rendered with.
Context = dict[str, object]
Told = TypeVar("Told", bound=Mapping[str, object])


def page(view: View) -> View:
    """A view that answers htmx with a part of itself, and shows a refusal as findings."""

    @wraps(view)
    def respond(request: HttpRequest, **arguments: object) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except InputError as error:
            response = refusal(
                request, 404 if isinstance(error, NotFound) else 400, *error.findings
            )
        patch_vary_headers(response, ["HX-Request", "HX-Target"])
        return response

    return respond


def editor_page(
    request: HttpRequest, template: str, *jobs: type[Request], **context: object
) -> HttpResponse:
    """A page with editors, a choice of source, and controls for the options of some requests."""
    # Of two requests' options of one name, the first has the control.
    by_name = {each.name: each for job in jobs[::-1] for each in labelled_options(job)}
    names = dict.fromkeys(each.name for job in jobs for each in labelled_options(job))
    options = [by_name[name] for name in names]
    return render(request, template, {"options": options, "sources": source_choices(), **context})


def editor_result(view: Callable[[HttpRequest, JsonObject], tuple[str, Context]]) -> View:
    """A view that answers what a page's editors hold, with a template and its context.

    The context's `outcome` is for the page's script. With a `format`, the reply is a report of
    the context's `answer`, which is the job's JSON, or else of the outcome's findings.
    """

    @require_POST
    @page
    @wraps(view)
    def respond(request: HttpRequest) -> HttpResponse:
        template, context = view(request, posted_state(request))
        if (form := request.POST.get("format", "")) in FINDINGS_FORMATS:
            findings = mapping(context.get("outcome")).get("findings")
            answer = mapping(context.get("answer")) or {"findings": findings}
            report = ci_report(answer, form, str(context.get("fail_on", "error")))
            headers = {"Content-Disposition": f'attachment; filename="{report.file_name}"'}
            return HttpResponse(report.content, report.media_type, headers=headers)
        return render(request, template, {"in_editor": True, "offers_sarif": True, **context})

    return respond


def target(request: HttpRequest) -> str | None:
    """The id of the element that htmx will fill, or None for a whole page."""
    return request.headers.get("HX-Target", "") if "HX-Request" in request.headers else None


def refusal(request: HttpRequest, status: int, *findings: Finding) -> HttpResponse:
    template = "refusal.html" if target(request) is None else "parts/refusal.html"
    shown = [finding.to_json() for finding in findings]
    context: Context = {"findings": shown, "status": status}
    if target(request) == "findings":
        context |= {"in_editor": True, "outcome": {"findings": shown}}
    return render(request, template, context, status=status)


def form_data(request: HttpRequest) -> QueryDict:
    """A form's fields and files together, as the API's parser gives them."""
    data = request.POST.copy()
    data.update(request.FILES)  # type: ignore[arg-type]
    return data


def by_severity(findings: Iterable[Told]) -> list[Told]:
    """Findings' JSON, errors first."""
    return sorted(findings, key=lambda each: get_args(Severity).index(each["severity"]))


def findings_and_notes(findings: Iterable[Told]) -> dict[str, list[Told]]:
    """What is wrong, errors first, and apart from that the mere notes."""
    ordered = by_severity(findings)
    return {
        "findings": [each for each in ordered if each["severity"] != "info"],
        "notes": [each for each in ordered if each["severity"] == "info"],
    }


def posted_state(request: HttpRequest) -> JsonObject:
    """What a page's editors hold: the JSON that the API takes, in the form field `state`."""
    try:
        state = orjson.loads(request.POST.get("state", ""))
    except orjson.JSONDecodeError:
        raise InputError(BAD_ARGUMENT.at("state is not JSON.")) from None
    if not isinstance(state, dict):
        raise InputError(BAD_ARGUMENT.at("state is not a JSON object."))
    return state


def labelled_options(request_type: type[Request]) -> list[RequestField]:
    """The `options` of parts/options.html."""
    return [each for each in request_type.options() if each.option.label]


def options_apart(request_type: type[Request]) -> Context:
    """The `release_option` of parts/kubernetes.html, and the request's other `options`."""
    options = labelled_options(request_type)
    return {
        "release_option": [each for each in options if each.name == "kubernetes"],
        "options": [each for each in options if each.name != "kubernetes"],
    }


def source_choices() -> list[str]:
    """Each source by its name, which stands for its current release, and each release."""
    releases = [str(release) for releases in all_sources() for release in releases]
    names = [release.partition("@")[0] for release in releases]
    return sorted({*names, *releases}, key=str.lower)
