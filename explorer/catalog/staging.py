"""Releases that are written but not yet published, which no reader can see."""

import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.utils import timezone

from explorer.catalog import unpublished
from explorer.catalog.places import Places
from explorer.catalog.refusals import Refusals
from explorer.catalog.rows import ReleaseWriter, storable
from explorer.codes import KIND_UPDATED
from explorer.models import Release
from schemas.documents import ParseBudget
from schemas.findings import Finding, InputError, passes
from schemas.loaders import Batch, InputFile, Progress
from schemas.loaders.batch import LoadedFile
from schemas.loaders.codes import NOTHING_FOUND, SKIPPED
from schemas.loaders.detect import load_file
from schemas.model import Kind

_SECONDS_BETWEEN_KEEPS = 30


@dataclass(frozen=True)
class Earlier:
    """What a release or a backup holds."""

    # The file whose definitions win comes first.
    files: Sequence[InputFile] = ()
    findings: Sequence[dict[str, Any]] = ()

    @classmethod
    def of(cls, release: Release) -> "Earlier":
        rows = release.originals.order_by("pk").values_list("name", "content")
        files = [InputFile(name, len(z), partial(zlib.decompress, z)) for name, z in rows]
        return cls(files, release.findings)


@dataclass
class Written:
    release: Release
    places: Places
    # Of the new files, by the paths that the importer gave.
    findings: list[Finding] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    # The group and kind of each CRD that the API server would refuse.
    refused: dict[tuple[str, str], Finding] = field(default_factory=dict)


class Stage:
    def __init__(self) -> None:
        self.release_ids: list[int] = []
        self._kept_at = time.monotonic()

    def write(
        self,
        name: str,
        origin: str,
        files: Sequence[InputFile] = (),
        findings: Sequence[Finding] = (),
        earlier: Earlier | None = None,
        progress: Progress | None = None,
    ) -> Written:
        """A release of the kinds in `files`, and of those in `earlier` that they do not define."""
        earlier = earlier or Earlier()
        paths = [each.name for each in (*files, *earlier.files)] + [each.file for each in findings]
        places = Places(origin, paths + [each["file"] for each in earlier.findings])
        release = Release.objects.create(
            name=name, origin=storable(places.origin), imported_at=timezone.now()
        )
        self.release_ids.append(release.pk)
        unpublished.keep(release.pk)
        writer, written = ReleaseWriter(release, places), Written(release, places)
        go_on, taken = partial(self._go_on, progress), _Taken()
        if files or not earlier.files:
            batch, refusals = Batch(files, go_on), Refusals(sum(file.size for file in files))
            for file in _with_findings(batch, findings):
                refusals.look_at(file)
                writer.add(file)
                taken.add_new(file.kinds)
                written.read.insert(0, file.name)
            found = batch.findings
            written.findings = [*findings, *found, *writer.findings, *refusals.findings(found)]
            written.refused = refusals.by_kind(found)
        kept = _write_earlier(earlier, writer, taken, (lambda *_: go_on(1, "")) if files else go_on)
        writer.flush()
        if taken.updated:
            names = ", ".join(sorted(taken.updated))
            written.findings.append(KIND_UPDATED.at(f"The new definition of {names} is used."))
        new = places.findings(finding.to_json() for finding in written.findings)
        # What was said of a file no longer holds once it has been given again.
        given = {places.shown(file.name) for file in files}
        kept = [each for each in places.findings(kept) if each["file"] not in given]
        release.findings = storable(kept + new)
        return written

    def _go_on(self, progress: Progress | None, share: float, file: str) -> None:
        if time.monotonic() - self._kept_at > _SECONDS_BETWEEN_KEEPS:
            self._kept_at = time.monotonic()
            unpublished.keep(*self.release_ids)
        if progress:
            progress(share, file)


def part_of(progress: Progress | None, number: int, count: int) -> Progress | None:
    """The progress of one among several releases."""
    return progress and (lambda share, file: progress((number + share) / count, file))


def _with_findings(batch: Batch, findings: Sequence[Finding]) -> Iterator[LoadedFile]:
    """If the files hold nothing, what was found before they were loaded may say why."""
    try:
        yield from batch
    except InputError as refusal:
        raise InputError(*findings, *refusal.findings) from None


class _Taken:
    """The kinds that a release has so far."""

    def __init__(self) -> None:
        self._keys: set[tuple[str, str, str]] = set()
        self._new_keys: set[tuple[str, str, str]] = set()
        # A new CRD stands for all versions of its kind, those that it no longer lists too.
        self._new_crds: set[tuple[str, str]] = set()
        self.updated: set[str] = set()

    def add_new(self, kinds: Sequence[Kind]) -> None:
        self._new_keys.update(kind.key for kind in kinds)
        self._new_crds.update((kind.group, kind.name) for kind in kinds if kind.format == "crd")

    def still_free(self, kinds: Iterable[Kind]) -> Iterator[Kind]:
        for kind in kinds:
            if kind.key in self._new_keys or (kind.group, kind.name) in self._new_crds:
                self.updated.add(kind.name)
            elif kind.key not in self._keys:
                self._keys.add(kind.key)
                yield kind


def _write_earlier(
    earlier: Earlier, writer: ReleaseWriter, taken: _Taken, progress: Progress
) -> list[dict[str, Any]]:
    """Returns what was said of those files then, and the errors that this version finds."""
    allowance, gone = ParseBudget(), set()
    found: list[Finding] = []
    for number, file in enumerate(earlier.files):
        progress(number / len(earlier.files), file.name)
        try:
            loaded = load_file(file.name, data := file.read(), allowance)
        except InputError as refusal:
            found += refusal.findings
            continue
        found += loaded.findings
        kinds = list(taken.still_free(reversed(loaded.kinds)))
        writer.add(LoadedFile(file.name, data, kinds))
        if loaded.kinds and not kinds and taken.updated:
            gone.add(file.name)
    if not writer.release.kind_count:
        raise InputError(*found, NOTHING_FOUND.at("None of the release's files can be read."))
    # A stored file lacks what was left out of it, so only the earlier findings can tell of that.
    kept = [
        each
        for each in earlier.findings
        if each["code"] != KIND_UPDATED.name
        and (
            each["file"] not in gone or each["severity"] == "error" or each["code"] == SKIPPED.name
        )
    ]
    known = {(each["code"], each["file"]) for each in kept}
    errors = [each for each in found if not passes([each])]
    return kept + [each.to_json() for each in errors if (each.code.name, each.file) not in known]


@contextmanager
def staging() -> Iterator[Stage]:
    """On a failure, or on Ctrl+C, deletes whatever was written and not published."""
    unpublished.sweep()
    stage = Stage()
    try:
        yield stage
    except BaseException:
        for release_id in stage.release_ids:
            unpublished.discard(release_id)
        raise
