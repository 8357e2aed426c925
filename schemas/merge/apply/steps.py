"""One write to an object, and what comes of it."""

from dataclasses import dataclass, field
from typing import Literal

from schemas.documents import Pointer
from schemas.json_types import JsonObject
from schemas.problems import Problem


@dataclass(frozen=True)
class Step:
    """An apply, or an update that replaces the whole object as `kubectl replace` does."""

    manager: str
    object: JsonObject
    force: bool = False
    operation: Literal["apply", "update"] = "apply"


@dataclass(frozen=True, slots=True)
class Conflict:
    # As the server writes it: `.spec.containers[name="a"].image`.
    path: str
    manager: str
    # Into the step's object.
    pointer: Pointer


@dataclass(frozen=True)
class StepOutcome:
    # What is stored, less what only a live server adds. None if the step is refused.
    object: JsonObject | None
    # Their pointers lead into the step's object. Each conflict, forced or not, has one.
    problems: tuple[Problem, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    # What the step took from other managers: by force, or as any update may.
    taken: tuple[Conflict, ...] = ()
    # By pointer into the object as it was last stored: why this step took that away.
    removed: dict[Pointer, str] = field(default_factory=dict)
    # After a refusal, these are the entries that stay in force.
    managed_fields: list[JsonObject] = field(default_factory=list)
    # By pointer into `object`. Whoever owns an atomic list or map owns all that is in it.
    owners: dict[Pointer, list[str]] = field(default_factory=dict)
