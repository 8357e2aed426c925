"""A chart on the disk: its files, and where each of its dependencies is."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from schemas.documents import write_yaml
from schemas.json_types import mapping
from schemas.rendering.disk import Disk, real_path
from schemas.rendering.located import Located, Place, written_in

CHART_FILE = "Chart.yaml"
_LOCAL = "file://"
_DEEPEST = 10
_OWN = re.compile(r"templates|crds|charts|ci|files|(Chart|requirements|values)[.-].*")
_FILES_READ = re.compile(rb'\.Files\.\w+[^"}]{0,40}"([ -!#-~]+)"')


class Chart:
    def __init__(self, disk: Disk, folder: str, within: tuple[str, ...] = ()) -> None:
        self.disk, self.folder, self._within = disk, folder, (*within, folder)

    def written(self, name: str) -> Located:
        """A file's first document, or nothing at that file's place."""
        path = f"{self.folder}/{name}"
        absent = Located(None, lambda _: Place(self.disk.tree.name(path), 1))
        return next(iter(written_in(self.disk.tree, path)), absent)

    @property
    def is_library(self) -> bool:
        return self.written(CHART_FILE).at("type").value == "library"

    @cached_property
    def files(self) -> list[str]:
        """From its folder."""
        return self.disk.files_below(self.folder)

    @cached_property
    def _requirements(self) -> str:
        return "requirements.yaml" if "requirements.yaml" in self.files else CHART_FILE

    @property
    def dependencies(self) -> list[Located]:
        return self.written(self._requirements).at("dependencies").items()

    @cached_property
    def vendored(self) -> dict[str, Chart]:
        """The unpacked charts in charts/, by name."""
        paths = (path.split("/") for path in self.files)
        folders = [x[1] for x in paths if len(x) == 3 and (x[0], x[2]) == ("charts", CHART_FILE)]
        charts = (Chart(self.disk, f"{self.folder}/charts/{x}", self._within) for x in folders)
        return {each.written(CHART_FILE).at("name").text: each for each in charts}

    def _is_at_hand(self, name: str) -> bool:
        packed = (x for x in self.files if x.startswith(f"charts/{name}-") and x.endswith(".tgz"))
        return name in self.vendored or any(packed)

    @cached_property
    def linked(self) -> dict[str, Chart]:
        """The dependencies that are not in charts/, and are elsewhere on the disk."""
        found = {}
        for each in self.dependencies if len(self._within) < _DEEPEST else ():
            name, repository = each.at("name").text, each.at("repository").text
            folder = real_path(posixpath.join(self.folder, repository.removeprefix(_LOCAL)))
            is_chart = repository.startswith(_LOCAL) and self.disk.tree.file(
                f"{folder}/{CHART_FILE}"
            )
            if is_chart and folder not in self._within and not self._is_at_hand(name):
                found[name] = Chart(self.disk, folder, self._within)
        return found

    @property
    def missing(self) -> list[Located]:
        names = ((each, each.at("name").text) for each in self.dependencies)
        return [each for each, name in names if not (name in self.linked or self._is_at_hand(name))]

    def with_linked(self) -> Iterator[Chart]:
        yield self
        for each in self.linked.values():
            yield from each.with_linked()

    def paths(self) -> list[str]:
        """Of its files and those of its dependencies."""
        return [f"{each.folder}/{name}" for each in self.with_linked() for name in each.files]

    def paths_read(self) -> Iterator[str]:
        """Less what only lies beside it, such as examples/, which no template names."""
        for each in self.with_linked():
            templates = (name for name in each.files if name.startswith("templates/"))
            content = b"".join(self.disk.content(f"{each.folder}/{name}") for name in templates)
            named = {x.decode().partition("/")[0] for x in _FILES_READ.findall(content)}
            for name in each.files:
                top = name.partition("/")[0]
                if _OWN.fullmatch(top) or any(fnmatchcase(top, glob) for glob in named):
                    yield f"{each.folder}/{name}"

    def subchart(self, name: str) -> Chart | None:
        """By the name or the alias under which helm renders it."""
        aliases = {x.at("alias").text: x.at("name").text for x in self.dependencies}
        return (self.vendored | self.linked).get(aliases.get(name, name))

    def copy(self) -> dict[str, bytes]:
        """Its files as `helm dependency build` would leave them, less what that would download."""
        files = {name: self.disk.content(f"{self.folder}/{name}") for name in self.files}
        for count, each in enumerate(self.linked.values()):
            files |= {f"charts/linked-{count}/{name}": x for name, x in each.copy().items()}
        if missing := [each.value for each in self.missing]:
            kept = [each.value for each in self.dependencies if each.value not in missing]
            value = mapping(self.written(self._requirements).value) | {"dependencies": kept}
            files[self._requirements] = write_yaml(value).encode()
        return files
