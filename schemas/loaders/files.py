"""Input files by name, from the disk or from memory, and what loading them gives."""

from __future__ import annotations

import io
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from operator import attrgetter
from pathlib import Path
from posixpath import basename
from typing import NoReturn

from schemas import limits
from schemas.codes import FILE_UNREADABLE
from schemas.findings import Finding, InputError
from schemas.limits import check_size
from schemas.loaders.codes import SKIPPED
from schemas.model import Kind
from schemas.records import record

HELMIGNORE = ".helmignore"
_MOST_RULES = 1000
_TO_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
SCHEMA_SUFFIXES = (".yaml", ".yml", ".json", ".pb", ".zip", ".tar", ".tgz", ".gz", HELMIGNORE)


@record(slots=True)
class InputFile:
    """A file that is read only when its turn comes, so that a large import is never in memory."""

    name: str
    size: int
    read: Callable[[], bytes]
    # Whether it was found in a folder, where it need not be meant for the job, or was named.
    is_in_folder: bool = False

    @classmethod
    def of(cls, name: str, data: bytes) -> InputFile:
        def read() -> bytes:
            check_size(printable(name), len(data))
            return data

        return cls(printable(name), len(data), read)


@dataclass
class Loaded:
    """The kinds that some input defines, and what was found on the way."""

    kinds: list[Kind] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def without_notes(self) -> Loaded:
        """Drops the info findings, such as on skipped files, which only an import reports."""
        return Loaded(self.kinds, [each for each in self.findings if each.severity != "info"])


def printable(name: str) -> str:
    """Returns a file name with `?` in place of what cannot be stored as text."""
    return name.encode(errors="replace").decode().replace("\0", "?")


def is_wanted(name: str, suffixes: tuple[str, ...] = SCHEMA_SUFFIXES) -> bool:
    """Whether to read a file that was found in a folder or an archive, not named by the user."""
    steps = name.split("/")
    for step in steps:
        if _is_hidden(step) and step != HELMIGNORE:
            return False
    return name.lower().endswith(suffixes) or (steps[-1] == "Kustomization" and ".yaml" in suffixes)


def _is_hidden(name: str) -> bool:
    return name in ("__MACOSX", "node_modules") or (name[:1] == "." and name not in (".", ".."))


def files_at(paths: Iterable[Path], relative_to: Path | None = None) -> list[InputFile]:
    """The files named, and the schema files in and below the folders named."""
    return list(files_by_real_path(paths, relative_to).values())


def files_by_real_path(
    paths: Iterable[Path], relative_to: Path | None = None, hidden: list[str] | None = None
) -> dict[str, InputFile]:
    """As `files_at`, with links resolved in the keys, so that each file is there once.

    `hidden` gets the name of each file, and of each folder with its slash, that is passed over.
    """
    hidden = [] if hidden is None else hidden
    files: dict[str, InputFile] = {}
    for path in paths:
        if not path.exists():
            raise _missing(path)
        shown = path.relative_to(relative_to) if relative_to else path
        if path.is_dir():
            start = "" if shown == Path() else f"{shown.as_posix().rstrip('/')}/"
            found = list(_below(str(path), start, os.path.realpath(path), hidden))
        else:
            name, size = _display_name(shown.as_posix()), path.stat().st_size * path.is_file()
            found = [
                (os.path.realpath(path), InputFile(name, size, partial(_read, str(path), name)))
            ]
        real_paths = {file.name: real for real, file in found}
        listed = honouring_helmignore(file for _, file in found)
        files.update({real_paths[file.name]: file for file in listed})
    return files


def honouring_helmignore(files: Iterable[InputFile]) -> list[InputFile]:
    """The files less each .helmignore. Reading a file that one names raises a `skipped` finding.

    Upstream: helm.sh/helm/v3/pkg/ignore
    """
    files = list(files)
    if not any(file.name.endswith(HELMIGNORE) for file in files):
        return files
    names = {file.name for file in files}
    rules = {
        folder: _helmignore_rules(file.read())
        for file in files
        if basename(file.name) == HELMIGNORE
        and f"{(folder := file.name.removesuffix(HELMIGNORE))}Chart.yaml" in names
    }
    return [
        replace(file, read=partial(_skip, file.name)) if _is_ignored(file.name, rules) else file
        for file in files
        if basename(file.name) != HELMIGNORE
    ]


def _helmignore_rules(content: bytes) -> list[str]:
    lines = map(str.strip, content.decode("utf-8-sig", "replace").splitlines())
    return [line for line in lines if line and not line.startswith("#")][:_MOST_RULES]


def _is_ignored(name: str, charts: dict[str, list[str]]) -> bool:
    """Whether a file is left out, given the rules of each chart by its folder."""
    steps = name.split("/") if charts else []
    for depth in range(len(steps)):
        # Helm reads only the outermost chart's rules.
        if (rules := charts.get("".join(f"{step}/" for step in steps[:depth]))) is not None:
            return any(
                _ignores(rule, steps[depth : end + 1], is_folder=end + 1 < len(steps))
                for end in range(depth, len(steps))
                for rule in rules
            )
    return False


