"""Every change of a job's state is one conditional update, so of two rivals exactly one wins.

A job that has been cancelled, or given up for dead, can therefore never publish its release.
"""

import time
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from explorer.catalog.release_writer import without_nul
from explorer.codes import IMPORT_INTERRUPTED
from explorer.models import Job, Upload
from schemas.findings import Finding
from schemas.json_types import JsonObject

UNDER_WAY = (Job.State.QUEUED, Job.State.RUNNING)
SECONDS_BETWEEN_BEATS = 1.0
DEAD_AFTER = timedelta(seconds=10)
_SECONDS_FOR_A_LATE_BEAT = 0.5
_DIED = IMPORT_INTERRUPTED.at("The worker stopped during the import.")


def advance(job_id: UUID, before: str, after: str) -> bool:
    """Moves a job from one state to another. Returns False if it was not in the first."""
    return bool(Job.objects.filter(pk=job_id, state=before).update(state=after, updated_at=Now()))


def beat(job_id: UUID, **progress: object) -> bool:
    """Records a heartbeat. Returns False if the job is no longer running."""
    running = Job.objects.filter(pk=job_id, state=Job.State.RUNNING)
    return bool(running.update(updated_at=Now(), **progress))


@transaction.atomic
def end(job_id: UUID, state: str, result: JsonObject, *conditions: Q) -> bool:
    """Ends a job and deletes its uploads. Returns False if it had ended before."""
    job = Job.objects.filter(*conditions, pk=job_id, state__in=UNDER_WAY)
    # A name that was taken meanwhile has been changed.
    names = {key: result[key] for key in ("source", "release") if key in result}
    ended = job.update(
        state=state, progress=1, file="", result=without_nul(result), updated_at=Now(), **names
    )
    if ended:
        Upload.objects.filter(job=job_id).delete()
    return bool(ended)


def refusal(*findings: Finding) -> JsonObject:
    return {"findings": without_nul([finding.to_json() for finding in findings])}


def _silent() -> Q:
    return Q(state=Job.State.RUNNING, updated_at__lt=Now() - DEAD_AFTER)


def silent_jobs() -> QuerySet[Job]:
    return Job.objects.filter(_silent())


def give_up_on(job: Job) -> None:
    """Fails a job whose heartbeat has stopped, and brings `job` up to date."""
    job.state, job.progress, job.file, job.result = Job.State.FAILED, 1, "", refusal(_DIED)
    # On a full disk this cannot be written, and is true all the same.
    with suppress(DatabaseError):
        # SQLite has one writer, and a long write holds up the heartbeat too. Wait that out.
        Job.objects.filter(pk=job.pk).update(dismissed=job.dismissed)
        time.sleep(_SECONDS_FOR_A_LATE_BEAT)
        end(job.pk, job.state, job.result, _silent())
        job.refresh_from_db()
