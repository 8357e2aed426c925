"""Releases that are written but not yet published, which no reader can see."""

import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from django.utils import timezone

from explorer.catalog import expiry
from explorer.catalog.redaction import Redactor
from explorer.catalog.refused_crds import RefusedCrds
from explorer.catalog.release_writer import ReleaseWriter, without_nul
from explorer.codes import KIND_UPDATED
from explorer.models import Release
from schemas.documents import ParseBudget
from schemas.findings import Finding, InputError, passes
from schemas.loaders import Batch, InputFile, Progress
from schemas.loaders.batch import LoadedFile
from schemas.loaders.codes import NOTHING_FOUND, SKIPPED
from schemas.loaders.detect import load_file
from schemas.model import Kind

_POSTPONE_EVERY_SECONDS = 30


@dataclass(frozen=True)
class StoredFiles:
    """The files and findings that an existing release or a backup holds."""

    # The file whose definitions win comes first.
    files: Sequence[InputFile] = ()
    findings: Sequence[Mapping[str, object]] = ()

    @classmethod
    def of(cls, release: Release) -> "StoredFiles":
        rows = release.originals.order_by("pk").values_list("name", "content")
        files = [InputFile(name, len(z), partial(zlib.decompress, z)) for name, z in rows]
        return cls(files, release.findings)


@dataclass
class StagedRelease:
    release: Release
    redactor: Redactor
    # Of the new files, by the paths that the importer gave.
    findings: list[Finding] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    # The group and kind of each CRD that the API server would refuse.
    refused: dict[tuple[str, str], Finding] = field(default_factory=dict)


class Stage:
    """Writes releases. On a failure or on Ctrl+C, it deletes those that were not published."""

    def __init__(self) -> None:
        self._release_ids: list[int] = []
        self._postponed_at = time.monotonic()

    def __enter__(self) -> "Stage":
        expiry.sweep()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for release_id in self._release_ids if failure else ():
            expiry.discard(release_id)

    def write(
        self,
        name: str,
        origin: str,
        files: Sequence[InputFile] = (),
        findings: Sequence[Finding] = (),
        earlier: StoredFiles | None = None,
        progress: Progress | None = None,
    ) -> StagedRelease:
        """A release of the kinds in `files`, and of those in `earlier` that they do not define."""
        earlier = earlier or StoredFiles()
        paths: list[object] = [each.name for each in (*files, *earlier.files)]
        paths += [each.file for each in findings]
        redactor = Redactor(origin, paths + [each["file"] for each in earlier.findings])
        release = Release.objects.create(
            name=name, origin=without_nul(redactor.origin), imported_at=timezone.now()
        )
        self._release_ids.append(release.pk)
        expiry.postpone(release.pk)
        writer, written = ReleaseWriter(release, redactor), StagedRelease(release, redactor)
        report, defined = partial(self._report, progress), _DefinedKinds()
        if files or not earlier.files:
            batch, refused = Batch(files, report), RefusedCrds(sum(file.size for file in files))
            for file in _with_findings(batch, findings):
                refused.check(file)
                writer.add(file)
                defined.add_new(file.kinds)
                written.read.insert(0, file.name)
            found = batch.findings
            written.findings = [*findings, *found, *writer.findings, *refused.findings(found)]
            written.refused = refused.by_kind(found)
        report_earlier: Progress = (lambda *_: report(1, "")) if files else report
        kept = _write_earlier(earlier, writer, defined, report_earlier)
        writer.flush()
        if defined.updated:
            names = ", ".join(sorted(defined.updated))
            written.findings.append(KIND_UPDATED.at(f"The new definition of {names} is used."))
        new = redactor.findings(finding.to_json() for finding in written.findings)
        # What was said of a file no longer holds once it has been given again.
        given = {redactor.shown(file.name) for file in files}
        old = [each for each in redactor.findings(kept) if each["file"] not in given]
        release.findings = without_nul(old + new)
        return written

    def _report(self, progress: Progress | None, share: float, file: str) -> None:
        if time.monotonic() - self._postponed_at > _POSTPONE_EVERY_SECONDS:
            self._postponed_at = time.monotonic()
            expiry.postpone(*self._release_ids)
        if progress:
            progress(share, file)


def progress_share(progress: Progress | None, number: int, count: int) -> Progress | None:
    """Scales the progress of one among `count` releases to its share of the whole."""
    return progress and (lambda share, file: progress((number + share) / count, file))


def _with_findings(batch: Batch, findings: Sequence[Finding]) -> Iterator[LoadedFile]:
    """If the files hold nothing, what was found before they were loaded may say why."""
    try:
        yield from batch
    except InputError as refusal:
        raise InputError(*findings, *refusal.findings) from None


class _DefinedKinds:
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

    def not_yet_defined(self, kinds: Iterable[Kind]) -> Iterator[Kind]:
        for kind in kinds:
            if kind.key in self._new_keys or (kind.group, kind.name) in self._new_crds:
                self.updated.add(kind.name)
            elif kind.key not in self._keys:
                self._keys.add(kind.key)
                yield kind


def _write_earlier(
    earlier: StoredFiles, writer: ReleaseWriter, defined: _DefinedKinds, progress: Progress
) -> list[Mapping[str, object]]:
    """Writes the stored files' kinds. Returns their findings that still hold, and new errors."""
    budget, gone = ParseBudget(), set()
    found: list[Finding] = []
    for number, file in enumerate(earlier.files):
        progress(number / len(earlier.files), file.name)
        try:
            loaded = load_file(file.name, data := file.read(), budget)
        except InputError as refusal:
            found += refusal.findings
            continue
        found += loaded.findings
        kinds = list(defined.not_yet_defined(reversed(loaded.kinds)))
        writer.add(LoadedFile(file.name, data, kinds))
        if loaded.kinds and not kinds and defined.updated:
            gone.add(file.name)
    if not writer.release.kind_count:
        raise InputError(*found, NOTHING_FOUND.at("None of the release's files can be read."))
    # A stored file lacks what was left out of it, so only the earlier findings can tell of that.
    kept = [
        x
        for x in earlier.findings
        if x["code"] != KIND_UPDATED.name
        and (x["file"] not in gone or x["severity"] == "error" or x["code"] == SKIPPED.name)
    ]
    known = {(each["code"], each["file"]) for each in kept}
    errors = [each for each in found if not passes([each])]
    new = [each.to_json() for each in errors if (each.code.name, each.file) not in known]
    return [*kept, *new]
