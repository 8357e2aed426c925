"""Builds of kustomizations, by themselves and as Flux changes them.

Upstream: github.com/fluxcd/pkg/kustomize
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from schemas.documents import Document, read_documents, write_yaml
from schemas.documents.yaml_reader import split_documents
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, mapping, text
from schemas.loaders import InputFile
from schemas.loaders.kustomizations.files import NAMES, FileTree
from schemas.loaders.kustomizations.flux import FluxPath, generated_resources
from schemas.loaders.kustomizations.steps import Kustomization, Transform, read_as_flux
from schemas.rendering import codes
from schemas.rendering.disk import names_of, real_path
from schemas.rendering.kustomizations import Kustomizations, files_read
from schemas.rendering.kustomize_errors import plugins_needed, refusal
from schemas.rendering.kustomize_origins import KustomizeOrigin
from schemas.rendering.located import Located, Place
from schemas.rendering.tasks import Job, Origin, Task

_ORIGINS: JsonObject = {"buildMetadata": ["originAnnotations"]}
_UNRESTRICTED = "--load-restrictor=LoadRestrictionsNone"
# kustomize takes no absolute path as a base. This leads from any job's folder to the root.
_TO_ROOT = "/".join([".."] * 64)
# The folder of a job that holds its copy of a Flux source.
_SOURCE = "source"
_METADATA = re.compile(r"^metadata:\n(?:(?: .*)?\n)*", re.MULTILINE)
_ORIGIN = re.compile(r"^    config\.kubernetes\.io/origin: \|\n((?: {6}.*\n)+)", re.MULTILINE)
_NO_ANNOTATIONS = re.compile(r"^  annotations:\n(?!    )", re.MULTILINE)


@dataclass(eq=False, kw_only=True)
class KustomizeTask(Task):
    tree: FileTree
    closure: list[Kustomization]
    # Turns a path that kustomize gives as an origin into one of the tree.
    in_tree: Callable[[str], str]
    # Flux's `commonMetadata`, which it sets after the build.
    common: Located | None = None

    def objects(self, output: str) -> Iterator[tuple[str, Origin]]:
        closure = self.closure
        if self.common:
            common, top = self.common.as_entry(), closure[-1]
            last = [Transform(f"common{x.title()}", common[x]) for x in ("labels", "annotations")]
            closure = [*closure[:-1], replace(top, steps=[*top.steps, *last])]

        @cache
        def origin(annotation: str) -> Origin:
            return KustomizeOrigin(self.tree, closure, self._source(annotation))

        for _, chunk in split_documents(output):
            content, annotation = _without_origin(chunk.removeprefix("---\n"))
            yield self._with_common_metadata(content), origin(annotation)

    def refusal(self, error: str) -> list[Finding]:
        return refusal(self.tree, self.closure, error)

    def _source(self, annotation: str) -> str:
        origin = mapping(next((each.value for each in read_documents(annotation, "")), None))
        path, repository = (
            text(origin.get("path") or origin.get("configuredIn")),
            origin.get("repo"),
        )
        for remote in (url for each in self.closure for url, _ in each.remote):
            if (
                text(repository).rpartition("://")[2] in remote
                if repository
                else _is_in(remote, path)
            ):
                return remote
        # After a patch that drops the annotation, kustomize names the patch as the origin.
        is_lost = "Transformer" in text(mapping(origin.get("configuredBy")).get("kind"))
        return self.in_tree(path) if path and not is_lost else ""

    def _with_common_metadata(self, content: str) -> str:
        for document in read_documents(content, "") if self.common else ():
            metadata = mapping(mapping(document.value).get("metadata"))
            for part in ("labels", "annotations"):
                if self.common and (pairs := mapping(self.common.at(part).value)):
                    metadata[part] = mapping(metadata.get(part)) | pairs
            return write_yaml(document.value)
        return content


def _is_in(url: str, path: str) -> bool:
    """kustomize joins a remote file's URL to the path of the kustomization that names it."""
    return path.endswith(posixpath.normpath(url)) or path == url


