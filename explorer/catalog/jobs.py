"""Imports that run in the background and report their progress."""

import logging
import time
import zlib
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django.db import Error as DatabaseError
from django.db import transaction
from django.utils import timezone
from django_tasks import task
from django_tasks_db.management.commands.db_worker import Worker

from explorer.catalog.importing import Request, import_files
from explorer.catalog.rows import storable
from explorer.catalog.sources import ABANDONED_AFTER
from explorer.codes import IMPORT_INTERRUPTED
from explorer.models import Job, Upload
from schemas.codes import NOT_FOUND
from schemas.findings import Finding, NotFound, Unusable
from schemas.loaders import InputFile

KEPT_FOR = timedelta(days=7)
_SECONDS_BETWEEN_REPORTS = 0.2


def start_import(request: Request) -> Job:
    with transaction.atomic():
        Job.objects.filter(updated_at__lt=timezone.now() - KEPT_FOR).delete()
        job = Job.objects.create(
            source=request.name, release=request.release, origin=request.origin
        )
        for file in request.files:
            job.uploads.create(
                name=file.name, size=file.size, content=zlib.compress(file.read(), 1)
            )
    run_import.enqueue(str(job.pk))
    return find_job(job.pk)


def find_job(job_id: UUID) -> Job:
    job = Job.objects.filter(pk=job_id).first()
    if job is None:
        raise NotFound(NOT_FOUND.at(f"No job has the id {job_id}."))
    if job.state == Job.State.RUNNING and job.updated_at < timezone.now() - ABANDONED_AFTER:
        _fail(job, IMPORT_INTERRUPTED.at("The worker stopped during the import."))
    return job


def job_json(job: Job) -> dict[str, Any]:
    return {
        "id": str(job.pk),
        "state": job.state,
        "source": job.source,
        "release": job.release,
        "progress": round(job.progress, 3),
        "file": job.file,
        "result": job.result,
    }


@task()
def run_import(job_id: str) -> None:
    job = Job.objects.get(pk=job_id)
    reported_at = -_SECONDS_BETWEEN_REPORTS

    def report(share: float, file: str) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= _SECONDS_BETWEEN_REPORTS:
            reported_at = time.monotonic()
            job.state, job.progress, job.file = Job.State.RUNNING, share, file
            job.save()

    files = [
        InputFile(name, size, partial(_read_upload, pk))
        for pk, name, size in job.uploads.order_by("pk").values_list("pk", "name", "size")
    ]
    try:
        result = import_files(Request(files, job.source, job.release, job.origin), report)
    except Unusable as refusal:
        _fail(job, *refusal.findings)
    except Exception:
        logging.getLogger(__name__).exception("The import of %s failed", job)
        _fail(job, IMPORT_INTERRUPTED.at("The import met an error, which the server's log shows."))
    else:
        _finish(job, Job.State.DONE, result)


def _read_upload(pk: int) -> bytes:
    return zlib.decompress(Upload.objects.get(pk=pk).content)


def _fail(job: Job, *findings: Finding) -> None:
    _finish(job, Job.State.FAILED, {"findings": storable([each.to_json() for each in findings])})


def _finish(job: Job, state: str, result: dict[str, Any]) -> None:
    job.state, job.progress, job.file, job.result = state, 1, "", result
    job.save()
    job.uploads.all().delete()


def work() -> None:
    """Runs queued jobs for ever, and outlives a restart of the database."""
    worker = Worker(
        queue_names=["default"],
        excluded_queue_names=[],
        interval=0.25,
        batch=False,
        backend_name="default",
        startup_delay=False,
        max_tasks=None,
        worker_id=uuid4().hex,
    )
    while True:
        try:
            worker.run()
        except DatabaseError:
            logging.getLogger(__name__).exception("The worker lost the database")
            time.sleep(5)
