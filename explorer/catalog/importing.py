"""The one write path: files in, a release out, whole or not at all."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.utils import timezone

from explorer.catalog import names, sources
from explorer.catalog.rows import ReleaseWriter, delete_release, storable
from explorer.models import Release
from schemas.builtin.releases import release_name
from schemas.codes import BAD_ARGUMENT
from schemas.findings import Finding, Unusable
from schemas.loaders import Batch, InputFile, Progress, kubernetes_file


@dataclass(frozen=True)
class Request:
    files: list[InputFile]
    name: str
    release: str = ""
    origin: str = ""
    # What was found while the files were fetched.
    findings: tuple[Finding, ...] = ()
    # A name taken from a file's, such as `crds`, says nothing about which project this is.
    name_is_guess: bool = False

    @classmethod
    def for_kubernetes(cls, version: str) -> "Request":
        release = release_name(version)
        return cls([kubernetes_file(release)], names.KUBERNETES, release, "built in")

    def named(self, name: str | None, release: str | None) -> "Request":
        """With the names that the user gave in place of those that were made up, all checked."""
        release = names.checked(release or self.release or names.DEFAULT_RELEASE_NAME, "release")
        is_guess = self.name_is_guess and not name
        name = names.checked(name or self.name, "source")
        if is_guess and sources.published().filter(source__name=name, name=release).exists():
            message = (
                f"{name}@{release} exists. Give that name to replace it, or another to keep it."
            )
            raise Unusable(BAD_ARGUMENT.at(message))
        return replace(self, name=name, release=release, name_is_guess=False)


def import_files(request: Request, progress: Progress | None = None) -> dict[str, Any]:
    """Stores the files as a release. Raises `Unusable`, and changes nothing, if none is usable."""
    request = request.named(None, None)
    release = _import(request, progress, [finding.to_json() for finding in request.findings])
    return import_json(release)


def import_json(release: Release) -> dict[str, Any]:
    return {
        "source": str(release.source),
        "release": release.name,
        "kinds": release.kind_count,
        "fields": release.field_count,
        "findings": release.findings,
    }


def rebuild(old: Release, progress: Progress | None = None) -> dict[str, Any]:
    """Indexes a release again from its stored files, as this version of the engine reads them."""
    files = [
        InputFile(name, len(content), partial(zlib.decompress, content))
        for name, content in old.originals.order_by("-pk").values_list("name", "content")
    ]
    # Files that held no kind are not stored, so what was said of them is carried over.
    stored = {file.name for file in files}
    carried = [finding for finding in old.findings if finding["file"] not in stored]
    request = Request(files, str(old.source), old.name, old.origin)
    return import_json(_import(request, progress, carried, old))


def _import(
    request: Request,
    progress: Progress | None,
    findings: Iterable[dict[str, Any]],
    rebuilt: Release | None = None,
) -> Release:
    release = Release.objects.create(
        name=request.release, origin=storable(request.origin), imported_at=timezone.now()
    )
    try:
        batch, writer = Batch(request.files, progress), ReleaseWriter(release)
        for file in batch:
            writer.add(file)
        writer.flush()
        found = [finding.to_json() for finding in (*batch.findings, *writer.findings)]
        release.findings = storable([*findings, *found])
        release.imported_at = rebuilt.imported_at if rebuilt else timezone.now()
    except BaseException:
        # If this fails too, a later import sweeps the rows away.
        with suppress(DatabaseError):
            delete_release(release.pk)
        raise
    sources.publish(release, request.name)
    return release
