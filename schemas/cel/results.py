"""What checking and running rules gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from schemas.documents import Pointer
from schemas.findings import Code

# Stands for "there is no old object", since null is a value that an old field can have.
ABSENT: Any = object()

Outcome = Literal["error", "ratcheted", "not-checked"]


@dataclass(frozen=True, slots=True)
class RuleProblem:
    """Something wrong with a rule. The code's severity says whether the CRD is refused."""

    code: Code
    message: str
    # Of the offending keyword, from the version's schema.
    pointer: Pointer
    # As `spec.ports[]`.
    path: str
    # As the server writes it after `openAPIV3Schema.`; empty for the schema itself.
    server_path: str


@dataclass(frozen=True, slots=True)
class Violation:
    """A rule that did not hold for a value, or that could not be run."""

    code: Code
    # The text that the server gives after the path and the value.
    message: str
    # From the value given to `validate`. With a `fieldPath`, it may name an absent field.
    pointer: Pointer
    # As `spec.ports[0]` or `spec.labels[app]`; empty for the value itself.
    server_path: str
    outcome: Outcome = "error"
    # As in the causes of the server's reply.
    reason: str = "FieldValueInvalid"
    rule: str = ""
