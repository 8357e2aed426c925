import html
import threading
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from explorer.catalog import job_runs, job_states, jobs, sources, uploads
from explorer.catalog.importing import Request
from explorer.catalog.release_writer import ReleaseWriter
from explorer.models import Job, Release, Upload
from tests.samples import WIDGET, codes, crd, inputs, tarred

pytestmark = pytest.mark.django_db


@pytest.fixture
def queue(settings):
    """Queues an import, which then waits as it would for a busy worker."""
    settings.HAS_WORKER = True
    three = {f"{kind}.json": crd(kind) for kind in "ABC"}
    return lambda files=three: jobs.start_import(Request(inputs(files), "demo", "default"))


def during(monkeypatch, step, action):
    """Does something each time that the import is about to take a step."""
    usual = getattr(ReleaseWriter, step)
    monkeypatch.setattr(ReleaseWriter, step, lambda *given: (action(), usual(*given)))
    monkeypatch.setattr(job_runs, "_SECONDS_BETWEEN_REPORTS", 0)


def fall_silent():
    Job.objects.update(updated_at=timezone.now() - job_states.DEAD_AFTER * 1.1)


def outcome(job):
    job = jobs.find_job(job.pk)
    return job.state, codes(job.result["findings"])


def test_a_job_reports_its_result_and_drops_its_uploads():
    done = jobs.start_import(Request(inputs({"a.yaml": WIDGET}), "demo", "1"))
    failed = jobs.start_import(Request(inputs({"a.yaml": "a: ["}), "demo", "1"))
    assert (done.state, done.result["kinds"]) == ("done", 2)
    assert outcome(failed) == ("failed", ["syntax", "nothing-found"])
    assert not Upload.objects.exists()


def test_progress_rises_and_names_each_file(queue, monkeypatch):
    job, seen = queue(), []
    during(monkeypatch, "add", lambda: seen.append(jobs.job_json(jobs.find_job(job.pk))))
    job_runs.run(job.pk)
    assert [(each["state"], each["progress"], each["file"]) for each in seen] == [
        ("running", 0, "C.json"),
        ("running", 0.333, "B.json"),
        ("running", 0.667, "A.json"),
    ]


def test_files_come_back_whole_from_their_parts(queue, monkeypatch):
    monkeypatch.setattr(uploads, "_PART_BYTES", 4)
    files = {"a": b"12345678", "empty": b"", "b": b"123456789"}
    assert {file.name: file.read() for file in uploads.stored(queue(files))} == files
    assert Upload.objects.count() == 6


def test_a_queued_job_that_is_cancelled_never_runs(queue):
    job = queue()
    jobs.cancel(job.pk)
    job_runs.run(job.pk)
    assert outcome(job) == ("cancelled", ["import-cancelled"])
    assert not Release.objects.exists() and not Upload.objects.exists()


@pytest.mark.parametrize("step", ["add", "flush"], ids=["between files", "at the very end"])
@pytest.mark.parametrize("packed", [False, True])
def test_a_running_job_that_is_cancelled_leaves_the_old_release(
    widgets, queue, monkeypatch, step, packed
):
    job = queue({"a.tgz": tarred({"a.json": crd("A"), "b.json": crd("B")})}) if packed else queue()
    steps = []
    during(monkeypatch, step, lambda: steps.append(jobs.cancel(job.pk)))
    job_runs.run(job.pk)
    assert (outcome(job), len(steps)) == (("cancelled", ["import-cancelled"]), 1)
    assert Release.objects.get().field_count == widgets["fields"]


def test_a_job_that_was_given_up_for_dead_cannot_land_when_its_worker_wakes(queue, monkeypatch):
    job = queue()
    during(monkeypatch, "flush", lambda: (fall_silent(), jobs.tidy()))
    job_runs.run(job.pk)
    assert outcome(job) == ("failed", ["import-interrupted"])
    assert not Release.objects.exists()


def test_a_heartbeat_that_was_only_held_up_saves_the_job(monkeypatch):
    job = Job.objects.create(state="running")
    fall_silent()
    monkeypatch.setattr(job_states.time, "sleep", lambda _: job_states.beat(job.pk))
    assert jobs.find_job(job.pk).state == "running"


def test_the_heart_beats_while_one_file_takes_long(queue, monkeypatch):
    job, beats = queue({"a.json": crd()}), threading.Semaphore(0)
    monkeypatch.setattr(job_states, "SECONDS_BETWEEN_BEATS", 0.01)
    monkeypatch.setattr(job_states, "beat", lambda _, **progress: progress or beats.release())
    heard = []
    during(monkeypatch, "add", lambda: heard.extend(beats.acquire(timeout=30) for _ in range(3)))
    job_runs.run(job.pk)
    assert heard == [True] * 3


def test_a_second_worker_leaves_a_running_job_alone(queue, monkeypatch):
    job = queue()
    during(monkeypatch, "add", lambda: job_runs.run(job.pk))
    job_runs.run(job.pk)
    assert (outcome(job), Release.objects.count()) == (("done", []), 1)


def test_old_jobs_and_half_stored_uploads_are_forgotten(queue):
    kept = queue()
    for state, age in (("done", timedelta(days=8)), ("uploading", timedelta(hours=1))):
        job = Job.objects.create(state=state)
        Job.objects.filter(pk=job.pk).update(updated_at=timezone.now() - age)
    jobs.tidy()
    assert list(Job.objects.all()) == [kept]


def test_the_catalog_page_shows_a_job_until_it_is_cancelled_or_dismissed(client, queue):
    waiting, failed = queue(), queue({"<b>.yaml": "a: ["})
    job_runs.run(failed.pk)
    page = client.get("/").content.decode()
    assert f"job-{waiting.pk}" in page and html.escape("<b>.yaml") in page
    assert b"was cancelled" in client.post(f"/import/{waiting.pk}/", follow=True).content
    page = client.post(f"/import/{failed.pk}/", {"dismiss": ""}, follow=True).content.decode()
    assert 'id="job-' not in page


def test_the_pages_writes_need_their_csrf_token(queue):
    strict, job = Client(enforce_csrf_checks=True), queue()
    upload = {"files": SimpleUploadedFile("a.yaml", WIDGET.encode())}
    assert strict.post("/import/", upload).status_code == 403
    assert strict.post(f"/import/{job.pk}/").status_code == 403
    assert [each.state for each in Job.objects.all()] == ["queued"]
    assert sources.all_sources() == []
