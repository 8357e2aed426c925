"""Files as they were at a git revision. The work tree and the index are never touched."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from explorer.catalog.fetching.programs import output_of
from schemas import limits
from schemas.codes import FILE_UNREADABLE, NOT_FOUND
from schemas.findings import InputError, NotFound
from schemas.limits import check_size
from schemas.loaders import InputFile
from schemas.loaders.files import honouring_helmignore, is_wanted, printable

_LINK = "120000"
_LINKS_FOLLOWED = 8
_BLOBS_PER_CALL = 400
_SOURCE_SUFFIXES = (".go", ".py", "go.mod", "go.work", "modules.txt")


class _Blob(NamedTuple):
    path: str
    mode: str
    id: str
    size: int


@dataclass(frozen=True)
class Revision:
    """One commit of the user's own git repository, read through git."""

    top: Path
    name: str
    # Empty for HEAD in a repository that has no commit yet.
    commit: str

    @classmethod
    def named(cls, name: str, within: Path) -> Self:
        """Resolves a revision's name in the repository that holds the folder `within`."""
        top = Path(os.fsdecode(_git(within, "rev-parse", "--show-toplevel")).rstrip("\n"))
        try:
            commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        except InputError:
            if name == "HEAD":
                return cls(top, name, "")
            message = f"The repository has no revision {name}. A shallow clone must fetch it first."
            raise NotFound(NOT_FOUND.at(message)) from None
        return cls(top, name, commit.decode().strip())

    def branch_point(self) -> Self:
        """The merge base with HEAD, so that later commits are not taken for what HEAD removed."""
        with suppress(InputError):  # A shallow clone may not reach that far back.
            commit = _git(self.top, "merge-base", self.commit, "HEAD").decode().strip()
            return replace(self, commit=commit)
        return self

    def inner_path(self, path: Path) -> str:
        inner = Path(os.path.relpath(path.resolve(), self.top.resolve())).as_posix()
        if inner.split("/")[0] == "..":
            raise InputError(FILE_UNREADABLE.at("It is outside the repository.", file=str(path)))
        return inner

    def has(self, path: str) -> bool:
        return bool(self._blobs(path))

    def files(self, path: str) -> list[InputFile]:
        """The file at a path from the repository's top, or the schema files in that folder."""
        skipped = 0 if path == "." else len(path)
        blobs = [x for x in self._blobs(path) if x.path == path or is_wanted(x.path[skipped:])]
        return honouring_helmignore(map(self._file, blobs))

    def beside(self, name: str) -> InputFile | None:
        """The file that has this label, if there is one."""
        path = Path(os.path.relpath(name, self.top)).as_posix()
        blobs = [] if path.split("/")[0] == ".." or "\0" in path else self._blobs(path)
        return next((self._file(blob) for blob in blobs if blob.path == path), None)

    def deleted_since(self, suffixes: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
        """The path and content of each such file that the work tree no longer has."""
        blobs = [
            blob
            for blob in self._blobs(".")
            if is_wanted(blob.path, suffixes)
            and blob.size <= limits.FILE_BYTES
            and not os.path.lexists(self.top / blob.path)
        ]
        return ((blob.path, content) for blob, content in self._each_with_content(blobs))

    def label(self, path: str) -> str:
        """The path as the work tree's copy is named from the current folder."""
        return Path(os.path.relpath(self.top / path)).as_posix()

    @contextmanager
    def sources(self, suffixes: tuple[str, ...] = _SOURCE_SUFFIXES) -> Iterator[Path]:
        """A folder with its Go and Python, in which imports are found as in the work tree."""
        blobs = [
            blob
            for blob in self._blobs(".")
            if blob.path.endswith(suffixes)
            and not (blob.path.endswith("_test.go") or blob.mode == _LINK)
            and ".." not in blob.path.split("/")
        ]
        with TemporaryDirectory() as folder:
            for blob, content in self._each_with_content(blobs):
                file = Path(folder, blob.path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            yield Path(folder).resolve()

    def _file(self, blob: _Blob) -> InputFile:
        name = printable(self.label(blob.path))
        return InputFile(name, blob.size, partial(self._read, blob, name))

    def _each_with_content(self, blobs: list[_Blob]) -> Iterator[tuple[_Blob, bytes]]:
        for start in range(0, len(blobs), _BLOBS_PER_CALL):
            some = blobs[start : start + _BLOBS_PER_CALL]
            yield from zip(some, self._contents(some), strict=True)

    def _blobs(self, path: str) -> list[_Blob]:
        if not self.commit:
            return []
        listing = _git(self.top, "ls-tree", "-r", "-l", "-z", self.commit, "--", path)
        rows = (row.split("\t", 1) for row in os.fsdecode(listing).split("\0") if row)
        return [
            _Blob(name, mode, blob_id, int(size))
            for (mode, kind, blob_id, size), name in ((head.split(), name) for head, name in rows)
            if kind == "blob"
        ]

    def _contents(self, blobs: Sequence[_Blob]) -> list[bytes]:
        data = _git(self.top, "show", "--no-textconv", *(blob.id for blob in blobs))
        ends = accumulate((blob.size for blob in blobs), initial=0)
        return [data[start:end] for start, end in pairwise(ends)]

    def _read(self, blob: _Blob, name: str) -> bytes:
        for _ in range(_LINKS_FOLLOWED):
            check_size(name, blob.size)
            (content,) = self._contents([blob])
            if blob.mode != _LINK:
                return content
            target = posixpath.join(posixpath.dirname(blob.path), os.fsdecode(content))
            target = posixpath.normpath(target)
            found = [] if target.startswith(("/", "..")) else self._blobs(target)
            if [each.path for each in found] != [target]:
                break
            blob = found[0]
        raise InputError(FILE_UNREADABLE.at("The link leads to no file in git.", file=name))


def _git(folder: Path, *arguments: str) -> bytes:
    return output_of("git", "--literal-pathspecs", *arguments, folder=folder)
