"""Finds the CRDs in files, in the order given, through archives, templates and lists."""

from collections import Counter
from collections.abc import Iterable, Iterator

from schemas.apiserver.strictness import with_repeated_keys
from schemas.documents import Document, ParseBudget, Pointer
from schemas.findings import Finding, InputError
from schemas.loaders.archives import Unpacker
from schemas.loaders.codes import NOTHING_FOUND, SKIPPED
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.detect import file_documents
from schemas.loaders.files import InputFile
from schemas.loaders.items import items_in
from schemas.loaders.lookalikes import is_lookalike


class CrdFiles:
    """Yields where each CRD is, and gathers findings on all that is left out."""

    def __init__(self, files: Iterable[InputFile], findings: Iterable[Finding] = ()) -> None:
        self._files = files
        self.findings = list(findings)
        # The files that hold a CRD.
        self.read: list[str] = []

    def __iter__(self) -> Iterator[tuple[Document, Pointer]]:
        budget = ParseBudget()
        for name, data in Unpacker().flattened(self._files, self.findings):
            try:
                documents, left_out = file_documents(name, data, budget)
            except InputError as unreadable:
                self.findings += unreadable.findings
                continue
            self.findings += left_out
            yield from self._crds_in(name, documents, is_explained=bool(left_out))
        if not self.read:
            faults = [each for each in self.findings if each.severity != "info"]
            raise InputError(*faults, NOTHING_FOUND.at("Found no CRD that could be read."))

    def _crds_in(
        self, name: str, documents: list[Document], is_explained: bool
    ) -> list[tuple[Document, Pointer]]:
        crds, others, line = [], Counter[str](), None
        for document in map(with_repeated_keys, documents):
            for item in items_in(document.value):
                if item.kind == CRD_KIND:
                    crds.append((document, item.pointer))
                elif not is_lookalike(document, item):
                    others[item.kind or "document with no kind"] += 1
                    line = line or document.line
        if crds:
            self.read.append(name)
        if others:
            counts = ", ".join(f"{count} {what}" for what, count in others.items())
            message = f"Not a CRD: {counts}."
            self.findings.append(SKIPPED.at(message, file=name, line=line if crds else None))
        elif not (crds or is_explained):
            self.findings.append(SKIPPED.at("The file holds no object.", file=name))
        return crds
