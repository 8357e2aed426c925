"""Input files by name, from the disk or from memory, and what loading them gives."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from posixpath import basename
from typing import NoReturn

from schemas import limits
from schemas.codes import FILE_UNREADABLE
from schemas.findings import Finding, InputError
from schemas.limits import check_size
from schemas.loaders.codes import SKIPPED
from schemas.model import Kind

HELMIGNORE = ".helmignore"
_MOST_RULES = 1000
SCHEMA_SUFFIXES = (".yaml", ".yml", ".json", ".pb", ".zip", ".tar", ".tgz", ".gz", HELMIGNORE)


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file that is read only when its turn comes, so that a large import is never in memory."""

    name: str
    size: int
    read: Callable[[], bytes]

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
    hidden = any(_is_hidden(part) for part in name.split("/") if part != HELMIGNORE)
    is_kustomization = ".yaml" in suffixes and name.rpartition("/")[2] == "Kustomization"
    return (name.lower().endswith(suffixes) or is_kustomization) and not hidden


def _is_hidden(name: str) -> bool:
    return name in ("__MACOSX", "node_modules") or (name[:1] == "." and name not in (".", ".."))


def files_at(paths: Iterable[Path], relative_to: Path | None = None) -> list[InputFile]:
    """The files named, and the schema files in and below the folders named."""
    files: dict[str, InputFile] = {}
    for path in paths:
        if not path.exists():
            raise _missing(path)
        listed, real_paths = [], {}
        for found in sorted(_below(path)) if path.is_dir() else [path]:
            name = _display_name(found.relative_to(relative_to) if relative_to else found)
            size = found.stat().st_size if found.is_file() else 0
            listed.append(InputFile(name, size, partial(_read, found, name)))
            real_paths[name] = os.path.realpath(found)
        files.update({real_paths[file.name]: file for file in honouring_helmignore(listed)})
    return list(files.values())


def honouring_helmignore(files: Iterable[InputFile]) -> list[InputFile]:
    """The files less each .helmignore. Reading a file that one names raises a `skipped` finding.

    Upstream: helm.sh/helm/v3/pkg/ignore
    """
    files = list(files)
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


def _display_name(path: Path) -> str:
    # A kubeconform schema's group is the name of its folder, even when that is the current one.
    if len(path.parts) == 1 and path.match("*_v[0-9]*.json") and path.exists():
        path = Path("..", Path.cwd().name, path)
    return printable(path.as_posix())


def _below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        wanted = (Path(parent, name) for name in names if is_wanted(name))
        # Links that lead nowhere, or to a folder, are yielded so that reading them says so.
        yield from (path for path in wanted if path.is_file() or not path.exists())
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())


def _read(path: Path, name: str) -> bytes:
    if path.is_dir():
        message = "A link to a folder is followed only if you name it."
        raise InputError(SKIPPED.at(message, file=name))
    try:
        check_size(name, path.stat().st_size)
        if path.is_file():
            return path.read_bytes()
        # A pipe does not know its size.
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
        check_size(name, len(data))
        return data
    except OSError as error:
        raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=name)) from None
