"""The database's tables."""

from explorer.models.catalog import (
    Document,
    IndexPart,
    IndexRow,
    Kind,
    Original,
    Release,
    Source,
)
from explorer.models.jobs import Job, Seeded, Upload

__all__ = [
    "Document",
    "IndexPart",
    "IndexRow",
    "Job",
    "Kind",
    "Original",
    "Release",
    "Seeded",
    "Source",
    "Upload",
]
