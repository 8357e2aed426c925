"""The result of a dry run for one object."""

from schemas.apiserver.origins import origin_of
from schemas.documents import Document, Pointer
from schemas.dry_run.kinds import Checked, checked_by
from schemas.findings import Finding, has_errors, passes
from schemas.json_types import JsonObject
from schemas.model import Kind
from schemas.problems import object_path
from schemas.records import record


@record(slots=True)
class Outcome:
    """What the API server would make of one object."""

    document: Document
    line: int
    api_version: str
    kind: str
    name: str
    # What would be stored, less what only a live server adds. Given even when it is refused.
    object: JsonObject | None
    findings: tuple[Finding, ...]
    # The unknown fields, as the server's warnings write them.
    pruned: tuple[str, ...] = ()
    # Into `document`, so they start with ("items", 0) for the first object of a List.
    pruned_pointers: tuple[Pointer, ...] = ()
    # Into `document`: what goes with no warning, such as nulls and a status.
    dropped_pointers: tuple[Pointer, ...] = ()
    # Into `object`.
    defaulted_pointers: tuple[Pointer, ...] = ()
    is_update: bool = False
    # The kind by which it was judged.
    schema: Kind | None = None
    # The paths of the values that are encrypted, or filled in later.
    unknown: tuple[str, ...] = ()
    # Whether it is whole only under its overlays, so that `object` is not what is stored.
    is_base: bool = False
    # Whether it is refused as written, and nothing shows that its variables get filled in.
    is_guessed: bool = False

    @property
    def file(self) -> str:
        return self.document.file

    @property
    def valid(self) -> bool:
        """The server takes it, and nothing that could change that was left unchecked."""
        if self.object is None or self.is_guessed:
            return False
        return not self.findings or passes(self.findings)

    @property
    def refused(self) -> bool:
        return has_errors(self.findings)

    @property
    def checked(self) -> Checked:
        if self.object is None:
            return "none"
        is_partial = self.unknown or self.is_base or self.is_guessed
        return "schema" if is_partial else checked_by(self.schema)

    @property
    def defaulted(self) -> tuple[str, ...]:
        return tuple(map(object_path, self.defaulted_pointers))

    def to_json(self) -> JsonObject:
        return {
            "file": self.file,
            "line": self.line,
            "api_version": self.api_version,
            "kind": self.kind,
            "name": self.name,
            "valid": self.valid,
            "checked": self.checked,
            "operation": "update" if self.is_update else "create",
            "schema": origin_of(self.schema) if self.schema else None,
            "object": self.object,
            "pruned": list(self.pruned),
            "defaulted": list(self.defaulted),
            "unknown": list(self.unknown),
            "findings": [finding.to_json() for finding in self.findings],
        }
