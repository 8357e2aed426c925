"""What a merge or a sequence of steps rests on, and the findings that belong to no one result."""

from collections.abc import Iterable, Sequence

from schemas.apiserver.origins import schema_use
from schemas.coverage import Basis, concluded
from schemas.documents import Document
from schemas.dry_run.lookup import Schemas, schema_findings, with_kinds_defined_in
from schemas.dry_run.manifests import Manifest
from schemas.findings import Finding
from schemas.json_types import JsonObject, sequence
from schemas.merge.inputs import Subject
from schemas.model import Kind

# The releases that the engines are tested against.
KUBECTL, KUSTOMIZE = "kubectl 1.34", "kustomize 5.8"


class Account:
    """The schemas and files that a merge used, and the findings about them."""

    def __init__(self, schemas: Schemas, beside: Sequence[Document] = ()) -> None:
        """A CRD among the documents `beside` is a schema too."""
        self._schemas, self.release = schemas, schemas.release
        self.kinds_for = with_kinds_defined_in(beside, schemas)
        self.kinds: list[Kind] = []
        self.findings = list(schemas.given.findings)
        self._files: list[str] = []

    def add(
        self, subjects: Iterable[Subject], read: Iterable[Manifest], findings: Iterable[Finding]
    ) -> None:
        """The objects that were merged into, all that were read, and what is said of them."""
        documents = {id(each.document): each.document for each in read}.values()
        self.kinds = list(dict.fromkeys(each.kind for each in subjects if each.kind))
        self._files = [each.file for each in documents]
        self.findings += [
            *self._schemas.unused(self.kinds),
            *schema_findings(self.kinds, self.kinds_for, self.release),
            *(finding for each in documents for finding in each.findings),
            *findings,
        ]

    def concluded(self, result: JsonObject, tools: Iterable[str]) -> JsonObject:
        """A job's JSON with these findings, its coverage and whether it passed."""
        findings = [*(each.to_json() for each in self.findings), *sequence(result.get("findings"))]
        basis = Basis(self._files, map(schema_use, self.kinds), tools)
        return concluded(result | {"findings": findings}, basis)
