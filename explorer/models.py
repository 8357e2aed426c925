"""The catalog's tables. `Original` holds what was imported; the index can be rebuilt from it."""

import uuid

from django.db import models
from django.utils import timezone


class Source(models.Model):
    """A named project or cluster, which has one or more releases."""

    name = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.name


class Release(models.Model):
    """The kinds of one import. They never change: a new import makes a new release."""

    # Null while an import fills the release and after another replaces it: no reader sees it then.
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="releases")
    name = models.CharField(max_length=100)
    current = models.BooleanField(default=False)
    # A user made it the current one, and it stays so when newer ones come.
    chosen = models.BooleanField(default=False)
    # Saved from a preview, or kept beside a release of its name. Current only if chosen or alone.
    draft = models.BooleanField(default=False)
    origin = models.TextField(blank=True)
    imported_at = models.DateTimeField()
    kind_count = models.IntegerField(default=0)
    field_count = models.IntegerField(default=0)
    findings = models.JSONField(default=list)
    # Of the findings, which a list of releases is too slow to read.
    error_count = models.IntegerField(default=0)
    warning_count = models.IntegerField(default=0)
    # When a release without a source may be deleted. A running import keeps putting it off.
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "name"], name="one_release_a_name")
        ]

    def __str__(self) -> str:
        return f"{self.source}@{self.name}"


class Original(models.Model):
    """The documents of an imported file that define kinds, at their lines. Packed with zlib."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="originals")
    name = models.TextField()
    content = models.BinaryField()


class IndexRow(models.Model):
    """A row that an import writes in bulk.

    Each release numbers its rows within its own block of ids, so rows can refer to each other
    before they are inserted, and a release is deleted by range. That is why there are no
    foreign key constraints among them.
    """

    id = models.BigIntegerField(primary_key=True)

    class Meta:
        abstract = True


class Document(IndexRow):
    """A CRD or an OpenAPI document as compressed JSON, which serves trees and `explain`."""

    digest = models.CharField(max_length=64)
    content = models.BinaryField()


class Kind(IndexRow):
    """One version of a kind, with a pointer to its schema in its document."""

    release = models.ForeignKey(
        Release, models.DO_NOTHING, db_constraint=False, related_name="kinds"
    )
    document = models.ForeignKey(Document, models.DO_NOTHING, db_constraint=False, db_index=False)
    pointer = models.JSONField()
    format = models.CharField(max_length=20)
    group = models.TextField()
    version = models.TextField()
    name = models.TextField()
    file = models.TextField()
    line = models.IntegerField(null=True)
    scope = models.TextField(blank=True)
    plural = models.TextField(blank=True)
    singular = models.TextField(blank=True)
    short_names = models.JSONField()
    served = models.BooleanField()
    storage = models.BooleanField(null=True)
    deprecated = models.BooleanField()
    deprecation_warning = models.TextField(blank=True)
    prunes = models.BooleanField(null=True)
    auxiliary = models.BooleanField()
    # Lower case, each with a space before and after.
    aliases = models.TextField()
    sort_key = models.TextField()
    description = models.TextField(blank=True)
    field_count = models.IntegerField()
    marker_counts = models.JSONField()

    def __str__(self) -> str:
        return "/".join(filter(None, (self.group, self.version, self.name)))


class IndexPart(models.Model):
    """The searchable fields of a release, or of some kinds of a very large one."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="index_parts")
    # A release with no part of today's version is indexed again from its documents.
    version = models.IntegerField()
    content = models.BinaryField()


class Job(models.Model):
    """An import that runs in the background. Jobs are not part of a backup."""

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


class Seeded(models.Model):
    """Has a row once `serve` has offered the catalog Kubernetes' default release."""

    at = models.DateTimeField(auto_now_add=True)
