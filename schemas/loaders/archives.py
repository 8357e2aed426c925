"""Archives are unpacked in memory, so no member's path or link can reach the disk."""

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.limits import check_size
from schemas.loaders.codes import ARCHIVE_UNREADABLE
from schemas.loaders.files import (
    SCHEMA_SUFFIXES,
    InputFile,
    honouring_helmignore,
    is_wanted,
    printable,
)

if TYPE_CHECKING:
    from schemas.loaders.archive_members import Member

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP = b"\x1f\x8b"


def is_archive(data: bytes) -> bool:
    """Whether the bytes start as a zip, gzip or tar file does."""
    return data.startswith((*_ZIP, _GZIP)) or _is_tar(data)


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ")


class Unpacker:
    """Unpacks the archives of one import within one budget, however they are nested."""

    def __init__(self, suffixes: tuple[str, ...] = SCHEMA_SUFFIXES) -> None:
        self.suffixes = suffixes
        self.bytes = self.members = 0

    def flattened(
        self, files: Iterable[InputFile], findings: list[Finding], depth: int = 0
    ) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content, in order, with an archive's members in its place."""
        for file in honouring_helmignore(files):
            try:
                data = file.read()
                if is_archive(data):
                    members = self.unpack(file.name, data, depth)
                    yield from self.flattened(members, findings, depth + 1)
                else:
                    yield file.name, data
            except InputError as unreadable:
                findings += unreadable.findings

    def unpack(self, name: str, data: bytes, depth: int = 0) -> list[InputFile]:
        """Returns an archive's wanted members. `depth` counts the archives that it is inside."""
        from schemas.loaders.archive_members import DAMAGE, gunzipped, tar_members, zip_members

        if depth >= limits.ARCHIVE_DEPTH:
            message = f"Archives nest more than {limits.ARCHIVE_DEPTH} deep."
            raise InputError(LIMIT_EXCEEDED.at(message, file=name))
        self._count(name, size=0, members=0)
        try:
            if data.startswith(_ZIP):
                return self._wanted(name, zip_members(data))
            if _is_tar(data):
                return self._wanted(name, tar_members(io.BytesIO(data)))
            if _is_tar(gunzipped(data).read(512)):
                return self._wanted(name, tar_members(gunzipped(data)))
            content = gunzipped(data).read(limits.FILE_BYTES + 1)
        except DAMAGE as error:
            message = f"The archive cannot be unpacked: {error}."
            raise InputError(ARCHIVE_UNREADABLE.at(message, file=name)) from None
        self._count(name, len(content))
        check_size(name, len(content))
        return [InputFile.of(name.removesuffix(".gz"), content)]

    def _wanted(self, archive: str, members: Iterator["Member"]) -> list[InputFile]:
        files = []
        for member, size, headers, open_member in members:
            self._count(archive, size + headers)
            member = member.replace("\\", "/").removeprefix("./").lstrip("/")
            if is_wanted(member, self.suffixes) and (stream := open_member()):
                name = printable(f"{archive}/{member}")
                check_size(name, size)
                # Held compressed until its turn: schemas shrink tenfold.
                packed = zlib.compress(stream.read(size), 1)
                files.append(InputFile(name, size, partial(zlib.decompress, packed)))
        return honouring_helmignore(files)

    def _count(self, archive: str, size: int, members: int = 1) -> None:
        self.bytes += size
        self.members += members
        if self.bytes > limits.UNPACKED_BYTES:
            message = f"Archives unpack to more than {limits.UNPACKED_BYTES // limits.MIB} MiB."
            raise InputError(LIMIT_EXCEEDED.at(message, file=archive))
        if self.members > limits.ARCHIVE_MEMBERS:
            message = f"Archives hold more than {limits.ARCHIVE_MEMBERS:,} members."
            raise InputError(LIMIT_EXCEEDED.at(message, file=archive))
