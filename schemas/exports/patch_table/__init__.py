"""Schemas reduced to how their lists merge: the marked fields, and what leads to them."""

from schemas.exports.patch_table.request import Options
from schemas.exports.patch_table.source_code import DEFAULT_PACKAGE
from schemas.exports.patch_table.table import FORMATS, PatchTable, format_for, patch_table
from schemas.exports.patch_table.uniting import Conflict
from schemas.exports.patch_table.verifying import Verification, read_table, verify
from schemas.exports.sources import Source

__all__ = [
    "DEFAULT_PACKAGE",
    "FORMATS",
    "Conflict",
    "Options",
    "PatchTable",
    "Source",
    "Verification",
    "format_for",
    "patch_table",
    "read_table",
    "verify",
]
