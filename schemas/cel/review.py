"""What the server says of a schema's rules when a CRD is created."""

from __future__ import annotations

from typing import Any

from schemas.cel.results import RuleProblem


def check_rules(schema: dict[str, Any]) -> list[RuleProblem]:
    """The problems of the rules in one version's structural openAPIV3Schema."""
    return []  # Interface only: the checker follows.
