"""Imports that run in the background: starting, watching and cancelling them, and the worker."""

import gc
import logging
import threading
import time
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection, transaction
from django.db.models import Q
from django.db.models.functions import Now

from explorer.catalog import expiry, job_runs, job_states, uploads
from explorer.catalog.conflicts import NameTaken
from explorer.catalog.importing import BUILT_IN, Request
from explorer.catalog.release_writer import without_nul
from explorer.codes import IMPORT_CANCELLED
from explorer.models import Job
from schemas.codes import NOT_FOUND
from schemas.findings import NotFound
from schemas.json_types import JsonObject

KEPT_FOR = timedelta(days=7)
_JOBS_SHOWN = 10
_COMING = Q(state__in=job_states.UNDER_WAY) | Q(
    state=Job.State.UPLOADING, updated_at__gt=Now() - job_states.DEAD_AFTER
)
_POLL_SECONDS = 0.25
_SECONDS_BETWEEN_TIDIES = 5


def start_import(request: Request) -> Job:
    """Queues an import. Where there is no worker, it runs at once."""
    with transaction.atomic():
        rivals = Job.objects.filter(source=request.name, release=request.release)
        rival = None if request.name_is_guess else rivals.filter(_COMING).first()
        # As after a double click.
        if rival and rival.origin == request.origin == BUILT_IN:
            return rival
        request.existing()
        if rival and request.if_exists == "refuse":
            raise NameTaken(str(rival), None)
        # Nobody can be asked later, so a release that takes the name meanwhile is kept too.
        is_unasked = request.if_exists == "refuse" and request.origin != BUILT_IN
        job = Job.objects.create(
            state=Job.State.UPLOADING,
            source=request.name,
            release=request.release,
            name_is_guess=request.name_is_guess,
            if_exists="keep-both" if is_unasked else request.if_exists,
            draft=request.draft,
            origin=without_nul(request.origin),
            url=request.url,
        )
    try:
        uploads.store(job, request.files)
        job_states.advance(job.pk, Job.State.UPLOADING, Job.State.QUEUED)
    except BaseException:
        with suppress(DatabaseError):
            job.delete()
        raise
    if not settings.HAS_WORKER:
        job_runs.run(job.pk)
        _forget_old_jobs()
    return find_job(job.pk)


def find_job(job_id: UUID) -> Job:
    """The job with this id, marked as failed if its worker has died."""
    job = Job.objects.filter(pk=job_id).first()
    if job is None:
        raise NotFound(NOT_FOUND.at(f"No job has the id {job_id}."))
    if job.state == Job.State.RUNNING and job_states.silent_jobs().filter(pk=job_id).exists():
        job_states.give_up_on(job)
    return job


def cancel(job_id: UUID) -> Job:
    """Cancels a job unless it has ended, and returns it as it is now."""
    result = job_states.refusal(IMPORT_CANCELLED.at("The import was cancelled."))
    job_states.end(job_id, Job.State.CANCELLED, result)
    return find_job(job_id)


def dismiss(job_id: UUID) -> None:
    """Takes a job that has ended off the Catalog page."""
    Job.objects.filter(pk=job_id, result__isnull=False).update(dismissed=True)


def jobs_to_show(source: str | None = None) -> list[Job]:
    """The jobs under way, and then the latest with errors that nobody has dismissed."""
    has_errors = Q(state=Job.State.FAILED) | Q(state=Job.State.DONE, result__passed=False)
    unseen = has_errors & Q(dismissed=False)
    shown = Job.objects.filter(Q(state__in=job_states.UNDER_WAY) | unseen)
    shown = shown if source is None else shown.filter(source=source)
    # As it happens, running, queued, failed and done are in reverse alphabetical order.
    return list(shown.order_by("-state", "-created_at")[:_JOBS_SHOWN])


def job_json(job: Job) -> JsonObject:
    """A job as the API and the pages show it."""
    return {
        "id": str(job.pk),
        "state": Job.State.QUEUED if job.state == Job.State.UPLOADING else job.state,
        "source": job.source,
        "release": job.release,
        "origin": job.origin,
        "progress": round(job.progress, 3),
        "file": job.file,
        "result": job.result,
    }


def work(is_stopped: threading.Event) -> None:
    """Runs queued jobs, beside any other workers, and outlives a database's restart."""
    tidied_at = time.monotonic() - _SECONDS_BETWEEN_TIDIES
    while not is_stopped.is_set():
        try:
            close_old_connections()
            queued = Job.objects.filter(state=Job.State.QUEUED).order_by("created_at")
            if job_id := queued.values_list("pk", flat=True).first():
                job_runs.run(job_id)
                # Schemas refer to each other, and an idle process would hold them for ever.
                gc.collect()
            elif time.monotonic() - tidied_at >= _SECONDS_BETWEEN_TIDIES:
                tidied_at = time.monotonic()
                tidy()
            else:
                time.sleep(_POLL_SECONDS)
        except DatabaseError as error:
            logging.getLogger(__name__).error("The worker cannot use the database: %s", error)
            connection.close()
            time.sleep(2)


def tidy() -> None:
    """Clears up after replaced releases and after processes that died."""
    for job in list(job_states.silent_jobs()):
        job_states.give_up_on(job)
    expiry.sweep()
    _forget_old_jobs()


def _forget_old_jobs() -> None:
    cut_off = Q(state=Job.State.UPLOADING, updated_at__lt=Now() - expiry.ABANDONED_AFTER)
    if (old := Job.objects.filter(cut_off | Q(updated_at__lt=Now() - KEPT_FOR))).exists():
        old.delete()
