"""The order of a source's releases, and which of them is the current one."""

import re
from collections.abc import Iterable

from explorer.catalog.names import DEFAULT_RELEASE_NAME
from explorer.models import Release

_VERSION = re.compile(r"[vV]?(\d+(?:\.\d+)*)(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)
_VERSION_IN_PATH = re.compile(r"(?<![\w.])v?\d{1,9}\.\d{1,9}\.\d{1,9}(?!\d|\.\d)", re.ASCII)


def newest_first(releases: Iterable[Release]) -> list[Release]:
    """Sorts by time of import, and then reorders those named as versions by semver."""
    by_time = sorted(releases, key=lambda each: (each.imported_at, each.pk), reverse=True)
    versions = {each: version for each in by_time if (version := _version(each))}
    in_order = iter(sorted(versions, key=versions.__getitem__, reverse=True))
    return [next(in_order) if each in versions else each for each in by_time]


def current_among(releases: Iterable[Release]) -> Release | None:
    """The current release: the one that a user chose, or else the newest that is no draft."""
    return min(newest_first(releases), key=lambda each: (not each.chosen, each.draft), default=None)


def _version(release: Release) -> tuple[list[int], bool, list[tuple[int, int, str]]] | None:
    name = release.name
    # A release that nobody named may come from a folder such as keda-v2.1.0.
    if name == DEFAULT_RELEASE_NAME and (in_path := _VERSION_IN_PATH.search(release.origin)):
        name = in_path[0]
    if not (found := _VERSION.fullmatch(name)):
        return None
    numbers = [int(part) for part in found[1].split(".")]
    numbers += [0] * (3 - len(numbers))
    # Numbers count as numbers within a word too, so that rc10 follows rc9.
    words = re.findall(r"\d+|[^\d.]+", found[2] or "")
    stage = [(0, int(word), "") if word.isdigit() else (1, 0, word) for word in words]
    return numbers, not stage, stage
