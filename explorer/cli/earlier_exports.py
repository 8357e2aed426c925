"""Tells an earlier export's files from the user's own, by the checksums that it left."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from explorer.codes import CANNOT_WRITE
from explorer.services.export_formats.base import Exported
from schemas.findings import InputError
from schemas.loaders.files import printable
from schemas.words import first_few

_ENTRY = re.compile(r"^([0-9a-f]{64})  (\w[\w.-]*(?:/\w[\w.-]*)*)\r?$", re.MULTILINE | re.ASCII)
# Go's mark of a file that nobody edits. controller-gen writes the deep copies anew.
_GENERATED = re.compile(rb"^// Code generated .* DO NOT EDIT\.\r?$", re.MULTILINE)


class Replacement(NamedTuple):
    """How an export takes the place of an earlier one."""

    written: dict[Path, bytes]
    # The earlier export's files that this one lacks.
    removed: list[Path]
    # The names of optional files: those that the user has their own of, and that they deleted.
    kept: list[str]
    left_out: list[str]


def replacement(folder: Path, exported: Exported) -> Replacement:
    """Raises `InputError` if a file of the user's own is in the way."""
    record = folder / exported.record_name
    files = {folder / each.name: each.content() for each in exported.folder}
    entries = _ENTRY.findall((_read(record) or b"").decode(errors="replace"))
    earlier = {record.parent / name: checksum for checksum, name in entries}
    found = {path: old for path in files | earlier if (old := _read(path)) is not None}
    own = {
        path
        for path, old in found.items()
        if old != files.get(path)
        and _checksum(old) != earlier.get(path)
        and not (path in earlier and _GENERATED.search(old))
    }
    optional = {folder / each.name for each in exported.folder if each.is_optional}
    # What is optional is so in every export, also in one that has no use for it.
    optional |= {path for path in earlier if optional and path.parent == folder}
    if in_the_way := _names(folder, own - optional):
        message = (
            f"Nothing was written, as that would lose {first_few(in_the_way)}, which no export "
            "wrote or which changed since. Move what is in the way, or give another folder."
        )
        raise InputError(CANNOT_WRITE.at(message, file=printable(str(folder))))
    # Within another module, the user deletes go.mod, and it would break their build to return.
    is_in_use = found.keys() & earlier.keys()
    deleted = optional & earlier.keys() - found.keys() if is_in_use else set()
    recorded = {path: content for path, content in files.items() if path not in own}
    written = {path: content for path, content in recorded.items() if path not in deleted}
    written[record] = _record(record.parent, recorded)
    inside = record.parent.resolve()
    stale = sorted(found.keys() - files.keys() - own)
    removed = [path for path in stale if path.parent.resolve().is_relative_to(inside)]
    return Replacement(written, removed, _names(folder, own), _names(folder, deleted & {*files}))


def remove(paths: list[Path]) -> None:
    """Removes the files, and the folders that this leaves empty."""
    for path in paths:
        try:
            path.unlink()
        except OSError as error:
            message = f"{error.strerror}. Delete it, as it belongs to an earlier export."
            raise InputError(CANNOT_WRITE.at(message, file=printable(str(path)))) from None
        with suppress(OSError):
            for parent in path.parents:
                parent.rmdir()


def _record(folder: Path, files: Mapping[Path, bytes]) -> bytes:
    """As sha256sum writes it."""
    lines = (f"{_checksum(files[x])}  {x.relative_to(folder).as_posix()}\n" for x in files)
    return "".join(lines).encode()


def _checksum(content: bytes) -> str:
    # Git may have changed the line endings.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _names(folder: Path, paths: set[Path]) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError as error:
        raise InputError(CANNOT_WRITE.at(f"{error.strerror}.", file=printable(str(path)))) from None
