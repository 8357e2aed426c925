"""The one write path: files in, a release out, whole or not at all."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.utils import timezone

from explorer.catalog import conflicts, names, sources
from explorer.catalog.staging import Stage, StagedRelease, StoredFiles, progress_share
from explorer.catalog.transactions import catalog_lock
from explorer.codes import IMPORT_INTERRUPTED
from explorer.models import Release, Seeded, Source
from schemas.builtin.releases import DEFAULT_RELEASE, release_name
from schemas.coverage import Basis, concluded
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject
from schemas.kustomization import Beside, kustomized
from schemas.loaders import InputFile, Progress, kubernetes_file

BUILT_IN = "built in"
# Gets an import's result within the transaction that publishes it, and may raise.
BeforeCommit = Callable[[JsonObject], object]


@dataclass(frozen=True)
class Request:
    """The files of one import, and the source and release that they are to become."""

    files: list[InputFile]
    name: str
    release: str = ""
    origin: str = ""
    # What was found while the files were fetched.
    findings: tuple[Finding, ...] = ()
    # A name taken from a file's, such as `crds`, says nothing about which project this is.
    name_is_guess: bool = False
    # Where the files are still to be fetched from.
    url: str = ""
    # What to do if the source has a release of that name: one of `names.IF_EXISTS`.
    if_exists: str = "replace"
    # A draft does not become the current release of a source that has others.
    draft: bool = False
    # Finds what a kustomization names outside the files. Only for a command's own paths.
    beside: Beside | None = None

    @classmethod
    def for_kubernetes(cls, version: str) -> "Request":
        """The import of one of the bundled Kubernetes releases."""
        release = release_name(version)
        return cls([kubernetes_file(release)], names.KUBERNETES, release, BUILT_IN)

    def named(
        self, name: str | None, release: str | None, if_exists: str = "", draft: bool = False
    ) -> "Request":
        """With the names that the user gave in place of those that were made up, all checked.

        Without `if_exists`, only a release that the user named is replaced. A name that is given
        but empty, as by a variable that is not set, names none.
        """
        is_guess = self.name_is_guess and not name
        is_named = bool(name or release) and "" not in (name, release)
        name = names.checked(name or self.name, "source")
        if is_named and not release:
            is_named = self._name_implies_release(name)
        release = release or self.release
        # A bare name stands for the source's current release.
        if if_exists and not (release or is_guess) and (current := sources.current_of(name)):
            release = "" if if_exists == "keep-both" else current.name
            draft = draft or if_exists == "keep-both"
        release = names.checked(release or names.DEFAULT_RELEASE_NAME, "release")
        if_exists = if_exists or ("replace" if is_named else "refuse")
        return replace(
            self,
            name=sources.unused_name(name) if is_guess else name,
            release=release,
            name_is_guess=is_guess,
            if_exists=if_exists,
            draft=draft,
        )

    def _name_implies_release(self, name: str) -> bool:
        """Whether a source's name alone names the release that this one would replace."""
        old = sources.named_release(name, self.release or names.DEFAULT_RELEASE_NAME)
        if old and old.origin == self.origin:
            return True
        # A version or a ref is not the user's word. A bare name stands for the current release.
        return not self.release and (old is None or old.current)

    def existing(self) -> Release | None:
        """The release that this one would take the place of. Raises `NameTaken` if it may not."""
        old = None if self.name_is_guess else sources.named_release(self.name, self.release)
        # Importing a built-in release again loses nothing.
        if old and self.if_exists == "refuse" and not self.origin == old.origin == BUILT_IN:
            raise conflicts.NameTaken(str(old), old.kind_count)
        return None if self.if_exists == "keep-both" else old


class _ReleaseChanged(Exception):
    """The release that an import adds to has changed meanwhile."""


def import_files(
    request: Request, progress: Progress | None = None, before_commit: BeforeCommit = id
) -> dict[str, Any]:
    """Stores the files as a release. If none is usable, raises and changes nothing."""
    return import_together([request], progress, before_commit)[0]


