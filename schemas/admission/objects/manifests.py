"""The objects in some documents, and the old object of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from schemas.admission.objects.problems import Problem, object_path
from schemas.admission.objects.secrecy import Secrecy
from schemas.documents import Document, Pointer
from schemas.findings import Finding, Fix
from schemas.model import mapping, text, value_at


@dataclass(frozen=True)
class Manifest:
    document: Document
    # Where the object is in the document, which may be a List.
    base: Pointer
    value: Any

    def _text(self, *pointer: str) -> str:
        return text(value_at(self.value, pointer))

    @property
    def api_version(self) -> str:
        return self._text("apiVersion")

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def kind(self) -> str:
        return self._text("kind")

    @property
    def name(self) -> str:
        return self._text("metadata", "name")

    def key(self, namespaced: bool) -> tuple[str, ...]:
        namespace = (self._text("metadata", "namespace") or "default") if namespaced else ""
        return self.group, self.kind, namespace, self.name

    def line_of(self, pointer: Pointer = ()) -> int:
        at = (*self.base, *pointer)
        return self.document.line_of(*at) if at else self.document.line

    @cached_property
    def _secrecy(self) -> Secrecy:
        return Secrecy(self.value)

    def finding(self, problem: Problem, fixes: Sequence[Fix] = (), path: str = "") -> Finding:
        return problem.code.at(
            self._secrecy.message(problem.message),
            file=self.document.file,
            line=self.line_of(problem.pointer),
            path=path or object_path(problem.pointer) or None,
            fixes=fixes,
            server_path=problem.server_path,
        )


def manifests_in(documents: Sequence[Document]) -> Iterator[Manifest]:
    pending = [Manifest(document, (), document.value) for document in reversed(documents)]
    while pending:
        manifest = pending.pop()
        items = mapping(manifest.value).get("items", ())
        # A custom kind may well be called AllowList. An object has a name, and a wrapper has none.
        is_named = manifest.name or value_at(manifest.value, ("metadata", "generateName"))
        is_wrapper = manifest.kind == "List" or (manifest.kind.endswith("List") and not is_named)
        if not (is_wrapper and isinstance(items, list | None)):
            yield manifest
            continue
        # The API server leaves `kind` and `apiVersion` out of a typed list's items.
        implied = {"apiVersion": manifest.api_version, "kind": manifest.kind.removesuffix("List")}
        for index, item in reversed(list(enumerate(items or ()))):
            is_bare = isinstance(item, dict) and implied["kind"] and "kind" not in item
            at = (*manifest.base, "items", index)
            pending.append(Manifest(manifest.document, at, implied | item if is_bare else item))


class OldObjects:
    def __init__(self, old: list[Manifest], is_lone: bool) -> None:
        self._lone = old[0] if is_lone and len(old) == 1 else None
        self._by_key = {
            namespaced: {each.key(namespaced): each for each in old} for namespaced in (True, False)
        }
        self.given = bool(old)

    def of(self, new: Manifest, namespaced: bool) -> Manifest | None:
        if self._lone and (self._lone.group, self._lone.kind) == (new.group, new.kind):
            return self._lone
        return self._by_key[namespaced].get(new.key(namespaced)) if new.name else None
