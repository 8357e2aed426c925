"""Writes the catalog to a backup."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import orjson
from django.utils import timezone

from explorer.catalog import sources
from explorer.catalog.backups import accounts, layout
from explorer.catalog.transactions import snapshot
from explorer.codes import CANNOT_WRITE
from explorer.models import Original, Release, Seeded
from explorer.writing import replacing
from schemas.findings import InputError
from schemas.loaders import Progress
from schemas.loaders.files import printable


def write_backup(stream: IO[bytes], progress: Progress | None = None) -> dict[str, int]:
    """Writes the catalog as it was at one moment, whatever goes on. Returns its counts."""
    with snapshot(), zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        total = Original.objects.filter(release__source__isnull=False).count()

        def add(name: str, content: bytes | memoryview) -> dict[str, str]:
            done = len(archive.filelist)
            if progress:
                progress(done / total, name)
            # Numbered, since a file's own name may repeat, or lead out of a folder.
            archive.writestr(f"files/{done}", zlib.decompress(content))
            return {"name": name, "member": f"files/{done}"}

        releases = [
            _facts(release) | {"files": [add(*row) for row in _originals(release)]}
            for release in sources.published().order_by("pk")
        ]
        users = accounts.dump()
        manifest = {
            "format": layout.FORMAT,
            "version": layout.VERSION,
            "created_at": timezone.now(),
            "seeded": Seeded.objects.exists(),
            "releases": releases,
            "users": users,
            "revoked_tokens": accounts.revoked(),
        }
        archive.writestr(layout.MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return {"releases": len(releases), "files": total, "users": len(users)}


def _facts(release: Release) -> dict[str, object]:
    return {
        "source": str(release.source),
        "name": release.name,
        "origin": release.origin,
        "imported_at": release.imported_at,
        "findings": release.findings,
    } | {flag: True for flag in layout.RELEASE_FLAGS if getattr(release, flag)}


def _originals(release: Release) -> Iterator[tuple[str, bytes | memoryview]]:
    """A release's files, in the order in which they were given."""
    return release.originals.order_by("-pk").values_list("name", "content").iterator(chunk_size=8)


@contextmanager
def backup_file(file: Path) -> Iterator[IO[bytes]]:
    """A stream for a file that only its owner can read. Only another backup is written over."""
    try:
        is_refused = file.exists() and not _is_replaceable(file)
        message = "It exists and is not a backup, so it was left alone."
    except OSError as error:
        is_refused, message = True, f"{error.strerror}."
    if is_refused:
        raise InputError(CANNOT_WRITE.at(message, file=printable(str(file))))
    with replacing(file, private=True) as stream:
        yield stream


def holds_anything(file: Path) -> bool:
    """Whether this is a backup with a release or a user in it."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = orjson.loads(archive.read(layout.MANIFEST))
        return bool(manifest["releases"] or manifest["users"])
    except (FileNotFoundError, zipfile.BadZipFile, KeyError, zlib.error, ValueError):
        return False


def _is_replaceable(file: Path) -> bool:
    if not file.is_file():
        return False
    try:
        with zipfile.ZipFile(file) as archive, archive.open(layout.MANIFEST) as manifest:
            return layout.FORMAT.encode() in manifest.read(100)
    except (zipfile.BadZipFile, KeyError, zlib.error, RuntimeError):
        return file.stat().st_size == 0
