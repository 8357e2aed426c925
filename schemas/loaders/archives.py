"""Archives are unpacked in memory, so no member's path or link can reach the disk."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, Unusable
from schemas.loaders.codes import ARCHIVE_UNREADABLE
from schemas.loaders.files import SCHEMA_SUFFIXES, InputFile, check_size, is_wanted, printable

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP = b"\x1f\x8b"
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,  # zipfile's word for an encrypted member or an unknown compression
)

_Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def is_archive(data: bytes) -> bool:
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
        for file in files:
            try:
                data = file.read()
                if is_archive(data):
                    yield from self.flattened(
                        self.unpack(file.name, data, depth), findings, depth + 1
                    )
                else:
                    yield file.name, data
            except Unusable as unreadable:
                findings += unreadable.findings

    def unpack(self, name: str, data: bytes, depth: int = 0) -> list[InputFile]:
        """`depth` counts the archives that this one is inside."""
        if depth >= limits.ARCHIVE_DEPTH:
            message = f"Archives nest more than {limits.ARCHIVE_DEPTH} deep."
            raise Unusable(LIMIT_EXCEEDED.at(message, file=name))
        try:
            if data.startswith(_ZIP):
                return self._wanted(name, _zip_members(data))
            if _is_tar(data) or _is_tar(gzip.GzipFile(fileobj=io.BytesIO(data)).read(512)):
                return self._wanted(name, _tar_members(data))
            content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
        except _DAMAGE as error:
            message = f"The archive cannot be unpacked: {error}."
            raise Unusable(ARCHIVE_UNREADABLE.at(message, file=name)) from None
        self._spend(name, len(content))
        check_size(name, len(content))
        return [InputFile.of(name.removesuffix(".gz"), content)]

    def _wanted(self, archive: str, members: Iterator[_Member]) -> list[InputFile]:
        files = []
        for member, size, open_member in members:
            self._spend(archive, size)
            member = member.replace("\\", "/").removeprefix("./").lstrip("/")
            if is_wanted(member, self.suffixes) and (stream := open_member()):
                name = printable(f"{archive}/{member}")
                check_size(name, size)
                # Held compressed until its turn: schemas shrink tenfold.
                packed = zlib.compress(stream.read(size), 1)
                files.append(InputFile(name, size, partial(zlib.decompress, packed)))
        return files

    def _spend(self, archive: str, size: int) -> None:
        self.bytes += size
        self.members += 1
        if self.bytes > limits.UNPACKED_BYTES:
            message = f"Archives unpack to more than {limits.UNPACKED_BYTES // limits.MIB} MiB."
            raise Unusable(LIMIT_EXCEEDED.at(message, file=archive))
        if self.members > limits.ARCHIVE_MEMBERS:
            message = f"Archives hold more than {limits.ARCHIVE_MEMBERS:,} members."
            raise Unusable(LIMIT_EXCEEDED.at(message, file=archive))


def _zip_members(data: bytes) -> Iterator[_Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for info in archive.infolist():
            is_link = info.external_attr >> 28 == 0o12
            if not info.is_dir() and not is_link:
                yield info.filename, info.file_size, partial(archive.open, info)


def _tar_members(data: bytes) -> Iterator[_Member]:
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for info in archive:
            # Links and folders count against the limits, but have no name that is wanted.
            yield info.name if info.isfile() else "", info.size, partial(archive.extractfile, info)