def _ignores(rule: str, steps: list[str], is_folder: bool) -> bool:
    """Unlike git's, a rule with `!` ignores all that it does not match."""
    pattern = rule.removeprefix("!").removesuffix("/").replace("[^", "[!")
    parts = pattern.removeprefix("/").split("/")
    steps = steps if "/" in pattern else steps[-1:]
    matches = len(parts) == len(steps) and all(map(fnmatchcase, steps, parts))
    return (matches and (is_folder or not rule.endswith("/"))) != rule.startswith("!")


def _skip(name: str) -> NoReturn:
    raise InputError(SKIPPED.at(f"The chart's {HELMIGNORE} leaves it out.", file=name))


def _missing(path: Path) -> InputError:
    if scheme := re.match(r"[a-z+]{2,}:(?=/)", path.as_posix()):
        message = f"Only `import` reads a URL ({scheme[0]}//…). Import it, or download it first."
        return InputError(FILE_UNREADABLE.at(message))
    return InputError(FILE_UNREADABLE.at("No such file or folder.", file=printable(str(path))))


def _display_name(name: str) -> str:
    # A kubeconform schema's group is the name of its folder, even when that is the current one.
    if "/" not in name and fnmatchcase(name, "*_v[0-9]*.json") and Path(name).exists():
        name = f"../{Path.cwd().name}/{name}"
    return printable(name)


def _below(
    folder: str, shown: str, real: str, hidden: list[str]
) -> Iterator[tuple[str, InputFile]]:
    """Each with its real path, in order. It avoids pathlib, as a repository has many files."""
    waiting = [(_entries(folder), shown, real)]
    while waiting:
        entries, shown, real = waiting[-1]
        if entries is None:
            called = printable(shown.rstrip("/") or ".")
            yield real, InputFile(called, 0, partial(_unlisted, called), True)
        if not entries:
            waiting.pop()
            continue
        entry = entries.pop()
        name, is_link = entry.name, entry.is_symlink()
        if not is_link and entry.is_dir():
            if not _is_hidden(name):
                waiting.append(
                    (
                        _entries(entry.path),
                        f"{shown}{name}/",
                        f"{real.rstrip(os.sep)}{os.sep}{name}",
                    )
                )
            elif name != ".git":
                hidden.append(printable(f"{shown}{name}/"))
            continue
        size: int | None = None
        # Links that lead nowhere, or to a folder, are yielded so that reading them says so.
        if is_link and not Path(entry).is_file():
            if Path(entry).is_dir():
                size = None if _is_hidden(name) else 0
            elif is_wanted(name) and not Path(entry).exists():
                size = 0
        elif is_wanted(name) and entry.is_file():
            size = entry.stat().st_size
        elif name[:1] == "." and is_wanted(f"a{name}"):
            hidden.append(printable(shown + name))
        if size is not None:
            called = _display_name(shown + name)
            file = InputFile(called, size, partial(_read_listed, entry.path, called, size), True)
            yield (
                os.path.realpath(entry) if is_link else f"{real.rstrip(os.sep)}{os.sep}{name}",
                file,
            )


def _entries(folder: str) -> list[os.DirEntry[str]] | None:
    """Last first. None for a folder that cannot be listed."""
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=attrgetter("name"), reverse=True)
    except OSError:
        return None


def _unlisted(name: str) -> NoReturn:
    raise InputError(FILE_UNREADABLE.at("The folder cannot be listed.", file=name))


def _read_listed(path: str, name: str, size: int) -> bytes:
    """With half the system calls, if the file still has the size that its folder gave."""
    if 0 < size <= limits.FILE_BYTES:
        try:
            file = os.open(path, _TO_READ)
            try:
                if len(data := os.read(file, size + 1)) == size:
                    return data
            finally:
                os.close(file)
        except OSError:
            pass
    return _read(path, name)


def _read(path: str, name: str) -> bytes:
    try:
        with io.FileIO(path) as file:
            status = os.fstat(file.fileno())
            check_size(name, status.st_size)
            if stat.S_ISREG(status.st_mode):
                # One call reads it, unless it has grown, or its size was not known.
                data = file.read(status.st_size + 1)
                return data if len(data) == status.st_size else data + file.readall()
            # A pipe does not know its size. A buffer would try to seek, and can lose Ctrl+C then.
            piped = bytearray()
            while chunk := file.read(io.DEFAULT_BUFFER_SIZE):
                piped += chunk
                check_size(name, len(piped))
        return bytes(piped)
    except OSError as error:
        if isinstance(error, IsADirectoryError) or (os.name == "nt" and Path(path).is_dir()):
            message = "A link to a folder is followed only if you name it."
            raise InputError(SKIPPED.at(message, file=name)) from None
        raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=name)) from None
