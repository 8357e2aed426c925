"""Imports from the Catalog page, and their progress."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from explorer.catalog import jobs
from explorer.models import Job
from explorer.parameters.importing import ImportParameters
from explorer.web.base import by_severity, form_data, page, target


@require_POST
@page
def start(request: HttpRequest) -> HttpResponse:
    job = jobs.start_import(ImportParameters.of(form_data(request)).request)
    return redirect("job", job.pk) if target(request) is None else _show(request, job)


@require_safe
@page
def progress(request: HttpRequest, job_id: UUID) -> HttpResponse:
    return _show(request, jobs.find_job(job_id))


def _show(request: HttpRequest, job: Job) -> HttpResponse:
    findings = by_severity(job.result["findings"] if job.result else [])
    # A failed import has no page of its own, so all that was found is shown here.
    shown = [
        each for each in findings if job.state == Job.State.FAILED or each["severity"] != "info"
    ]
    template = "catalog/job_page.html" if target(request) is None else "catalog/job.html"
    response = render(
        request, template, {"job": job, "findings": shown[:10], "more": len(shown[10:])}
    )
    if job.state == Job.State.DONE:
        trigger_client_event(response, "imported")
    return response
