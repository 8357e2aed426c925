"""Every file, folder and URL that a kustomization names, and all that it builds on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from schemas.json_types import mapping
from schemas.loaders.kustomizations.files import FileTree, path_from
from schemas.rendering.located import Located, Place, leaves, written_in

RESOURCE_FIELDS = ("resources", "bases")
PLUGIN_FIELDS = ("generators", "transformers", "validators")
GENERATOR_FIELDS = ("configMapGenerator", "secretGenerator")
PATCH_FIELDS = ("patchesStrategicMerge", "patches", "patchesJson6902")

_PATH_FIELDS = (*RESOURCE_FIELDS, "components", "crds", "configurations", *PLUGIN_FIELDS)
# The keys under which a patch, a generator or a built-in plugin's settings name files.
_PATH_KEYS = ("path", "paths", "files", "envs", "env", "targetFilePath")
# Where `path` is that of a field.
_FIELD_KEYS = re.compile("fieldSpecs|.*FieldSpecs|fields")
_REMOTE = re.compile(r"(git::)?([a-z][a-z0-9+]*://|[\w.-]+@[\w.-]+[:/]|github\.com[:/])", re.I)


class Reference(NamedTuple):
    field: str
    entry: Located
    leads_to: Literal["file", "kustomization", "remote", "nothing"]
    # In the tree: of the file, or of the folder's kustomization file. Or else the URL.
    path: str


@dataclass(frozen=True, eq=False)
class Kustomization:
    path: str
    written: Located
    references: list[Reference]

    @property
    def is_component(self) -> bool:
        return self.written.field("kind").value == "Component"

    def named(self, *fields: str, leads_to: str = "kustomization") -> list[str]:
        """The paths that these fields, or else all fields, name."""
        found = (each for each in self.references if each.leads_to == leads_to)
        return [each.path for each in found if not fields or each.field in fields]


class Kustomizations:
    """Reads each kustomization of a tree once. `resolve` follows the links in a folder's path."""

    def __init__(self, tree: FileTree, resolve: Callable[[str], str] = str) -> None:
        self.tree, self._resolve = tree, resolve
        self._read: dict[str, Kustomization] = {}

    def at(self, path: str) -> Kustomization:
        if path not in self._read:
            unread = Located(None, lambda _: Place(self.tree.name(path)))
            self._read[path] = self.of(path, next(iter(written_in(self.tree, path)), unread))
        return self._read[path]

    def of(self, path: str, written: Located) -> Kustomization:
        """One that is in no file, as if it were at `path`."""
        return Kustomization(path, written, list(self._references(path, written)))

    def closure(self, top: Kustomization) -> list[Kustomization]:
        """All that it builds on, in the order in which they apply, and itself last."""
        seen, ordered = {top.path}, []
        pending = [(top, iter(top.named()))]
        while pending:
            path = next((each for each in pending[-1][1] if each not in seen), None)
            if path is None:
                ordered.append(pending.pop()[0])
            else:
                seen.add(path)
                pending.append((self.at(path), iter(self.at(path).named())))
        return ordered

    def plugins(self, kustomization: Kustomization) -> list[tuple[Located, Located]]:
        """Each entry that names plugins, with the settings of each of those."""
        return [
            (entry, settings)
            for field in PLUGIN_FIELDS
            for entry in kustomization.written.field(field).items()
            for settings in self._settings(kustomization.path, entry)
        ]

    def _settings(self, path: str, entry: Located) -> list[Located]:
        found = self._reference(path, "", entry)
        if found.leads_to != "kustomization":
            return entry.inline() if _is_inline(entry.text) else written_in(self.tree, found.path)
        listed = (each.field("resources").items() for each in written_in(self.tree, found.path))
        paths = [path_from(found.path, each.text) for items in listed for each in items]
        return [settings for each in paths for settings in written_in(self.tree, each)]

    def _references(self, path: str, written: Located) -> Iterator[Reference]:
        for field in (*_PATH_FIELDS, *PATCH_FIELDS, *GENERATOR_FIELDS, "replacements"):
            for entry in written.field(field).items():
                if entry.text and not _is_inline(entry.text):
                    yield self._reference(path, field, entry)
                holders = self._settings(path, entry) if field in PLUGIN_FIELDS else [entry]
                for holder in holders:
                    yield from (self._reference(path, field, x) for x in _paths_in(holder))
        yield from (self._reference(path, "", x) for x in _paths_in(written.field("openapi")))

    def _reference(self, path: str, field: str, entry: Located) -> Reference:
        target = path_from(path, entry.text)
        if self.tree.file(target):
            return Reference(field, entry, "file", target)
        if _REMOTE.match(entry.text):
            return Reference(field, entry, "remote", entry.text)
        if found := self.tree.kustomization_in(self._resolve(target)):
            return Reference(field, entry, "kustomization", found)
        return Reference(field, entry, "nothing", target)


def _is_inline(entry: str) -> bool:
    return "\n" in entry or entry.startswith("{")


def _paths_in(holder: Located) -> Iterator[Located]:
    for pointer, value in leaves(mapping(holder.value)):
        keys = [step for step in pointer if isinstance(step, str)]
        if isinstance(value, str) and keys[-1] in _PATH_KEYS and not _FIELD_KEYS.match(keys[0]):
            # A generator's file may be given as KEY=PATH.
            path = value.split("=", 1)[-1] if keys[-1] == "files" else value
            if path and not _is_inline(path):
                yield Located(path, holder.at(*pointer).place_of)


def files_read(closure: list[Kustomization]) -> list[str]:
    """The paths of the kustomization files, and of the files that they name."""
    paths = (path for each in closure for path in (each.path, *each.named(leads_to="file")))
    return list(dict.fromkeys(map(posixpath.normpath, paths)))
