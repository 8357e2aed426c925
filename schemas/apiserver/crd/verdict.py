"""Moved to schemas.check.verdict."""

from schemas.check.verdict import Checked, Verdict

__all__ = ["Checked", "Verdict"]
