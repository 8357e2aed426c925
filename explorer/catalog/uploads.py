"""A job's files, which wait in the database in parts, so that no process holds them all.

Objects that are no CRDs, such as Secrets, are cut out first.
"""

import io
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from explorer.models import Job, Upload
from schemas import limits
from schemas.findings import Code, Finding
from schemas.limits import check_size
from schemas.loaders import InputFile
from schemas.loaders.archives import Unpacker
from schemas.loaders.files import printable
from schemas.loaders.trimming import without_objects

_PART_BYTES = 8 * limits.MIB


class JobEnded(Exception):
    """The job has ended, and its files with it."""


@dataclass(frozen=True)
class StreamReader:
    """An `InputFile`'s `read` for an upload."""

    name: str
    size: int
    stream: IO[bytes]

    def __call__(self) -> bytes:
        check_size(self.name, self.size)
        self.stream.seek(0)
        return self.stream.read()


def store(job: Job, files: Iterable[InputFile]) -> None:
    """Stores a job's files, in short transactions that hold up no running import."""
    rows: list[Upload] = []
    pending = 0
    findings: list[Finding] = []
    for name, data in queueable(files, findings):
        for number, part in enumerate(parts_of(data)):
            rows.append(Upload(job=job, name=name, size=len(data), part=number, content=part))
            pending += min(len(data), _PART_BYTES)
            if pending >= _PART_BYTES:
                Upload.objects.bulk_create(rows)
                rows, pending = [], 0
    Upload.objects.bulk_create(rows)
    if findings:
        Job.objects.filter(pk=job.pk).update(findings=[each.to_json() for each in findings])


def queueable(files: Iterable[InputFile], findings: list[Finding]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and what may be stored of it, with an archive's members in its place."""
    for name, data in Unpacker().flattened(files, findings):
        yield printable(name), without_objects(name, data)


def findings_of(job: Job) -> tuple[Finding, ...]:
    return tuple(
        Code(each["code"], each["severity"], each["explanation"], gap=each.get("gap")).at(
            each["message"], file=each["file"]
        )
        for each in job.findings
    )


def parts_of(data: bytes) -> Iterator[bytes]:
    for start in range(0, len(data) or 1, _PART_BYTES):
        yield zlib.compress(data[start : start + _PART_BYTES], 1)


def stored(job: Job) -> list[InputFile]:
    files: list[InputFile] = []
    parts: list[int] = []
    rows = job.uploads.order_by("pk").values_list("pk", "name", "size", "part")
    for pk, name, size, part in rows:
        if part == 0:
            parts = []
            files.append(InputFile(name, size, partial(_read, parts)))
        parts.append(pk)
    return files


def _read(parts: list[int]) -> bytes:
    content = io.BytesIO()
    for pk in parts:
        packed = Upload.objects.filter(pk=pk).values_list("content", flat=True).first()
        if packed is None:
            raise JobEnded
        content.write(zlib.decompress(packed))
    return content.getvalue()
