"""What `check` answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from schemas.apiserver import SERVER
from schemas.apiserver.crd.size import Size
from schemas.coverage import Basis, concluded
from schemas.findings import Finding, has_errors, passes


class Verdict(NamedTuple):
    # The CRD's metadata.name, or "" if it has none.
    name: str
    findings: list[Finding]
    size: Size
    # For a v1beta1 CRD, the same CRD in v1.
    converted: dict[str, Any] | None
    file: str
    line: int | None

    @property
    def accepted(self) -> bool:
        """The server takes it, and nothing that could change that was left unchecked."""
        return passes(self.findings)

    @property
    def refused(self) -> bool:
        return has_errors(self.findings)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "accepted": self.accepted,
            "file": self.file,
            "line": self.line,
            "findings": [finding.to_json() for finding in self.findings],
            "size": self.size.to_json(),
            "converted": self.converted,
        }


class Checked(NamedTuple):
    results: list[Verdict]
    # On files and documents that were left out.
    findings: list[Finding]
    # The files or sources that held the CRDs.
    inputs: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        result = {
            "results": [verdict.to_json() for verdict in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }
        return concluded(result, Basis(self.inputs, answers_as=[SERVER]))
