"""What `check` answers."""

from dataclasses import dataclass
from typing import Any

from schemas.admission.crds.size import Size
from schemas.findings import Finding, has_errors


@dataclass(frozen=True)
class Verdict:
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
        return not has_errors(self.findings)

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


@dataclass(frozen=True)
class Checked:
    results: list[Verdict]
    # On files that could not be read.
    findings: list[Finding]

    def to_json(self) -> dict[str, Any]:
        return {
            "results": [verdict.to_json() for verdict in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }
