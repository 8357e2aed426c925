"""Opens a backup, and proves all of it sound before anything is restored from it."""

import zipfile
from datetime import datetime
from typing import IO

import orjson
from jsonschema import Draft202012Validator, FormatChecker

from explorer.catalog import names
from explorer.catalog.backups import layout
from explorer.catalog.release_writer import without_nul
from explorer.codes import BACKUP_UNUSABLE
from schemas import limits
from schemas.findings import InputError

_FORMATS = FormatChecker([])


@_FORMATS.checks("time-with-zone", raises=ValueError)
def _is_time(value: object) -> bool:
    return not isinstance(value, str) or datetime.fromisoformat(value).tzinfo is not None


def open_backup(stream: IO[bytes]) -> tuple[zipfile.ZipFile, layout.Manifest]:
    """The archive and its manifest. Raises `InputError` if any of it is damaged."""
    try:
        archive = zipfile.ZipFile(stream)
        manifest = _manifest(archive)
        for release in manifest["releases"]:
            for file in release["files"]:
                _read(archive, file["member"])
    except InputError:
        raise
    # zipfile and its decompressors have a dozen ways to say that an archive is damaged.
    except Exception as error:
        raise _unusable(f"The file is damaged, or is not a backup: {error}.") from None
    return archive, manifest


def _read(archive: zipfile.ZipFile, member: str) -> bytes:
    """Reading a member checks it against its CRC."""
    if member not in archive.NameToInfo:
        raise ValueError(f"it has no {member}")
    if archive.getinfo(member).file_size > limits.FILE_BYTES:
        raise ValueError(f"{member} is larger than {limits.FILE_BYTES // limits.MIB} MiB")
    with archive.open(member) as stream:
        return stream.read(limits.FILE_BYTES + 1)


def _manifest(archive: zipfile.ZipFile) -> layout.Manifest:
    manifest: layout.Manifest = without_nul(orjson.loads(_read(archive, layout.MANIFEST)))
    if not isinstance(manifest, dict) or manifest.get("format") != layout.FORMAT:
        raise ValueError(f"its {layout.MANIFEST} is another program's")
    if not isinstance(version := manifest.get("version"), int):
        raise ValueError("it has no version")
    if version > layout.VERSION:
        raise _unusable(
            f"The backup's format is version {version}, and this crd-explorer reads up to version "
            f"{layout.VERSION}. Upgrade it."
        )
    for fault in Draft202012Validator(layout.SCHEMA, format_checker=_FORMATS).iter_errors(manifest):
        raise ValueError(f"{fault.json_path} in its {layout.MANIFEST} is not valid")
    held = {
        (names.checked(each["source"], "source"), names.checked(each["name"], "release"))
        for each in manifest["releases"]
    }
    if len(held) < len(manifest["releases"]):
        raise ValueError("it holds a release twice")
    return manifest


def _unusable(message: str) -> InputError:
    return InputError(BACKUP_UNUSABLE.at(message))
