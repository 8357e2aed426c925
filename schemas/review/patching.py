"""A project's CRD files as its kustomizations patch them, and those that only copy its models."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from schemas.documents import Document
from schemas.findings import Finding
from schemas.generators.builder.crd import crd_name
from schemas.json_types import mapping, value_at
from schemas.kustomization import kustomized
from schemas.linting import Place, Placed
from schemas.loaders import InputFile
from schemas.review.project import Project

_MAY_BE_MENDED = "A kustomize patch changes this field, and may have mended that."
_MENDED = "The server accepts the CRD as the kustomization patches it."


class Outline(NamedTuple):
    """What the kustomizations do, in a form that another process can hand back."""

    findings: list[Finding]
    # The files that stay as they are, by their indexes among the project's.
    kept: list[int]
    # By name, the other files, each with its documents if it is a patched one.
    changed: dict[str, Sequence[Document]]
    # By the name of each CRD whose schema they change, each version and path that they change,
    # and whether they add or remove all of that field.
    fields: Mapping[str, Collection[tuple[str, str, bool]]]

    def softened(self, placed: Placed, is_accepted: Callable[[str], bool]) -> Placed:
        """A note, if it is on the generator's CRDs and may not hold of those that are installed."""
        finding, places = placed
        if finding.code.gap or not places or any(x.crd not in self.fields for x in places):
            return placed
        if finding.severity == "error" and all(is_accepted(each.crd) for each in places):
            why = _MENDED
        elif finding.severity == "warning" and all(map(self._changes, places)):
            why = _MAY_BE_MENDED
        else:
            return placed
        note = replace(finding.code, severity="info")
        return Placed(replace(finding, code=note, message=f"{finding.message} {why}"), places)

    def _changes(self, place: Place) -> bool:
        own = (place.path or "").rstrip("[]{}")
        return any(
            path.rstrip("[]{}") == own
            or (is_whole and own.startswith((f"{path}.", f"{path}[", f"{path}{{")))
            for version, path, is_whole in self.fields[place.crd]
            if version == place.version
        )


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
        changed = [file for file in files if file not in indexes]
        fields = dict(each for file in changed for each in _changed_fields(file))
        return Outline(findings, kept, {x.name: _documents(x) for x in changed}, fields)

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


def _changed_fields(file: InputFile) -> Iterator[tuple[str, list[tuple[str, str, bool]]]]:
    """Most patches add only a conversion webhook or an annotation."""
    from schemas.kustomization.rewriting import PatchedFile

    if not isinstance(file, PatchedFile):
        return
    unpatched = {crd_name(each.value): mapping(each.value) for each in file.unpatched}
    for crd in (mapping(each.value) for each in file.documents):
        before = unpatched.get(crd_name(crd), crd)
        if value_at(crd, ("spec", "versions")) != value_at(before, ("spec", "versions")):
            from schemas.generators.crd_files import differing_fields

            yield crd_name(crd), list(differing_fields(before, crd))
