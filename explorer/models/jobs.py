"""The tables of imports that are under way. None of this is part of a backup."""

import uuid

from django.db import models
from django.utils import timezone


class Job(models.Model):
    """An import that runs in the background."""

    class State(models.TextChoices):
        # Its files are still being stored.
        UPLOADING = "uploading"
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    source = models.CharField(max_length=100)
    release = models.CharField(max_length=100)
    name_is_guess = models.BooleanField(default=False)
    if_exists = models.CharField(max_length=10, default="replace")
    draft = models.BooleanField(default=False)
    origin = models.TextField(blank=True)
    # What the worker fetches, in place of uploads. It never holds a secret.
    url = models.TextField(blank=True, default="")
    # Of the archives that could not be unpacked for the queue.
    findings = models.JSONField(default=list)
    progress = models.FloatField(default=0)
    file = models.TextField(blank=True)
    result = models.JSONField(null=True)
    # Taken off the Catalog page.
    dismissed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # While the job runs, its worker's heartbeat.
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.source}@{self.release}"


class Upload(models.Model):
    """Part of a file that waits for its job, in the database so that any worker can take it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="uploads")
    name = models.TextField()
    # Of the whole file.
    size = models.BigIntegerField()
    # Counts from 0. Each part is compressed with zlib on its own.
    part = models.IntegerField(default=0)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Seeded(models.Model):
    """Has a row once `serve` has offered the catalog Kubernetes' default release."""

    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.at)
