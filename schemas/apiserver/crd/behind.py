"""Moved to schemas.check.kinds."""

from schemas.check.kinds import crd_findings, crd_refusals

__all__ = ["crd_findings", "crd_refusals"]
