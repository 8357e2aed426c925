"""The patch table: schemas reduced to their merge markers, and the fields that lead to them."""

from schemas.exports.patch_table.reading import Options
from schemas.exports.patch_table.table import patch_table
from schemas.exports.patch_table.verifying import read_table, verify
from schemas.exports.sources import Source

__all__ = ["Options", "Source", "patch_table", "read_table", "verify"]
