"""Moved to schemas.check.inputs."""

from schemas.check.inputs import CrdFiles

__all__ = ["CrdFiles"]
