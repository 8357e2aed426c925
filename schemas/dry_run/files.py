"""The result of a dry run of files, and how the old objects are read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from schemas.coverage import Basis, concluded
from schemas.documents import Document, ParseBudget, decode, read_documents
from schemas.dry_run.manifests import OldObjects
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject
from schemas.loaders import InputFile
from schemas.loaders.archives import Unpacker


@dataclass(frozen=True)
class DryRun:
    results: list[Outcome]
    # On the files and the schemas, and not on one object.
    findings: list[Finding]
    basis: Basis = field(default_factory=Basis)

    def to_json(self) -> JsonObject:
        result = {
            "results": [outcome.to_json() for outcome in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }
        return concluded(result, self.basis)


def old_objects(old: Sequence[InputFile]) -> OldObjects:
    """The stored objects. Raises `InputError` unless all of the files can be read."""
    unread: list[Finding] = []
    documents = list(documents_in(old, unread))
    if faults := [each for each in unread if each.severity != "info"]:
        # Going on would call an update a create.
        raise InputError(*faults)
    return OldObjects(documents or [Document([], each.name) for each in old[:1]])


def documents_in(files: Iterable[InputFile], findings: list[Finding]) -> Iterator[Document]:
    allowance = ParseBudget()
    for name, data in Unpacker().flattened(files, findings):
        try:
            yield from read_documents(decode(data, name), name, allowance)
        except InputError as unreadable:
            findings += unreadable.findings
