"""Archives are unpacked in memory, so no member's path or link can reach the disk."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Self, cast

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

_EXTENSIONS = (b"L", b"K", b"x", b"g", b"X")
_EXTENSION_BYTES = 64 * 1024
_SMALL_READ = 64

# A name, the sizes of the content and of extended headers, and how to open it. Links and folders
# count against the limits, but have no name.
_Member = tuple[str, int, int, Callable[[], IO[bytes] | None]]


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
        if depth >= limits.ARCHIVE_DEPTH:
            message = f"Archives nest more than {limits.ARCHIVE_DEPTH} deep."
            raise InputError(LIMIT_EXCEEDED.at(message, file=name))
        self._count(name, size=0, members=0)
        try:
            if data.startswith(_ZIP):
                return self._wanted(name, _zip_members(data))
            if _is_tar(data):
                return self._wanted(name, _tar_members(io.BytesIO(data)))
            if _is_tar(gzip.GzipFile(fileobj=io.BytesIO(data)).read(512)):
                return self._wanted(name, _tar_members(gzip.GzipFile(fileobj=io.BytesIO(data))))
            content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
        except _DAMAGE as error:
            message = f"The archive cannot be unpacked: {error}."
            raise InputError(ARCHIVE_UNREADABLE.at(message, file=name)) from None
        self._count(name, len(content))
        check_size(name, len(content))
        return [InputFile.of(name.removesuffix(".gz"), content)]

    def _wanted(self, archive: str, members: Iterator[_Member]) -> list[InputFile]:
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


def _zip_members(data: bytes) -> Iterator[_Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for info in archive.infolist():
            is_link = info.external_attr >> 28 == 0o12
            name = "" if is_link or info.filename.endswith("/") else info.filename
            yield name, info.file_size, 0, partial(_zip_content, archive, info)


def _zip_content(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    stream = cast(zipfile.ZipExtFile, archive.open(info))
    if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return cast(IO[bytes], stream)
    # zipfile unpacks all the bzip2 or LZMA that it has read, whatever size the member claims.
    stream.MIN_READ_SIZE = _SMALL_READ
    return io.BytesIO(b"".join(iter(partial(stream.read1, _SMALL_READ), b"")))


class _Header(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        header = super().frombuf(buf, encoding, errors)
        # tarfile reads a long name or an extended header whole, before we see the member.
        if header.size < 0 or (header.type in _EXTENSIONS and header.size > _EXTENSION_BYTES):
            raise ValueError(f"a header is larger than {_EXTENSION_BYTES // 1024} KiB")
        if header.type == tarfile.GNUTYPE_SPARSE:
            raise ValueError("it holds a sparse file")
        return header

    def _proc_gnusparse_10(self, *_: object) -> None:
        # Its map of holes is read whole too, and has no bound.
        raise ValueError("it holds a sparse file")


def _tar_members(stream: io.BufferedIOBase) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r:", tarinfo=_Header) as archive:
        for info in archive:
            extended = max(0, info.offset_data - info.offset - tarfile.BLOCKSIZE)
            if info.size < 0 or sum(map(len, archive.pax_headers)) > tarfile.BLOCKSIZE:
                raise ValueError("a header is damaged")
            name = info.name if info.isfile() else ""
            yield name, info.size, extended, partial(archive.extractfile, info)
