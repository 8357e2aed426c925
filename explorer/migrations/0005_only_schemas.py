"""Clears what earlier versions stored beside schemas: other objects, tokens and local folders."""

import zlib
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

from django.db import migrations, transaction
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

from explorer.catalog import uploads, vacuum
from explorer.catalog.redaction import Redactor
from explorer.catalog.release_order import current_among
from schemas.findings import Finding, InputError
from schemas.loaders.trimming import only_definitions


def clear_releases(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    for release in apps.get_model("explorer", "Release").objects.iterator():
        kinds = defaultdict(list)
        for kind in release.kinds.only("release", "file", "line", "format", "group", "name"):
            kinds[kind.file].append(kind)
        files = list(release.originals.values_list("pk", "name"))
        named = [name for _, name in files] + [each["file"] for each in release.findings]
        redactor = Redactor(release.origin, named)
        for pk, name in files:
            _clear_file(release.originals.filter(pk=pk), redactor.shown(name), kinds[name])
            if redactor.shown(name) != name:
                ids = [kind.pk for kind in kinds[name]]
                release.kinds.filter(pk__in=ids).update(file=redactor.shown(name))
        release.origin, release.findings = redactor.origin, redactor.findings(release.findings)
        severities = Counter(each["severity"] for each in release.findings)
        release.error_count, release.warning_count = severities["error"], severities["warning"]
        release.save()
        if source := release.source:
            taken = apps.get_model("explorer", "Source").objects.values_list("name", flat=True)
            source.name = redactor.source_name(source.name, taken)
            source.save()


def _clear_file(row: Any, name: str, kinds: list[Any]) -> None:
    if not kinds:
        row.delete()
        return
    data = zlib.decompress(row.get().content)
    # Even if this version cannot decode it, the file is all there is of its kinds.
    with suppress(InputError):
        data = only_definitions(name, data, kinds)
    row.update(name=name, content=zlib.compress(data, 1))


def clear_jobs(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    for job in apps.get_model("explorer", "Job").objects.iterator():
        findings: list[Finding] = []
        old = list(job.uploads.values_list("pk", flat=True))
        for name, data in uploads.queueable(uploads.stored(job), findings):
            for number, part in enumerate(uploads.parts_of(data)):
                job.uploads.create(name=name, size=len(data), part=number, content=part)
        if old:
            job.uploads.filter(pk__lte=max(old)).delete()
        job.findings = [finding.to_json() for finding in findings]
        job.save(update_fields=["findings"])


def mark_current(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    for source in apps.get_model("explorer", "Source").objects.all():
        if current := current_among(source.releases.all()):
            source.releases.update(current=False)
            source.releases.filter(pk=current.pk).update(current=True)


def drop_tasks(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    """django-tasks-db's rows only repeated the ids of jobs, which have their own table."""
    editor.execute("DROP TABLE IF EXISTS django_tasks_database_dbtaskresult")
    editor.execute("DELETE FROM django_migrations WHERE app = 'django_tasks_database'")


def clear_freed_space(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    vacuum.mark_pending(editor.connection)
    transaction.on_commit(lambda: vacuum.run(editor.connection))


class Migration(migrations.Migration):
    dependencies = [("explorer", "0004_release_choices")]

    operations = [
        migrations.RunPython(step)
        for step in (clear_releases, clear_jobs, mark_current, drop_tasks, clear_freed_space)
    ]
