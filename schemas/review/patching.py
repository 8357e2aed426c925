"""A project's CRD files as its kustomizations patch them, and those that only copy its models."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from schemas.documents import Document
from schemas.findings import Finding
from schemas.kustomization import kustomized
from schemas.loaders import InputFile
from schemas.review.project import Project


class Outline(NamedTuple):
    """What the kustomizations do, in a form that another process can hand back."""

    findings: list[Finding]
    # The files that stay as they are, by their indexes among the project's.
    kept: list[int]
    # By name, the other files, each with its documents if it is a patched one.
    changed: dict[str, Sequence[Document]]


class Patching:
    """Applies the kustomizations again only if an outline from elsewhere is not enough."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _result(self) -> tuple[list[InputFile], list[Finding]]:
        return kustomized(self._project.crds, self._project.beside)

    def outline(self) -> Outline:
        files, findings = self._result
        indexes = {file: index for index, file in enumerate(self._project.crds)}
        kept = [indexes[file] for file in files if file in indexes]
        return Outline(findings, kept, {x.name: _documents(x) for x in files if x not in indexes})

    def apart(
        self, outline: Outline, is_copy: Callable[[Document], bool]
    ) -> tuple[list[InputFile], list[Document]]:
        """The files, less the patched ones that hold only copies, and the documents of those.

        Writing a patched file's text, and reading it again, takes several times as long.
        """
        copies = {
            x: held for x, held in outline.changed.items() if held and all(map(is_copy, held))
        }
        if len(copies) == len(outline.changed):
            files = [self._project.crds[index] for index in outline.kept]
        else:
            files = [file for file in self._result[0] if file.name not in copies]
        return files, [document for held in copies.values() for document in held]


def _documents(file: InputFile) -> Sequence[Document]:
    from schemas.kustomization.rewriting import PatchedFile

    return file.documents if isinstance(file, PatchedFile) else ()
