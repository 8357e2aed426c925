"""What zip, tar and gzip files hold. The modules that read them are slow to import."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Self, cast

DAMAGE = (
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
Member = tuple[str, int, int, Callable[[], IO[bytes] | None]]


def gunzipped(data: bytes) -> io.BufferedIOBase:
    return gzip.GzipFile(fileobj=io.BytesIO(data))


def zip_members(data: bytes) -> Iterator[Member]:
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


def tar_members(stream: io.BufferedIOBase) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:", tarinfo=_Header) as archive:
        for info in archive:
            extended = max(0, info.offset_data - info.offset - tarfile.BLOCKSIZE)
            if info.size < 0 or sum(map(len, archive.pax_headers)) > tarfile.BLOCKSIZE:
                raise ValueError("a header is damaged")
            name = info.name if info.isfile() else ""
            yield name, info.size, extended, partial(archive.extractfile, info)
