"""Runs one job: claims it, sends heartbeats, and records how it ended."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection

from explorer.catalog import job_states, uploads
from explorer.catalog.fetching.public_urls import fetched
from explorer.catalog.importing import Request, import_files
from explorer.catalog.storage_errors import not_stored
from explorer.codes import IMPORT_INTERRUPTED
from explorer.models import Job
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject

_SECONDS_BETWEEN_REPORTS = 0.2


def run(job_id: UUID) -> None:
    """Runs a queued job, unless another worker has taken it or it was cancelled."""
    if not job_states.advance(job_id, Job.State.QUEUED, Job.State.RUNNING):
        return
    try:
        with _heartbeat(job_id):
            _import(Job.objects.get(pk=job_id))
    except uploads.JobEnded:
        pass
    except InputError as refusal:
        _fail(job_id, *refusal.findings)
    except (DatabaseError, OSError) as error:
        _fail(job_id, not_stored(error))
    except Exception:
        logging.getLogger(__name__).exception("Job %s failed", job_id)
        message = "The import met an error, which the server's log shows."
        _fail(job_id, IMPORT_INTERRUPTED.at(message))
    except BaseException:
        _fail(job_id, IMPORT_INTERRUPTED.at("The worker was stopped during the import."))
        raise


def _import(job: Job) -> None:
    reported_at = -_SECONDS_BETWEEN_REPORTS

    def report(share: float = 0, file: str = "") -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= _SECONDS_BETWEEN_REPORTS:
            if not job_states.beat(job.pk, progress=min(share, 1), file=file):
                raise uploads.JobEnded
            # What a fetch reports has no file, and the first file is worth showing at once.
            reported_at = time.monotonic() if file else reported_at

    def finish(result: JsonObject) -> None:
        if not job_states.end(job.pk, Job.State.DONE, result):
            raise uploads.JobEnded

    wanted = Request(
        uploads.stored(job),
        job.source,
        job.release,
        job.origin,
        uploads.findings_of(job),
        name_is_guess=job.name_is_guess,
        url=job.url,
        if_exists=job.if_exists,
        draft=job.draft,
    )
    with fetched(wanted, report) as request:
        import_files(request, report, finish)


def _fail(job_id: UUID, *findings: Finding) -> None:
    # If even this cannot be written, the stopped heartbeat tells.
    with suppress(DatabaseError):
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        job_states.end(job_id, Job.State.FAILED, job_states.refusal(*findings))


@contextmanager
def _heartbeat(job_id: UUID) -> Iterator[None]:
    """Sends heartbeats from a thread, since one large file reports no progress for long."""
    is_over = threading.Event()

    def keep_beating() -> None:
        while not is_over.wait(job_states.SECONDS_BETWEEN_BEATS):
            try:
                job_states.beat(job_id)
            except DatabaseError:
                connection.close()
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
