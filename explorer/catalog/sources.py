"""Sources and their releases: finding, publishing and removing them."""

from collections import Counter
from contextlib import suppress
from itertools import groupby
from typing import Any

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import QuerySet

from explorer.catalog import expiry, names
from explorer.catalog.release_order import current_among, newest_first
from explorer.codes import IMPORT_INTERRUPTED
from explorer.models import Job, Release, Source
from schemas.codes import BAD_ARGUMENT, NOT_FOUND
from schemas.findings import InputError, NotFound
from schemas.json_types import JsonObject
from schemas.spelling import did_you_mean


def published() -> QuerySet[Release]:
    """The releases that readers can see, without their findings, which are slow to load."""
    return Release.objects.filter(source__isnull=False).select_related("source").defer("findings")


def all_sources() -> list[list[Release]]:
    """Each source's releases, the current one first."""
    releases = sorted(published(), key=lambda each: (str(each.source).lower(), each.source_id))
    groups = groupby(releases, lambda each: each.source_id)
    return [_current_first(newest_first(group)) for _, group in groups]


def _current_first(releases: list[Release]) -> list[Release]:
    return sorted(releases, key=lambda each: not each.current)


def releases_of(name: str) -> list[Release]:
    """A source's releases, the newest first. Raises `NotFound` if there is no such source."""
    if releases := newest_first(published().filter(source__name=name)):
        return releases
    nearest = did_you_mean(name, Source.objects.values_list("name", flat=True))
    raise NotFound(NOT_FOUND.at(f"No source is named {name}.{nearest}"))


def current_of(name: str) -> Release | None:
    return published().filter(source__name=name, current=True).first()


def unused_name(stem: str) -> str:
    """A name that no source has, and that no import under way will take."""
    coming = Job.objects.filter(result__isnull=True).values_list("source", flat=True)
    return names.unused(stem, [*_taken_names(), *coming])


def _taken_names() -> list[str]:
    return [names.KUBERNETES, *Source.objects.values_list("name", flat=True)]


def find_release(reference: str) -> Release:
    """The release that `NAME@RELEASE` names. A bare `NAME` is the source's current release."""
    name, _, release_name = reference.partition("@")
    releases = releases_of(name)
    for release in _current_first(releases):
        if release_name in ("", release.name):
            return release
    listed = ", ".join(release.name for release in releases)
    raise NotFound(NOT_FOUND.at(f"{name} has no release {release_name}. It has {listed}."))


def source_json(releases: list[Release], chosen: Release | None = None) -> dict[str, Any]:
    """A source as JSON, with the counts of the chosen release or else the current one."""
    releases = _current_first(releases)
    current = chosen or releases[0]
    return {
        "name": str(current.source),
        "release": current.name,
        "kinds": current.kind_count,
        "fields": current.field_count,
        "releases": [_release_json(release) for release in releases],
    }


def _release_json(release: Release) -> JsonObject:
    return {
        "name": release.name,
        "current": release.current,
        "draft": release.draft,
        "origin": release.origin,
        "imported_at": release.imported_at.isoformat(timespec="seconds"),
        "kinds": release.kind_count,
        "fields": release.field_count,
        "errors": release.error_count,
        "warnings": release.warning_count,
    }


def named_release(name: str, release: str) -> Release | None:
    return published().filter(source__name=name, name=release).first()


def lock_source(name: str) -> Source:
    """Gets or creates a source, and locks it against other writers until the commit."""
    return Source.objects.select_for_update().get_or_create(name=name)[0]


def new_source(stem: str) -> Source:
    """Creates and locks a source with this name, or with a number after it if that is taken."""
    while True:
        source, is_new = Source.objects.get_or_create(name=names.unused(stem, _taken_names()))
        if is_new:
            return source


def publish(release: Release, source: Source) -> None:
    """Puts a complete release in the place of any other of its name. `source` must be locked."""
    if not Release.objects.filter(pk=release.pk).update(expires_at=None):
        raise InputError(IMPORT_INTERRUPTED.at("The import stalled for too long."))
    expiry.retire(source.releases.filter(name=release.name))
    release.source, release.expires_at = source, None
    severities = Counter(finding["severity"] for finding in release.findings)
    release.error_count, release.warning_count = severities["error"], severities["warning"]
    release.save(force_update=True)
    release.current = mark_current(source) == release


def remove(reference: str) -> list[dict[str, Any]]:
    """Removes a source, or with `NAME@RELEASE` one of its releases. Returns what was removed."""
    name, at, release_name = reference.partition("@")
    if at and not release_name:
        raise InputError(BAD_ARGUMENT.at("The release's name is empty, so nothing was removed."))
    with transaction.atomic():
        source = Source.objects.select_for_update().filter(name=name).first()
        releases = [find_release(reference)] if release_name else releases_of(name)
        expiry.retire(Release.objects.filter(pk__in=[each.pk for each in releases]))
        for release in releases:
            ended = Job.objects.filter(source=name, release=release.name, result__isnull=False)
            ended.update(dismissed=True)
        if source and not mark_current(source):
            source.delete()
    for release in releases:
        expiry.discard(release.pk)
    with suppress(DatabaseError):
        expiry.sweep()
    return [source_json(releases)]


def mark_current(source: Source) -> Release | None:
    """Works out which release is current. None if the source has none left."""
    current = current_among(source.releases.defer("findings"))
    source.releases.update(current=False)
    if current:
        source.releases.filter(pk=current.pk).update(current=True)
    return current
