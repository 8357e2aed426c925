"""Input files by name, which of them are wanted, and what loading them gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from posixpath import basename
from typing import NoReturn

from schemas.findings import Finding, InputError
from schemas.limits import check_size
from schemas.loaders.codes import SKIPPED
from schemas.model import Kind
from schemas.records import record

HELMIGNORE = ".helmignore"
_MOST_RULES = 1000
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
        if is_hidden(step) and step != HELMIGNORE:
            return False
    return name.lower().endswith(suffixes) or (steps[-1] == "Kustomization" and ".yaml" in suffixes)


def is_hidden(name: str) -> bool:
    return name in ("__MACOSX", "node_modules") or (name[:1] == "." and name not in (".", ".."))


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
