"""A chart's .helmignore, by Helm's rules: what it names is not part of the chart."""

from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from posixpath import basename
from typing import TYPE_CHECKING, NoReturn

from schemas.findings import InputError
from schemas.loaders.codes import SKIPPED

if TYPE_CHECKING:
    from schemas.loaders.files import InputFile

HELMIGNORE = ".helmignore"
_MOST_RULES = 1000


def honouring_helmignore(files: Iterable["InputFile"]) -> list["InputFile"]:
    """The files without any .helmignore. Reading one that is ignored says that it is skipped."""
    files = list(files)
    names = {file.name for file in files}
    rules = {
        folder: _rules_in(file)
        for file in files
        if basename(file.name) == HELMIGNORE
        and f"{(folder := file.name.removesuffix(HELMIGNORE))}Chart.yaml" in names
    }
    return [
        replace(file, read=partial(_skip, file.name)) if _is_ignored(file.name, rules) else file
        for file in files
        if basename(file.name) != HELMIGNORE
    ]


def _rules_in(file: "InputFile") -> list[str]:
    lines = map(str.strip, file.read().decode("utf-8-sig", "replace").splitlines())
    return [line for line in lines if line and not line.startswith("#")][:_MOST_RULES]


def _skip(name: str) -> NoReturn:
    raise InputError(SKIPPED.at(f"The chart's {HELMIGNORE} leaves it out.", file=name))


def _is_ignored(name: str, charts: dict[str, list[str]]) -> bool:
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
