"""The Export pages: a form for each format of the export service, and an editor for kustomize's."""

from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from explorer.catalog.lookup import CATALOG
from explorer.catalog.sources import all_sources
from explorer.parameters.exports import export_parameters
from explorer.services.export import FORMAT_NAMES, export, export_format
from explorer.services.export_formats.base import Exported, ExportRequest
from explorer.services.kubernetes import RELEASE, packaged_releases
from explorer.services.options import Files, Option, Texts
from explorer.web.base import by_severity, form_data, page, posted_state, source_choices, target
from schemas.builtin.releases import RELEASES
from schemas.exports.kustomize import FILE_NAME

_LINES_SHOWN, _SOURCE_LINES_SHOWN = 40, 400


class _Control(NamedTuple):
    """An option as exports/control.html shows it."""

    name: str
    option: Option
    # "flag", "text", "texts" or "files".
    form: str
    default: object
    value: object
    # Each value that is offered, and whether it is chosen.
    choices: list[tuple[str, bool]]


def routes() -> list[URLPattern]:
    """The pages' routes. A format's is named `export-` and the format's name."""
    forms = [name for name in FORMAT_NAMES if name != "kustomize"]
    return [
        path("exports/kustomize/", kustomize, name="export-kustomize"),
        path("exports/kustomize/result/", kustomize_result, name="export-kustomize-result"),
        *(path(f"exports/{x}/", form, {"name": x}, name=f"export-{x}") for x in forms),
    ]


@require_safe
@page
def kustomize(request: HttpRequest) -> HttpResponse:
    """The editor in which CRDs are pasted and their lists are given keys."""
    given = export_parameters("kustomize").of_page(request.GET).values()
    start = {name: given[name] for name in ("source", "merge_key")}
    start["kubernetes"] = sorted(packaged_releases(given["kubernetes"]), reverse=True)
    context = {"start": start, "sources": source_choices(), "releases": RELEASES[::-1]}
    return render(request, "exports/kustomize.html", context | {"tabs": _tabs()})


@require_POST
@page
def kustomize_result(request: HttpRequest) -> HttpResponse:
    """The editor's result. A key that is being typed is merely left out of the file."""
    asked = export_parameters("kustomize").of_page(posted_state(request)).request()
    exported = export(asked, CATALOG, lenient=True)
    findings = exported.findings
    errors = [each for each in findings if each["severity"] == "error"]
    file = exported.file if len(errors) == len(set(exported.left_out)) else None
    context = exported.report | {
        "in_editor": True,
        "is_made": bool(file),
        "file_name": FILE_NAME,
        "has_input": bool(asked.schema or asked.source or asked.kubernetes),
        "errors": errors,
        "findings": by_severity(each for each in findings if each["severity"] != "error"),
        "outcome": {
            "findings": findings,
            "file": file.content().decode() if file else None,
            "name": FILE_NAME,
        },
    }
    return render(request, "exports/kustomize_result.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@page
def form(request: HttpRequest, name: str) -> HttpResponse:
    """A format's options, and its result. The address holds all that is not a file."""
    request_type = export_format(name)
    given = form_data(request) if request.method == "POST" else request.GET
    if not given:
        given = QueryDict(urlencode(request_type.example, doseq=True))
    asked = export_parameters(name).of_page(given).request()
    query = _query(request_type, given)
    context: dict[str, object] = {"format": name, "needs_crds": not request_type.example}
    if not asked.lacks_input:
        exported = export(asked, CATALOG)
        context |= _result(exported, _api_address(name, asked, query))
    if target(request):
        response = render(request, "exports/result.html", context)
        response["HX-Push-Url"] = f"{request.path}?{query.urlencode()}"
        return response
    context |= {
        "title": request_type.title,
        "about": (request_type.__doc__ or "").partition("\n")[0],
        "tabs": _tabs(),
        "controls": list(_controls(asked)),
    }
    return render(request, "exports/form.html", context)


def _tabs() -> list[tuple[str, str]]:
    return [(f"export-{name}", export_format(name).title) for name in FORMAT_NAMES]


def _query(request_type: type[ExportRequest], given: QueryDict) -> QueryDict:
    query = QueryDict(mutable=True)
    for name in ("release", *(x.name for x in request_type.options() if x.type is not Files)):
        query.setlist(name, list(filter(None, given.getlist(name))))
    return query


def _api_address(name: str, asked: ExportRequest, query: QueryDict) -> str | None:
    """Where the API gives the same file. None if that takes the user's files."""
    if any(getattr(asked, each.name) for each in asked.options() if each.type is Files):
        return None
    query = query.copy()
    # With `verify` the API gives its report, and it has another default for `all_sources`.
    query.pop("verify", None)
    if not getattr(asked, "all_sources", True):
        query["all_sources"] = "false"
    return f"{reverse(f'api-export-{name}')}?{query.urlencode()}"


def _result(exported: Exported, address: str | None) -> dict[str, object]:
    report, file = exported.report, exported.download
    shown: dict[str, object] = {
        "report": report,
        "coverage": report["coverage"],
        "findings": by_severity(exported.findings),
    }
    if not (file and report["passed"]):
        return shown
    # A zip that the API can give is not made until it is asked for.
    content = file.content() if exported.file or not address else b""
    shown["download"] = (
        address or f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    )
    shown["file_name"] = file.base_name
    if not exported.file:
        shown["files"] = sorted(each.name for each in exported.folder)
        if main := exported.main_file:
            source = main.content().decode().split("\n")
            shown["source"] = {"name": main.name, "lines": source[:_SOURCE_LINES_SHOWN]}
            shown["is_source_cut"] = len(source) > _SOURCE_LINES_SHOWN
        return shown
    lines = content.split(b"\n", _LINES_SHOWN)[:_LINES_SHOWN]
    return shown | {"size": len(content), "start": [line.decode()[:200] for line in lines]}


def _controls(asked: ExportRequest) -> Iterator[_Control]:
    forms: dict[object, str] = {bool: "flag", Texts: "texts", Files: "files"}
    for name, declared, default, option in asked.options():
        value = getattr(asked, name)
        chosen = value if declared is Texts else [value] if value else []
        if name == "source":
            choices = [
                (str(each), str(each) in chosen or (each.current and str(each.source) in chosen))
                for releases in all_sources()
                for each in releases
            ]
        elif option.metavar == RELEASE:
            choices = [(each, each in packaged_releases(chosen)) for each in RELEASES[::-1]]
        else:
            choices = [(each, each in chosen) for each in option.choices]
        yield _Control(name, option, forms.get(declared, "text"), default, value, choices)
