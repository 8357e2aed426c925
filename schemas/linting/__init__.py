"""Runs the rules of `schemas.lint` for a review: each finding once, with its fixes and proof."""

from schemas.linting.running import Linted, Place, Placed, lint_documents, lint_preview

__all__ = ["Linted", "Place", "Placed", "lint_documents", "lint_preview"]
