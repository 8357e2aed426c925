"""The index in the database: read once by each process, and made where a release lacks it."""

import logging
from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction

from explorer.catalog.index.building import packed_parts
from explorer.catalog.index.layout import VERSION
from explorer.catalog.index.part import Part
from explorer.catalog.kinds import engine_kind, with_digest
from explorer.catalog.release_cache import ReleaseCache
from explorer.models import IndexPart, Release
from schemas.findings import InputError, NotFound
from schemas.index.fields import Field, index_kind
from schemas.model import Kind


def _read(releases: list[Release]) -> dict[int, list[Part]]:
    stored = defaultdict(list)
    rows = IndexPart.objects.filter(release__in=releases, version=VERSION).order_by("pk")
    for release_id, content in rows.values_list("release", "content"):
        stored[release_id].append(bytes(content))
    return {
        release.pk: [Part(content) for content in contents]
        for release in releases
        if (contents := stored.pop(release.pk, None) or _index_again(release))
    }


PARTS = ReleaseCache(_read)


def _index_again(release: Release) -> list[bytes]:
    """Indexes a release that another version imported. Empty if it has been deleted."""
    try:
        contents = list(packed_parts(_kinds_and_fields(release)))
    except NotFound:
        return []
    # A reader's snapshot cannot be written in. If storing fails, as on a full disk, the search is
    # still answered, and the next process tries again.
    transaction.on_commit(lambda: _store(release, contents), robust=True)
    return contents


@transaction.atomic
def _store(release: Release, contents: list[bytes]) -> None:
    """In one step, so a process that is killed leaves no part, and of several the first wins."""
    exists = bool(Release.objects.select_for_update().filter(pk=release.pk).values_list("pk"))
    if exists and not release.index_parts.filter(version=VERSION).exists():
        release.index_parts.filter(version__lt=VERSION).delete()
        for content in contents:
            release.index_parts.create(version=VERSION, content=content)


def _kinds_and_fields(release: Release) -> Iterator[tuple[Kind, list[Field]]]:
    for row in with_digest(release.kinds.order_by("id")):
        kind = engine_kind(row)
        try:
            yield kind, index_kind(kind)[0]
        except InputError as refusal:
            # A kind past a limit that came after its import must not stop every search.
            logging.getLogger(__name__).error("%s of %s is not searched: %s", row, release, refusal)
            yield kind, []