def _without_origin(content: str) -> tuple[str, str]:
    """kustomize writes one layout, so equal objects are found by their text and parsed once."""
    metadata = _METADATA.search(content)
    origin = metadata and _ORIGIN.search(metadata[0])
    if not (metadata and origin):
        return content, ""
    kept = _NO_ANNOTATIONS.sub("", metadata[0].replace(origin[0], "", 1))
    return content[: metadata.start()] + kept + content[metadata.end() :], origin[1]


def kustomization_task(reader: Kustomizations, path: str, is_for_flux: bool) -> KustomizeTask:
    """Builds a folder where it is, as the base of a kustomization that asks for origins.

    Flux lets a kustomization read files outside its folder, which kustomize alone does not.
    """
    top, folder = reader.at(path), posixpath.dirname(path)
    closure = reader.closure(top)
    read = list(filter(reader.tree.file, files_read(closure)))
    given = {file.name for file in reader.tree.given}
    is_free = is_for_flux and all(reader.tree.name(each) in given for each in read)
    flags = (_UNRESTRICTED,) if is_free else ()
    wrapper = write_yaml({"resources": [f"{_TO_ROOT}/{folder.lstrip('/')}"], **_ORIGINS})
    findings = list(plugins_needed(closure))
    # A kustomization may name a file by a link.
    as_named = {real_path(each): each for each in read}
    is_local = not any(each.remote for each in closure)
    return KustomizeTask(
        tool="kustomize",
        place=Place(reader.tree.name(path), 1),
        title=posixpath.dirname(reader.tree.name(path)) or ".",
        consumed=names_of(reader.tree, read),
        job=None if findings else Job("kustomize", (".", *flags), ((NAMES[0], wrapper.encode()),)),
        second_job=Job("kustomize", (folder, *flags)) if is_local else None,
        findings=findings,
        tree=reader.tree,
        closure=closure,
        in_tree=lambda origin: as_named.get(real_path(f"/{origin}"), ""),
    )


def flux_task(
    owner: Located,
    document: Document,
    target: FluxPath,
    tree: FileTree,
    is_excluded: Callable[[str], bool],
) -> KustomizeTask:
    """Builds a copy of the files that a Flux Kustomization needs, with its own changes made."""

    def in_source(path: str) -> InputFile | None:
        inner = target.files.get(path.removeprefix(f"{_SOURCE}/"))
        return tree.file(inner) if inner and path.startswith(f"{_SOURCE}/") else None

    reader, spec = Kustomizations(FileTree([], in_source)), owner.at("spec")
    folder = posixpath.normpath(f"{_SOURCE}/{target.path}")
    listed = [
        posixpath.relpath(each, target.path)
        for each in (() if reader.tree.kustomization_in(folder) else generated_resources(target))
        if not is_excluded(reader.tree.name(_file_of(reader, f"{_SOURCE}/{each}")))
    ]
    closure, files = [reader.at(_file_of(reader, folder))], {}
    try:
        closure = reader.closure(top := read_as_flux(folder, spec.as_entry(), listed, reader.tree))
        files = {x: file.read() for x in files_read(closure) if (file := reader.tree.file(x))}
        files[top.path] = write_yaml(top.fields | _ORIGINS).encode()
        findings = [*plugins_needed(closure), *_escapes(closure)]
    except InputError as unreadable:
        findings = [replace(each, code=codes.FAILED) for each in unreadable.findings]
    return KustomizeTask(
        tool="flux",
        place=owner.place,
        title=f"Flux Kustomization {owner.at('metadata', 'name').text}",
        consumed=names_of(reader.tree, files_read(closure)),
        job=None if findings else Job("kustomize", (folder, _UNRESTRICTED), tuple(files.items())),
        findings=findings,
        flux=document,
        tree=reader.tree,
        closure=closure,
        in_tree=lambda origin: posixpath.normpath(f"{folder}/{origin}"),
        common=spec.at("commonMetadata") if spec.at("commonMetadata").value else None,
    )


def _file_of(reader: Kustomizations, path: str) -> str:
    return reader.tree.kustomization_in(path) or path


def _escapes(closure: list[Kustomization]) -> Iterator[Finding]:
    for each in closure:
        for path, place in each.named.items():
            if not f"{path}/".startswith(f"{_SOURCE}/"):
                yield place.finding(codes.FAILED, "Flux refuses a path that is outside its source.")
