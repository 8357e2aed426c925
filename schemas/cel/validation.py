"""Runs a schema's rules over an object."""

from __future__ import annotations

from typing import Any

from schemas.cel.results import ABSENT, Violation
from schemas.documents import Pointer


class Rules:
    def __init__(self, schema: dict[str, Any]) -> None:
        self._schema = schema

    def validate(
        self, value: Any, old: Any = ABSENT, *, at: Pointer = (), ratchet: bool = True
    ) -> list[Violation]:
        """`at` points into the schema, as ("properties", "spec"), when `value` is a default."""
        return []  # Interface only: the evaluator follows.
