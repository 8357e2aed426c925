"""The result of a comparison, and the changes in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from schemas import paths
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.coverage import Basis, concluded
from schemas.diff.codes import ChangeCode
from schemas.documents import Pointer
from schemas.findings import Finding, FindingJson
from schemas.json_types import JsonObject, JsonValue
from schemas.model import Kind
from schemas.reports import findings_in

# Property names, with paths.ITEMS and paths.VALUES for elements.
Steps = tuple[str, ...]
GATES = ("changes", "manifests")
STATUSES = ("breaking", "accepted", "harmless")


def path_of(steps: Steps) -> str:
    """Writes steps as a schema path, such as `spec.ports[].name`."""
    path = paths.ROOT
    for step in steps:
        path = (paths.element if step in paths.ELEMENT_KEYWORDS else paths.child)(path, step)
    return path


@dataclass(frozen=True, slots=True)
class Delta:
    """A difference between two schemas, before it is known which kinds it belongs to."""

    code: ChangeCode
    # What changed, as a clause that names neither the kind nor the path.
    what: str
    before: JsonValue = None
    after: JsonValue = None
    # The consequence, where it is more exact than the code's.
    effect: str = ""
    # From the definition that has it, or else from the kind's root.
    steps: Steps = ()
    # Points into the new document, at what changed or at its parent.
    pointer: Pointer = ()
    # What to report instead where a parent is atomic.
    if_atomic: Delta | None = None


@dataclass(frozen=True, slots=True)
class KindPath:
    """A schema path in a pair of kinds. A kind that is on one side only is both of the pair."""

    old: Kind
    new: Kind
    steps: Steps = ()

    @property
    def path(self) -> str:
        return path_of(self.steps)

    def to_json(self) -> JsonObject:
        kind = self.new
        return {"group": kind.group, "version": kind.version, "kind": kind.name, "path": self.path}


@dataclass(frozen=True, slots=True)
class Example:
    """An object that the old schema keeps whole, and that the new one refuses or prunes."""

    # With the new side's apiVersion, ready for a dry run against the new schema.
    object: JsonObject
    # "refused" or "pruned", and the dry run's own words.
    outcome: str
    message: str
    # Where only an update shows the change: the object that it replaces.
    stored: JsonObject | None = None

    def to_json(self) -> JsonObject:
        return {name: getattr(self, name) for name in ("object", "stored", "outcome", "message")}


@dataclass(frozen=True, slots=True)
class Change:
    """A difference, with the kinds and paths that have it and the line that makes it."""

    delta: Delta
    # One path, or for a shared definition the nearest in each kind, the shortest first.
    places: tuple[KindPath, ...]
    definition: str | None = None
    file: str | None = None
    line: int | None = None
    accepted: bool = False
    example: Example | None = None
    # The side that `file` is on.
    side: str = "new"

    @property
    def code(self) -> ChangeCode:
        return self.delta.code

    @property
    def place(self) -> KindPath:
        return self.places[0]

    @property
    def breaking(self) -> bool:
        return self.code.breaking

    @property
    def status(self) -> str:
        """One of `breaking`, `accepted` and `harmless`."""
        return "harmless" if not self.breaking else "accepted" if self.accepted else "breaking"

    @property
    def effect(self) -> str:
        return self.delta.effect or self.code.effect

    @property
    def message(self) -> str:
        return f"{self.delta.what}, so {self.effect}."

    def to_json(self) -> JsonObject:
        return self.place.to_json() | {
            "code": self.code.name,
            "breaking": self.breaking,
            "message": self.message,
            "what": self.delta.what,
            "effect": self.effect,
            "explanation": self.code.explanation,
            "category": self.code.category,
            "before": self.delta.before,
            "after": self.delta.after,
            "old_api_version": self.place.old.api_version,
            "file": self.file,
            "line": self.line,
            "side": self.side,
            "definition": self.definition,
            "reaches": [each.to_json() for each in self.places] if self.definition else [],
            "accepted": self.accepted,
            "example": self.example.to_json() if self.example else None,
        }


@dataclass(frozen=True, slots=True)
class ManifestImpact:
    """What the upgrade does to one manifest."""

    file: str
    line: int
    api_version: str
    kind: str
    name: str
    # "refused", "pruned", "changed" or "unchanged"; "invalid" if the old side refuses it too; or
    # "skipped" if its kind was not compared.
    outcome: str
    # Each with the line of the manifest that it concerns.
    findings: tuple[Finding, ...] = ()
    # Whether it is "changed" in that only the new side takes it.
    is_mended: bool = False
    # The server's warning, if its version is deprecated.
    deprecation: Finding | None = None
    # The paths of the values that SOPS or Flux supply.
    unknown: tuple[str, ...] = ()

    @property
    def is_harmed(self) -> bool:
        """Whether the upgrade makes the server refuse it, prune it or store it otherwise."""
        return self.outcome in ("refused", "pruned", "changed") and not self.is_mended

    def to_json(self) -> JsonObject:
        names = ("file", "line", "api_version", "kind", "name", "outcome")
        return {name: getattr(self, name) for name in names} | {
            "harmed": self.is_harmed,
            "deprecation": self.deprecation.message if self.deprecation else None,
            "findings": [finding.to_json() for finding in self.findings],
        }


@dataclass(frozen=True)
class Comparison:
    """Every change between two sides, with the findings on reading them."""

    # Breaking first, then accepted, then harmless.
    changes: list[Change]
    findings: list[Finding]
    # How many descriptions differ. They are among `changes` only on request.
    descriptions: int
    # How many pairs of schemas were compared.
    compared: int
    manifests: list[ManifestImpact] | None
    # The changes that a filter leaves out.
    hidden: list[Change]
    basis: Basis
    # "old" or "new", for each finding that is on one side's files alone.
    sides: dict[Finding, str]
    # Those that had to take the new CRDs.
    releases: Sequence[Release] = (MODELLED_RELEASE,)
    # What decides the verdict: one of GATES.
    gate: str = GATES[0]

    @property
    def harmed(self) -> list[ManifestImpact]:
        return [each for each in self.manifests or () if each.is_harmed]

    @property
    def deprecations(self) -> dict[str, list[ManifestImpact]]:
        """Each of the server's warnings on a deprecated version, with the objects that get it."""
        found: dict[str, list[ManifestImpact]] = {}
        for each in self.manifests or ():
            if each.deprecation:
                version, words = each.api_version, each.deprecation.message
                named = words if version in words else f"{version} {each.kind}: {words}"
                found.setdefault(named, []).append(each)
        return found

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(change.status for change in self.changes)
        return {
            **{status: counts[status] for status in STATUSES},
            "descriptions": self.descriptions,
            "compared": self.compared,
            "hidden": len(self.hidden),
            "hidden_breaking": sum(each.status == "breaking" for each in self.hidden),
        }

    @cached_property
    def conclusion(self) -> JsonObject:
        """The `findings`, `coverage` and `passed` of its JSON."""
        findings = [each.to_json() | {"side": self.sides.get(each)} for each in self.findings]
        failed = self.harmed if self.gate == "manifests" else self.summary["breaking"]
        return concluded({"findings": findings}, self.basis, bool(failed))

    @property
    def listed_findings(self) -> list[FindingJson]:
        """The findings for people. Files that hold no schema are only counted, in `coverage`."""
        return [each for each in findings_in(self.conclusion) if each["code"] != "skipped"]

    @property
    def fails(self) -> bool:
        return not self.conclusion["passed"]

    def to_json(self) -> JsonObject:
        impacts = self.manifests
        result: JsonObject = {
            "kubernetes": [str(each) for each in self.releases],
            "gate": self.gate,
            "changes": [change.to_json() for change in self.changes],
            "summary": self.summary,
            "manifests": None if impacts is None else [impact.to_json() for impact in impacts],
        }
        return result | self.conclusion