def import_together(
    requests: Sequence[Request], progress: Progress | None = None, before_commit: BeforeCommit = id
) -> list[dict[str, Any]]:
    """As `import_files`, for several releases of one source: all are published, or none."""
    requests = list(map(_checked, requests))
    while True:
        olds, results = [request.existing() for request in requests], []
        with suppress(_ReleaseChanged):
            with Stage() as stage:
                written = [
                    _write(stage, request, old, progress_share(progress, number, len(requests)))
                    for number, (request, old) in enumerate(zip(requests, olds, strict=True))
                ]
                with transaction.atomic():
                    for each in zip(requests, written, olds, strict=True):
                        results.append(_publish(*each))
                        before_commit(results[-1])
                    for result, each_written in zip(results, written, strict=True):
                        # A later one of these releases may have become the current one.
                        each_written.release.refresh_from_db(fields=["current"])
                        result["current"] = each_written.release.current
            return results


def _checked(request: Request) -> Request:
    release = names.checked(request.release or names.DEFAULT_RELEASE_NAME, "release")
    return replace(request, name=names.checked(request.name, "source"), release=release)


def _write(
    stage: Stage, request: Request, old: Release | None, progress: Progress | None
) -> StagedRelease:
    earlier = StoredFiles.of(old) if old and request.if_exists == "add" else None
    files, findings = kustomized(request.files, request.beside)
    findings = [*request.findings, *findings]
    written = stage.write(request.release, request.origin, files, findings, earlier, progress)
    if old and earlier:
        origins = [*old.origin.split(" + "), written.release.origin]
        written.release.origin = " + ".join(dict.fromkeys(origins))
    return written


def _publish(request: Request, written: StagedRelease, expected: Release | None) -> dict[str, Any]:
    release, given = written.release, {file.name for file in request.files}
    source = (sources.new_source if request.name_is_guess else sources.lock_source)(request.name)
    release.imported_at, release.draft = timezone.now(), request.draft
    old = request.existing()
    if request.if_exists == "add" and old != expected:
        raise _ReleaseChanged
    if old and request.if_exists == "add":
        # Its place among the source's releases stays.
        release.imported_at = old.imported_at
    elif old:
        conflicts.refuse_lossy_replacement(written, old, given)
    elif release.name in (taken := source.releases.values_list("name", flat=True)):
        release.name, release.draft = names.unused(release.name, taken), True
    if old:
        release.chosen = old.chosen
        release.draft = request.draft if conflicts.is_incomplete_draft(old) else old.draft
    conflicts.make_draft_if_incomplete(written, source, given)
    sources.publish(release, source)
    return import_json(release, [finding.to_json() for finding in written.findings], written.read)


def import_json(
    release: Release, findings: list[JsonObject] | None = None, read: Sequence[str] | None = None
) -> dict[str, Any]:
    """An import's result, by default with all the findings and files stored of the release."""
    result: JsonObject = {
        "source": str(release.source),
        "release": release.name,
        "current": release.current,
        "kinds": release.kind_count,
        "fields": release.field_count,
        "findings": release.findings if findings is None else findings,
    }
    stored = release.originals.order_by("-pk").values_list("name", flat=True)
    return concluded(result, Basis(stored if read is None else read))


def rebuild(old: Release, progress: Progress | None = None) -> dict[str, Any]:
    """Indexes a release again from its stored files, as this version of the engine reads them."""
    with Stage() as stage:
        written = stage.write(old.name, old.origin, earlier=StoredFiles.of(old), progress=progress)
        release = written.release
        with transaction.atomic():
            source = sources.lock_source(str(old.source))
            if not (now := source.releases.filter(pk=old.pk, name=old.name).first()):
                message = f"{old} was replaced or removed while it was being indexed."
                raise InputError(IMPORT_INTERRUPTED.at(message))
            release.imported_at = now.imported_at
            release.draft, release.chosen = now.draft, now.chosen
            sources.publish(release, source)
    return import_json(release)


def seed_default_release(say: Callable[[str], object] = str) -> None:
    """Gives a new catalog Kubernetes' default release, however many servers start at once.

    Only once: someone who removes the release should not find it back after a restart.
    """
    with catalog_lock("seed"):
        if not Seeded.objects.exists():
            if not Source.objects.filter(name=names.KUBERNETES).exists():
                say(f"Loading Kubernetes {DEFAULT_RELEASE}…")
                import_files(Request.for_kubernetes(DEFAULT_RELEASE))
            Seeded.objects.create()
