"""The patch table: schemas reduced to their merge markers, and the fields that lead to them."""

from schemas.exports.patch_table.options import Options
from schemas.exports.patch_table.source_code import DEFAULT_PACKAGE
from schemas.exports.patch_table.table import FORMATS, PatchTable, format_for, patch_table
from schemas.exports.patch_table.verifying import read_table, verify
from schemas.exports.sources import Source

__all__ = [
    "DEFAULT_PACKAGE",
    "FORMATS",
    "Options",
    "PatchTable",
    "Source",
    "format_for",
    "patch_table",
    "read_table",
    "verify",
]
