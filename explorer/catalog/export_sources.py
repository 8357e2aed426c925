"""Stored releases as the sources of an export."""

from collections.abc import Sequence

from explorer.catalog.kinds import engine_kinds, kinds_of
from explorer.catalog.names import KUBERNETES
from explorer.catalog.sources import all_sources, find_release, releases_of
from schemas.exports.sources import Source


def export_sources(references: Sequence[str], kind: str = "") -> list[Source]:
    """A source for each `NAME[@RELEASE]`. The catalog's Kubernetes counts as built in."""
    sources = []
    for release in dict.fromkeys(map(find_release, references)):
        is_builtin = str(release.source) == KUBERNETES
        name = f"Kubernetes {release.name}" if is_builtin else str(release)
        sources.append(Source(name, engine_kinds(kinds_of([release], kind)), is_builtin))
    return sources


def releases_up_to(reference: str) -> list[str]:
    """A release and those before it, the newest first. A saved preview is no earlier release."""
    chosen = find_release(reference)
    releases = releases_of(str(chosen.source))
    earlier = releases[releases.index(chosen) + 1 :]
    return [str(chosen), *(str(each) for each in earlier if not each.draft)]


def sources_with(kind: str) -> list[Source]:
    """Each source whose current release has the kind. The one imported last comes last."""
    current = [each for releases in all_sources() for each in releases if each.current]
    having = set(kinds_of(current, kind).values_list("release_id", flat=True))
    chosen = sorted((each for each in current if each.pk in having), key=lambda each: each.pk)
    return export_sources(list(map(str, chosen)), kind)
