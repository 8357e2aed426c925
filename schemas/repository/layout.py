"""What a repository's kustomizations and charts make of its files, without building them."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING

from schemas.documents import Document
from schemas.documents.text import as_utf8
from schemas.findings import Finding, InputError
from schemas.loaders import InputFile
from schemas.loaders.files import is_wanted
from schemas.loaders.kustomizations.files import NAMES, Beside, FileTree
from schemas.repository.codes import KUSTOMIZATION_FAILS

if TYPE_CHECKING:
    from schemas.loaders.kustomizations.steps import Kustomization

PATCH = "A kustomization names this file as a patch."
INPUT = "A kustomization reads this file for a generator or a transformer."


class _Tree(FileTree):
    """Parses no file that has been parsed for its manifests."""

    def __init__(
        self, files: list[InputFile], beside: Beside | None, parsed: dict[str, list[Document]]
    ) -> None:
        super().__init__(files, beside)
        self._parsed = parsed

    def documents(self, path: str) -> list[Document]:
        return self._parsed.get(path) or super().documents(path)


class Layout:
    """All paths are normalized."""

    def __init__(self, contents: Mapping[str, bytes], beside: Beside | None) -> None:
        self._contents, self._beside = contents, beside
        # The files that were read whole.
        self.parsed: dict[str, list[Document]] = {}
        self._read: dict[str, Kustomization] = {}
        marks = (*NAMES, "Chart.yaml")
        marked = [posixpath.normpath(name) for name in contents if name.endswith(marks)]
        self.kustomizations = [x for x in marked if posixpath.basename(x) in NAMES]
        # Each with its last slash, or empty for the working folder.
        self.charts = {
            x.removesuffix("Chart.yaml") for x in marked if posixpath.basename(x) == "Chart.yaml"
        }
        each = list(map(self.kustomization, self.kustomizations))
        # The files that a kustomization takes as resources.
        self.listed = {path for one in each for path in one.files}
        roles = {path: INPUT for one in each for path in one.other_files}
        roles |= {path: PATCH for one in each for path in one.patch_files}
        # Why each of the other files that a kustomization reads is no manifest.
        self.roles = {path: role for path, role in roles.items() if path not in self.listed}

    @cached_property
    def files(self) -> list[InputFile]:
        return [InputFile(x, len(data), partial(bytes, data)) for x, data in self._contents.items()]

    @cached_property
    def tree(self) -> FileTree:
        return _Tree(self.files, self._beside, self.parsed)

    def names_without(self, mark: bytes) -> set[str]:
        """The files whose content lacks something."""
        return {name for name, content in self._contents.items() if mark not in as_utf8(content)}

    def tree_without(self, names: Collection[str]) -> FileTree:
        kept = [each for each in self.files if each.name not in names]
        return _Tree(kept, self._beside, self.parsed) if kept != self.files else self.tree

    def kustomization(self, path: str) -> Kustomization:
        """One that cannot be read is empty. Its file is reported where all files are read."""
        # Imported here: most dry runs hold no kustomization.
        from schemas.loaders.kustomizations.steps import read_or_empty

        if path not in self._read:
            self._read[path] = read_or_empty(path, self.tree)
        return self._read[path]

    def included(self, paths: Iterable[str]) -> Iterator[str]:
        """These kustomizations, and all that they include."""
        waiting, seen = list(paths), set()
        while waiting:
            if (path := waiting.pop()) not in seen:
                seen.add(path)
                yield path
                waiting += [*self.kustomization(path).bases, *self.kustomization(path).components]

    def resources(self, paths: Iterable[str]) -> set[str]:
        """The files that these kustomizations take as resources, at any depth."""
        return {file for path in self.included(paths) for file in self.kustomization(path).files}

    def passed_over(self, kustomizations: Iterable[str]) -> list[InputFile]:
        """Their resources that a folder's files lack, for being hidden or having another ending."""
        paths = {
            path
            for each in kustomizations
            for path in self.kustomization(each).files
            if not is_wanted(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(each)}"))
        }
        found = filter(None, map(self.tree.file, sorted(paths)))
        return [file for file in found if file.name not in self._contents]

    def faults(self, paths: Container[str]) -> Iterator[Finding]:
        """What shows, without a build, that kustomize fails on these kustomizations and patches."""
        from schemas.loaders.kustomizations.steps import Unsupported

        for path in filter(paths.__contains__, self.kustomizations):
            for step in (*self.kustomization(path).generators, *self.kustomization(path).steps):
                if isinstance(step, Unsupported) and step.fails and step.left_out == "step":
                    yield step.place.finding(KUSTOMIZATION_FAILS, step.message)
        for path in sorted(x for x, role in self.roles.items() if role == PATCH and x in paths):
            try:
                self.tree.whole_documents(path)
            except InputError as unreadable:
                yield from unreadable.findings

    @cached_property
    def overlays(self) -> list[str]:
        """The kustomizations that no other includes. A component builds nothing by itself."""
        each = {path: self.kustomization(path) for path in self.kustomizations}
        inner = {path for one in each.values() for path in (*one.bases, *one.components)}
        return [path for path, one in each.items() if path not in inner and not one.is_component]

    @property
    def outer_charts(self) -> list[str]:
        """Those that are no subchart."""
        return [x for x in self.charts if not self._is_below(x, "charts/")]

    def is_template(self, path: str) -> bool:
        """Whether a file is among a chart's templates."""
        return "templates/" in path and self._is_below(path, "templates/")

    def _is_below(self, path: str, folder: str) -> bool:
        steps = path.split(folder)
        return any(folder.join(steps[:count]) in self.charts for count in range(1, len(steps)))
