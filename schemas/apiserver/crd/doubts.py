"""Moved to schemas.check.doubts."""

from schemas.check.doubts import Doubts

__all__ = ["Doubts"]
