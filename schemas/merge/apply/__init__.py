"""Server-side apply: who owns each field, which changes conflict, and what is stored."""

from schemas.merge.apply.history import apply_steps, is_live
from schemas.merge.apply.steps import Conflict, Step, StepOutcome
from schemas.merge.apply.two_files import applied_in_turn, as_written

__all__ = [
    "Conflict",
    "Step",
    "StepOutcome",
    "applied_in_turn",
    "apply_steps",
    "as_written",
    "is_live",
]
