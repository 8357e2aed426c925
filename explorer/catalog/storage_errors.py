"""Messages for an import that the database or the disk could not store."""

import logging
import re

from explorer.codes import CATALOG_UNAVAILABLE
from schemas.findings import Finding

# In the words of SQLite, PostgreSQL and the system.
_NO_ROOM = re.compile(
    "disk is full|disk I/O error|could not (extend|write)|No space left|File too large|quota"
)


def cause_of(error: Exception) -> str:
    if _NO_ROOM.search(str(error)):
        return "The catalog's disk is full, or cannot be written"
    return "The catalog is not available"


def not_stored(error: Exception) -> Finding:
    """The finding for the pages and the API. The error can name hosts, so it is only logged."""
    logging.getLogger(__name__).error("An import could not be stored: %s", error)
    return CATALOG_UNAVAILABLE.at(f"{cause_of(error)}. The server's log has the details.")
