"""What a go.mod or go.work file says, and how its versions compare."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_Parts = list[tuple[bool, int, str]]


class Module(NamedTuple):
    """A module at a version. With no version, `path` is a folder."""

    path: str
    version: str = ""


class ModuleFile:
    def __init__(self, folder: str, text: str) -> None:
        self.folder = folder
        self.module = ""
        self.go: tuple[int, ...] = ()
        self.uses: list[str] = []
        self.requires: list[Module] = []
        self.excludes: list[Module] = []
        # A key with no version is for every version.
        self.replaces: dict[Module, Module] = {}
        for line in _directives(text):
            match line:
                case ["module", module]:
                    self.module = module
                case ["go", version]:
                    self.go = tuple(map(int, re.findall(r"\d{1,9}", version)[:2]))
                case ["use", used]:
                    self.uses.append(self._beside(used))
                case ["require", module, version]:
                    self.requires.append(Module(module, version))
                case ["exclude", module, version]:
                    self.excludes.append(Module(module, version))
                case ["replace", module, *only, "=>", other]:
                    self.replaces[Module(module, *only[:1])] = Module(self._beside(other))
                case ["replace", module, *only, "=>", other, version]:
                    self.replaces[Module(module, *only[:1])] = Module(other, version)

    def replacement(self, module: Module) -> Module | None:
        return self.replaces.get(module) or self.replaces.get(Module(module.path))

    def _beside(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, path))


def precedence(version: str) -> tuple[_Parts, bool, _Parts]:
    """A key that sorts as semantic versions do: a pre-release comes before its release."""
    release, _, pre = version.removeprefix("v").partition("+")[0].partition("-")
    return _parts(release), not pre, _parts(pre)


def escaped(name: str) -> str:
    """As the module cache spells it, so that it needs no file system that tells cases apart."""
    return re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", name)


def _parts(text: str) -> _Parts:
    return [(not p.isdigit(), len(p) if p.isdigit() else 0, p) for p in text.split(".")]


def _directives(text: str) -> Iterator[list[str]]:
    block: list[str] = []
    for line in text.removeprefix("\ufeff").splitlines():
        words = re.findall(r'"[^"]*"|[()]|[^\s()]+', line.partition("//")[0])
        if words == [")"]:
            block = []
        elif words[-1:] == ["("]:
            block = words[:-1]
        elif words:
            yield block + [word.strip('"') for word in words]
