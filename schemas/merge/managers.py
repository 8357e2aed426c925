"""Server-side apply by a sequence of named managers, from files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from schemas.dry_run.lookup import Schemas
from schemas.findings import Finding, InputError
from schemas.index.fields import Field
from schemas.json_types import JsonObject
from schemas.loaders import InputFile
from schemas.merge.account import Account
from schemas.merge.apply.history import apply_steps, is_live
from schemas.merge.apply.steps import Conflict, Step, StepOutcome
from schemas.merge.inputs import read_object, subject_of
from schemas.problems import object_path


@dataclass(frozen=True)
class StepRequest:
    """One manager's write, as files."""

    manager: str
    files: Sequence[InputFile]
    force: bool = False
    operation: Literal["apply", "update"] = "apply"


@dataclass(frozen=True)
class StepResult:
    """What one step came to, with its findings at their lines."""

    step: Step
    # Whether it is the object as read from a cluster, and no write.
    is_live: bool
    outcome: StepOutcome
    findings: list[Finding]

    @property
    def title(self) -> str:
        if self.is_live:
            return "The live object"
        verb = "forces" if self.step.force else "applies"
        return f"{self.step.manager} {'updates' if self.step.operation == 'update' else verb}"

    @property
    def verdict(self) -> str:
        """In a word or two, for a summary."""
        outcome = self.outcome
        if count := len(outcome.conflicts):
            return f"{count:,} conflict{'s' * (count > 1)}"
        if outcome.object is None:
            return "refused"
        counts = (("takes", len(outcome.taken)), ("removes", len(outcome.removed)))
        changes = ", ".join(f"{verb} {count:,}" for verb, count in counts if count)
        return changes or ("read" if self.is_live else "stored")

    @property
    def reason(self) -> str:
        errors = (each.message for each in self.findings if each.severity == "error")
        return next(errors, "") or next(iter(self.changes), "")

    @property
    def changes(self) -> list[str]:
        """A sentence for each field that the step removes, or that an update takes."""
        taken = self.outcome.taken if self.step.operation == "update" else ()
        return [
            *(
                f"`{object_path(at)}` is removed: {why}."
                for at, why in self.outcome.removed.items()
            ),
            *(
                f"`{each.path}` is taken from {each.manager}: an update never conflicts."
                for each in taken
            ),
        ]

    def to_json(self) -> dict[str, Any]:
        step, outcome = self.step, self.outcome
        removals = {object_path(at): why for at, why in outcome.removed.items()}
        return {
            "manager": step.manager,
            "force": step.force,
            "operation": step.operation,
            "live": self.is_live,
            "object": outcome.object,
            "defaulted": [object_path(at) for at in outcome.defaulted],
            "conflicts": [_conflict(each) for each in outcome.conflicts],
            "taken": [_conflict(each) for each in outcome.taken],
            "removed": list(removals),
            "removed_because": removals,
            "owners": {object_path(at): list(names) for at, names in outcome.owners.items()},
            "managed_fields": list(outcome.managed_fields),
            "findings": [finding.to_json() for finding in self.findings],
        }


def _conflict(conflict: Conflict) -> dict[str, str]:
    path = object_path(conflict.pointer)
    return {"path": path, "server_path": conflict.path, "manager": conflict.manager}


class Steps:
    """Runs a sequence of writes from files. Raises `InputError` for files that it cannot use."""

    def __init__(self, requests: Sequence[StepRequest], schemas: Schemas) -> None:
        manifests = [read_object(each.files, f"object of {each.manager}") for each in requests]
        self.account = Account(schemas)
        subject = subject_of(manifests[0], self.account.kinds_for, schemas.release)
        if subject.kind is None:
            raise InputError(*self.account.findings, *filter(None, [subject.unknown]))
        self.account.add([subject], manifests, ())
        self.root = Field.root(subject.kind)
        steps = [
            Step(request.manager, manifest.object, request.force, request.operation)
            for request, manifest in zip(requests, manifests, strict=True)
        ]
        outcomes = apply_steps(steps, subject.kind, release=schemas.release)
        self.results = [
            StepResult(
                step,
                step is steps[0] and is_live(step.object),
                outcome,
                [subject.placed(each, manifest) for each in outcome.problems],
            )
            for step, manifest, outcome in zip(steps, manifests, outcomes, strict=True)
        ]

    def to_json(self) -> JsonObject:
        """`object` is what is stored in the end."""
        stored = [each.outcome.object for each in self.results if each.outcome.object is not None]
        results = [each.to_json() for each in self.results]
        answer: JsonObject = {"object": stored[-1] if stored else None, "results": results}
        return self.account.concluded(answer, [self.account.release.server])
