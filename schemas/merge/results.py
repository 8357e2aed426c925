"""What one engine makes of one object and its patches."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from schemas.documents import Pointer
from schemas.findings import Finding, passes
from schemas.json_types import JsonObject, JsonValue
from schemas.merge.codes import NOT_APPLICABLE
from schemas.merge.inputs import Subject, title_of
from schemas.merge.listing import Line, listing
from schemas.merge.losses import Loss
from schemas.merge.pairing import Difference
from schemas.problems import object_path
from schemas.words import first_few

_LOSSES_NAMED = 3


@dataclass
class Result:
    """The merged object, what the server stores of it, what it lost, and the findings."""

    engine: str
    subject: Subject
    # The merge alone. None where the tool refuses.
    object: JsonValue = None
    # What the API server then keeps. None where it refuses, is not asked, or has no schema here.
    stored: JsonValue = None
    # Into `stored`.
    defaulted: tuple[Pointer, ...] = ()
    findings: list[Finding] = field(default_factory=list)
    difference: Difference = field(default_factory=Difference)
    losses: list[Loss] = field(default_factory=list)
    # What `kubectl apply` sends.
    sent: JsonObject | None = None
    # Among `findings`: the merge keys that the export was made without.
    bad_keys: Sequence[Finding] = ()

    @property
    def applies(self) -> bool:
        return not any(each.code is NOT_APPLICABLE for each in self.findings)

    @property
    def outcome(self) -> str:
        """In a word or two, for a summary."""
        if not self.applies:
            return "does not apply"
        if self.subject.unknown in self.findings:
            return "no schema"
        if self.bad_keys:
            return "lacks a merge key"
        if any(each.severity == "error" for each in self.findings):
            return "refused" if self.object is None else "refused by the server"
        if self.object is None:
            return "removes the object"
        if self.losses:
            return f"loses {len(self.losses):,}"
        return "loses nothing" if passes(self.findings) else "not all judged"

    @property
    def reason(self) -> str:
        """The first error, or else what is lost, or else the first warning."""
        said = {each.severity: each.message for each in reversed(self.findings)}
        if self.object is None:
            return said.get("error") or said.get("info", "")
        return said.get("error") or some_paths(self.losses) or said.get("warning", "")

    def lines(self, with_losses: bool = True) -> list[Line]:
        """What people are shown: the stored object where there is one, with its defaults noted."""
        shown = self.object if self.stored is None else self.stored
        marks = self.difference if with_losses else Difference()
        notes = dict.fromkeys(self.defaulted, "default")
        return [] if shown is None else listing(shown, marks, notes)

    def to_json(self) -> JsonObject:
        return {
            "engine": self.engine,
            "target": title_of(self.subject.manifest),
            "object": self.object,
            "stored": self.stored,
            "defaulted": [object_path(pointer) for pointer in self.defaulted],
            "lost": [loss.path for loss in self.losses],
            "losses": [loss.to_json() for loss in self.losses],
            "sent": self.sent,
            "findings": [finding.to_json() for finding in self.findings],
        }


def some_paths(losses: list[Loss]) -> str:
    """The paths of the first few losses, for a message."""
    return first_few((f"`{loss.path}`" for loss in losses), _LOSSES_NAMED)
