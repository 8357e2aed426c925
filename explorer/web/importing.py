"""Imports from the Catalog page: starting, watching and cancelling them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import reswap, retarget, trigger_client_event

from explorer.catalog import jobs
from explorer.catalog.conflicts import NameTaken
from explorer.catalog.storage_errors import not_stored
from explorer.codes import RELEASE_KEPT
from explorer.models import Job
from explorer.parameters.importing import ImportParameters
from explorer.web.base import by_severity, form_data, page, target
from schemas.findings import InputError

_FINDINGS_SHOWN = 10


@contextmanager
def _storing() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, OSError) as error:
        raise InputError(not_stored(error)) from None


@require_POST
@page
@_storing()
def start(request: HttpRequest) -> HttpResponse:
    try:
        job = jobs.start_import(ImportParameters.of_page(form_data(request)).request("refuse"))
    except NameTaken as taken:
        if not (form_id := request.headers.get("HX-Trigger")):
            raise
        context = {"taken": taken, "form_id": form_id}
        return render(request, "catalog/choice.html", context, status=409)
    return redirect("job", job.pk) if target(request) is None else _show(request, job)


@transaction.non_atomic_requests
@require_http_methods(["GET", "HEAD", "POST"])
@page
@_storing()
def progress(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """POST cancels the job, or with `dismiss` takes an ended one off the Catalog page."""
    is_whole_page = target(request) is None
    if request.method != "POST":
        job = jobs.find_job(job_id)
        # Only the bar is polled, so that the button beside it keeps its focus and its clicks.
        if target(request) != f"bar-{job_id}":
            return _show(request, job)
        if job.result is None:
            return render(request, "catalog/job_bar.html", {"job": job})
        # Not by its id: Cancel or a new import may have taken the job off the page meanwhile.
        return reswap(retarget(_show(request, job), "closest .job"), "outerHTML")
    if "dismiss" in request.POST:
        jobs.dismiss(job_id)
        return redirect("catalog") if is_whole_page else HttpResponse()
    job = jobs.cancel(job_id)
    return redirect("job", job_id) if is_whole_page else _show(request, job)


def job_context(job: Job) -> dict[str, Any]:
    findings = by_severity(job.result["findings"] if job.result else [])
    # A failed import has no page of its own, so all that was found is shown here.
    findings.sort(key=lambda each: each["code"] != RELEASE_KEPT.name)
    shown = [
        each for each in findings if job.state == Job.State.FAILED or each["severity"] != "info"
    ]
    return {"job": job, "findings": shown[:_FINDINGS_SHOWN], "more": len(shown[_FINDINGS_SHOWN:])}


def _show(request: HttpRequest, job: Job) -> HttpResponse:
    template = "catalog/job_page.html" if target(request) is None else "catalog/job.html"
    response = render(request, template, job_context(job))
    if job.state == Job.State.DONE:
        trigger_client_event(response, "imported")
    return response
