"""What `check` answers."""

from collections.abc import Sequence
from typing import NamedTuple

from schemas.apiserver.crd.size import Size
from schemas.apiserver.release import MODELLED_RELEASE
from schemas.coverage import Basis, concluded
from schemas.findings import Finding, has_errors, passes
from schemas.json_types import JsonObject


class Verdict(NamedTuple):
    """The result of checking one CRD."""

    # The CRD's metadata.name, or "" if it has none.
    name: str
    findings: list[Finding]
    size: Size
    # For a v1beta1 CRD, the same CRD in v1.
    converted: JsonObject | None
    file: str
    line: int | None

    @property
    def accepted(self) -> bool:
        """The server takes it, and nothing that could change that was left unchecked."""
        return passes(self.findings)

    @property
    def refused(self) -> bool:
        return has_errors(self.findings)

    def to_json(self) -> JsonObject:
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
    """The result of checking every CRD in some files."""

    results: list[Verdict]
    # On files and documents that were left out.
    findings: list[Finding]
    # The files or sources that held the CRDs.
    inputs: Sequence[str] = ()

    def to_json(self) -> JsonObject:
        result = {
            "results": [verdict.to_json() for verdict in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }
        return concluded(result, Basis(self.inputs, answers_as=[MODELLED_RELEASE.server]))
