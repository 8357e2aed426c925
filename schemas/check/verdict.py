"""What `check` answers."""

from collections.abc import Sequence
from typing import NamedTuple

from schemas.apiserver.crd.size import Size
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.check.releases import Support, oldest_of, support_json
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
    # Of each release that was tried, whether it accepts the CRD.
    releases: Support
    is_update: bool = False
    # The kind that it defines.
    kind: str = ""

    @property
    def oldest(self) -> Release | None:
        """The first of those releases to accept it."""
        return oldest_of(self.releases)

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
            "kind": self.kind,
            "accepted": self.accepted,
            "update": self.is_update,
            "oldest": self.oldest and str(self.oldest),
            "releases": support_json(self.releases),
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
    # Those on each of which a CRD had to pass.
    releases: Sequence[Release] = (MODELLED_RELEASE,)

    def to_json(self) -> JsonObject:
        result: JsonObject = {
            "kubernetes": [str(each) for each in self.releases],
            "results": [verdict.to_json() for verdict in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }
        return concluded(result, Basis(self.inputs, answers_as=[x.server for x in self.releases]))
