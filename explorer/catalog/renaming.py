"""Renames sources and releases, and chooses the current release. Nothing is replaced."""

from django.db import transaction

from explorer.catalog import names, sources
from explorer.catalog.conflicts import Conflict
from explorer.catalog.release_order import current_among
from explorer.codes import RELEASE_EXISTS
from explorer.models import Job, Release, Source
from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError


@transaction.atomic
def rename(old: str, new: str) -> Release:
    """Renames a source, or with `NAME@RELEASE` on both sides a release, which may change source."""
    if ("@" in old) != ("@" in new):
        message = "Give two sources' names, or NAME@RELEASE on both sides."
        raise InputError(BAD_ARGUMENT.at(message))
    name, is_release, release_name = new.partition("@")
    name = names.checked(name, "source")
    release = _locked(old)
    jobs = Job.objects.filter(source=str(release.source), result__isnull=False)
    if is_release:
        release_name = names.checked(release_name, "release")
        jobs.filter(release=release.name).update(source=name, release=release_name)
        _move(release, sources.lock_source(name), release_name)
    elif Source.objects.filter(name=name).exclude(releases=release).exists():
        raise Conflict(RELEASE_EXISTS.at(f"A source is named {name} already."))
    else:
        jobs.update(source=name)
        Source.objects.filter(name=str(release.source)).update(name=name)
    return sources.published().get(pk=release.pk)


@transaction.atomic
def make_current(reference: str) -> Release:
    """Makes a release the current one. Unless it is the newest, it stays so as newer come."""
    release = _locked(reference)
    source = sources.lock_source(str(release.source))
    source.releases.update(chosen=False)
    source.releases.filter(pk=release.pk).update(draft=False)
    if current_among(source.releases.defer("findings")) != release:
        source.releases.filter(pk=release.pk).update(chosen=True)
    sources.mark_current(source)
    return sources.published().get(pk=release.pk)


def _locked(reference: str) -> Release:
    name, at, release_name = reference.partition("@")
    if at:
        names.checked(release_name, "release")
    Source.objects.select_for_update().filter(name=name).first()
    return sources.find_release(reference)


def _move(release: Release, target: Source, name: str) -> None:
    if target.releases.filter(name=name).exclude(pk=release.pk).exists():
        raise Conflict(RELEASE_EXISTS.at(f"{target}@{name} exists. Remove or rename it first."))
    left = sources.lock_source(str(release.source))
    chosen = release.chosen and left == target
    Release.objects.filter(pk=release.pk).update(source=target, name=name, chosen=chosen)
    sources.mark_current(target)
    if not sources.mark_current(left):
        left.delete()
