"""The result of loading."""

from dataclasses import dataclass, field

from schemas.findings import Finding
from schemas.model import Kind


@dataclass
class Loaded:
    """The kinds that some input defines, and what was found on the way."""

    kinds: list[Kind] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def without_notes(self) -> "Loaded":
        """Drops the info findings, such as on skipped files, which only an import reports."""
        return Loaded(self.kinds, [each for each in self.findings if each.severity != "info"])

    def add(self, other: "Loaded") -> None:
        self.kinds += other.kinds
        self.findings += other.findings
