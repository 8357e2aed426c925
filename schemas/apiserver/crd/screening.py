"""Moved to schemas.check.screening."""

from schemas.check.screening import is_outline_accepted

__all__ = ["is_outline_accepted"]
