"""The one way in which every part of the product reports something."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal, NamedTuple, NotRequired, TypedDict

from schemas.json_types import JsonObject
from schemas.records import record

Severity = Literal["error", "warning", "info"]
# What a finding says was left out of an answer:
#   unread     input that is meant for this job, and could not be read or used whole
#   unjudged   input that was read, where a check that could change the verdict did not run
#   skipped    input that is not meant for this job, such as a Service among CRDs
#   unchecked  a stated limit of the answer, such as what only a cluster knows
Gap = Literal["unread", "unjudged", "skipped", "unchecked"]
BLOCKING_GAPS: tuple[Gap, ...] = ("unread", "unjudged")
_severity = attrgetter("code.severity")


class Edit(NamedTuple):
    """Replaces a stretch of a file. Positions count characters from 1; the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Fix(NamedTuple):
    """Edits that would mend a finding."""

    title: str
    edits: tuple[Edit, ...] = ()
    # The way of holding free-form data that the fix switches to, if it is such a fix.
    way: str | None = None
    # Whether it leaves every stored object valid and unchanged. None where that is not known.
    is_safe: bool | None = None

    def to_json(self) -> JsonObject:
        edits = [edit._asdict() for edit in self.edits]
        safety = {} if self.is_safe is None else {"safe": self.is_safe}
        return {"title": self.title, "edits": edits, "way": self.way, **safety}


class Proof(NamedTuple):
    """A request that shows a finding's harm, and what a dry run of it gave."""

    summary: str
    # The name of the CRD that the object belongs to.
    crd: str
    object: JsonObject
    # For an update, the stored object. For an apply, what another manager applied before.
    old: JsonObject | None
    outcome: Literal["accepted", "refused", "conflict"]
    stored: JsonObject | None
    errors: tuple[str, ...] = ()
    # A create or update, or a server-side apply: of the object, or of its status subresource.
    via: Literal["write", "status", "apply", "apply-status"] = "write"

    def to_json(self) -> JsonObject:
        return self._asdict() | {"errors": list(self.errors)}


@dataclass(frozen=True, slots=True)
class Code:
    """A kind of finding. Each feature declares its own in a module named `codes`."""

    name: str
    severity: Severity
    explanation: str
    gap: Gap | None = field(default=None, kw_only=True)

    def at(
        self,
        message: str,
        *,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        path: str | None = None,
        fixes: Iterable[Fix] = (),
        server_path: str | None = None,
    ) -> Finding:
        """A finding of this kind."""
        return Finding(self, message, path, file, line, column, tuple(fixes), server_path)


@record(slots=True)
class Finding:
    """One thing that a job reports, with its position where that is known."""

    code: Code
    message: str
    path: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    fixes: tuple[Fix, ...] = ()
    # The place as the API server's own error would name it, where the server would give one.
    server_path: str | None = None
    proof: Proof | None = field(default=None, compare=False, kw_only=True)

    @property
    def severity(self) -> Severity:
        return self.code.severity

    def to_json(self) -> JsonObject:
        """The finding with the keys of `FindingJson`."""
        code = self.code
        written: JsonObject = {
            "code": code.name,
            "severity": code.severity,
            "message": self.message,
            "path": self.path,
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "fixes": [fix.to_json() for fix in self.fixes] if self.fixes else [],
            "explanation": code.explanation,
        }
        if self.server_path is not None:
            written["server_path"] = self.server_path
        if code.gap:
            written["gap"] = code.gap
        if self.proof:
            written["proof"] = self.proof.to_json()
        return written


class FindingJson(TypedDict):
    """A finding as a job's JSON has it."""

    code: str
    severity: Severity
    message: str
    path: str | None
    file: str | None
    line: int | None
    column: int | None
    fixes: list[JsonObject]
    explanation: str
    server_path: NotRequired[str]
    gap: NotRequired[Gap]
    proof: NotRequired[JsonObject]


class InputError(Exception):
    """Input that cannot be worked on: exit status 2 in the command, 4xx in the API."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__("; ".join(finding.message for finding in findings))
        self.findings = findings


class NotFound(InputError):
    """A name that matches no source, kind or field."""


def has_errors(findings: Iterable[Finding]) -> bool:
    """Whether any finding is an error. `passes` also asks that nothing was left out."""
    return "error" in map(_severity, findings)


def passes(findings: Iterable[Finding]) -> bool:
    """Whether one object or CRD may be called valid: no error, and all of it read and judged."""
    for each in findings:
        if each.code.severity == "error" or each.code.gap in BLOCKING_GAPS:
            return False
    return True
