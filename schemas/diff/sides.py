"""One side of a comparison: its kinds, what could not be read of it, and where its lines are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from schemas.apiserver.release import Release
from schemas.builtin.releases import release_name
from schemas.codes import FILE_UNREADABLE
from schemas.diff.changes import Steps, path_of
from schemas.documents import Document, Pointer
from schemas.findings import BLOCKING_GAPS, Code, Finding, FindingJson, InputError
from schemas.json_types import text, value_at
from schemas.kustomization import Beside, kustomized
from schemas.loaders import Batch, InputFile, kubernetes_file, load
from schemas.loaders import codes as loading
from schemas.loaders.crd import load_crd
from schemas.loaders.detect import file_documents
from schemas.loaders.items import items_in
from schemas.loaders.kustomizations.codes import NOT_BUILT
from schemas.model import Kind

if TYPE_CHECKING:
    from schemas.generators.preview import Preview

# The file and line of a part of a kind, given both as a pointer into its document and as a path.
Locator = Callable[[Kind, Pointer, Steps], tuple[str | None, int | None]]
# The document in which a kind was written, if it is available, and a pointer to it there.
DocumentFinder = Callable[[Kind], tuple[Document, Pointer] | None]

_CONFLICT = replace(loading.DUPLICATE_KIND, severity="error", gap="unjudged")
_WINS = "The latter wins."


def _kinds_own_line(kind: Kind, pointer: Pointer, steps: Steps) -> tuple[str | None, int | None]:
    return kind.file or None, kind.line


@dataclass(frozen=True)
class Side:
    """The old or the new kinds of a comparison."""

    kinds: Sequence[Kind]
    findings: Sequence[Finding] = ()
    locate: Locator = _kinds_own_line
    # For people: the files, or the release, that it was read from.
    inputs: Sequence[str] = ()
    # None where its CRDs need no check, as they have had one.
    document_of: DocumentFinder | None = None
    # Where the side is Kubernetes itself.
    release: Release | None = None

    @property
    def is_whole(self) -> bool:
        """Whether all of it was read, so that a kind which it lacks is really absent."""
        return not any(map(_may_hide_kinds, self.findings))

    @property
    def unlisted(self) -> list[Kind]:
        """The kinds in a kustomization's folder that it does not build."""
        files = {each.file for each in self.findings if each.code is NOT_BUILT}
        return [kind for kind in self.kinds if kind.file in files]

    def noting(self, finding: Finding) -> Side:
        return replace(self, findings=[*self.findings, finding])

    def relabelled(self, label: Callable[[str | None], str | None]) -> Side:
        """Renames the files in findings and lines, to the names that the user knows."""

        def locate(kind: Kind, pointer: Pointer, steps: Steps) -> tuple[str | None, int | None]:
            file, line = self.locate(kind, pointer, steps)
            return label(file), line

        findings = [replace(each, file=label(each.file)) for each in self.findings]
        return replace(self, findings=findings, locate=locate)

    @classmethod
    def of_files(cls, files: Iterable[InputFile], beside: Beside | None = None) -> Side:
        """Loads schema files, applying kustomizations. Raises `InputError` if none has a kind."""
        files, patching = kustomized(files, beside)
        batch = Batch(files)
        try:
            loaded = list(batch)
        except InputError as refusal:
            raise InputError(*patching, *refusal.findings) from None
        contents = {file.name: file.data for file in loaded}
        documents = cache(lambda name: file_documents(name, contents[name])[0])

        @cache
        def document_of(kind: Kind) -> tuple[Document, Pointer] | None:
            for document in documents(kind.file):
                for item in items_in(document.value) if kind.line in (None, document.line) else ():
                    raw = value_at(document.value, item.pointer)
                    at = () if kind.format == "crd" else kind.pointer
                    if value_at(raw, at) == value_at(kind.document, at):
                        return document, item.pointer
            return None

        def locate(kind: Kind, pointer: Pointer, steps: Steps) -> tuple[str | None, int | None]:
            document, base = document_of(kind) or (None, ())
            if document is None or not document.text:
                return kind.file, kind.line
            at = pointer or (() if kind.format == "crd" else kind.pointer)
            return kind.file, document.line_of(*base, *at)

        kinds = [kind for file in loaded for kind in file.kinds]
        findings = [_for_comparing(each) for each in (*patching, *batch.findings)]
        return cls(kinds, findings, locate, sorted(contents), document_of)

    @classmethod
    def of_kubernetes(cls, release: str) -> Side:
        kinds, name = load([kubernetes_file(release)]).kinds, f"Kubernetes {release_name(release)}"
        minor = int(name.rpartition(".")[2])
        return cls(kinds, (), lambda *_: (None, None), [name], release=Release(minor))

    @classmethod
    def of_import(cls, name: str, kinds: Sequence[Kind], findings: Iterable[FindingJson]) -> Side:
        """Takes a release in the catalog, with the findings on what its import left out."""
        left_out = [
            _for_comparing(code.at(f"When {name} was imported: {x['message']}", file=x["file"]))
            for x in findings
            if (code := import_gap(x))
        ]
        return cls(kinds, left_out, inputs=[name], document_of=lambda _: None)

    @classmethod
    def of_preview(cls, preview: Preview) -> Side:
        """Takes the CRDs of Go or Python models. A change is placed at its field's source line."""
        findings = [each for each in preview.findings if each.severity != "info" or each.code.gap]
        kinds = [kind for crd in preview.crds for kind in load_crd(Document(crd, "")).kinds]
        if not kinds:
            raise InputError(*preview.findings)

        def locate(kind: Kind, pointer: Pointer, steps: Steps) -> tuple[str | None, int | None]:
            name = text(value_at(kind.document, ("metadata", "name")))
            spans = preview.origins.get(name, {}).get(kind.version, {})
            for length in range(len(steps), -1, -1):
                if span := spans.get(path_of(steps[:length])):
                    return span.file, span.line
            return None, None

        return cls(kinds, findings, locate, list(preview.basis.inputs))


def says_no_schema(refusal: InputError, severities: tuple[str, ...] = ("error", "warning")) -> bool:
    """Whether an error says only that the files hold no schema."""
    others = (each for each in refusal.findings if each.code != loading.NOTHING_FOUND)
    return not any(each.severity in severities or each.code.gap == "unread" for each in others)


def import_gap(finding: FindingJson) -> Code | None:
    """The code of an import's finding, if it says that the release may lack something."""
    if finding["code"] == loading.DUPLICATE_KIND.name and "gap" in finding:
        return loading.DUPLICATE_KIND
    if finding["code"] == loading.TEMPLATE_RECOVERED.name:
        return loading.TEMPLATE_RECOVERED
    if (gap := finding.get("gap")) in BLOCKING_GAPS:
        return Code(finding["code"], finding["severity"], finding["explanation"], gap=gap)
    # Releases that were imported before findings had gaps.
    return FILE_UNREADABLE if finding["severity"] == "error" else None


def _for_comparing(finding: Finding) -> Finding:
    """Either of two definitions may be the one that is installed, so neither gives a verdict."""
    if finding.code is not loading.DUPLICATE_KIND:
        return finding
    advice = "Remove one, or name the folder that is meant."
    return replace(finding, code=_CONFLICT, message=finding.message.replace(_WINS, advice))


def _may_hide_kinds(finding: Finding) -> bool:
    is_of_a_known_kind = finding.code in (_CONFLICT, loading.SCHEMA_MALFORMED)
    return not is_of_a_known_kind and (finding.severity == "error" or finding.code.gap == "unread")
