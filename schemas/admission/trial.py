"""A dry run of files: what the command, the API and the page all call."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from schemas.admission.lookup import among, with_kinds_defined_in
from schemas.admission.objects.dry_run import Outcome, dry_run
from schemas.admission.objects.kinds import KindsFor
from schemas.documents import Allowance, Document, decode, read_documents
from schemas.findings import Finding, Unusable
from schemas.loaders import InputFile
from schemas.loaders.archives import Unpacker
from schemas.loaders.codes import SKIPPED

__all__ = ["Trial", "among", "documents_in", "try_files", "with_kinds_defined_in"]

_KUSTOMIZATION = re.compile(r"(^|[/\\])kustomization\.ya?ml$")


@dataclass(frozen=True)
class Trial:
    results: list[Outcome]
    # On files that could not be read.
    findings: list[Finding]

    def to_json(self) -> dict[str, Any]:
        return {
            "results": [outcome.to_json() for outcome in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }


def try_files(
    files: Iterable[InputFile],
    kinds_for: KindsFor,
    old: Iterable[InputFile] = (),
    strict: bool = False,
) -> Trial:
    """A CRD among the manifests serves for a kind that `kinds_for` lacks, as once it is applied."""
    findings: list[Finding] = []
    documents = _without_kustomizations(list(documents_in(files, findings)), findings)
    if findings and not documents:
        raise Unusable(*findings)
    old, unread = list(old), list[Finding]()
    old_documents = list(documents_in(old, unread))
    if unread:
        # Going on would call an update a create.
        raise Unusable(*unread)
    if old and not old_documents:
        old_documents = [Document([], old[0].name)]
    known = with_kinds_defined_in(documents, kinds_for)
    return Trial(dry_run(documents, known, old_documents, strict), findings)


def _without_kustomizations(documents: list[Document], findings: list[Finding]) -> list[Document]:
    """A folder of manifests often has one, which is never sent to a server."""
    own = [each for each in documents if not _KUSTOMIZATION.search(each.file)]
    if not own:
        return documents
    left = dict.fromkeys(each.file for each in documents if _KUSTOMIZATION.search(each.file))
    findings += [SKIPPED.at("A kustomization is not built.", file=file) for file in left]
    return own


def documents_in(files: Iterable[InputFile], findings: list[Finding]) -> Iterator[Document]:
    allowance = Allowance()
    for name, data in Unpacker().flattened(files, findings):
        try:
            yield from read_documents(decode(data, name), name, allowance)
        except Unusable as unreadable:
            findings += unreadable.findings
