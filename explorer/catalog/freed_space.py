"""A deleted row stays in the database's files until they are written anew."""

from contextlib import suppress
from typing import Any

from django.db import Error as DatabaseError
from django.db.migrations.recorder import MigrationRecorder

# Stands among the applied migrations, which each start reads anyway, until the work is done.
OWED = ("explorer_owed", "vacuum")
_TABLES = ", ".join(f"explorer_{name}" for name in ("original", "upload", "release", "kind", "job"))


def owe(connection: Any) -> None:
    """For the transaction that deletes the rows, within which no database rewrites its files."""
    MigrationRecorder(connection).record_applied(*OWED)


def clear(connection: Any) -> None:
    """If it is killed or the disk is too full, it stays owed, and the catalog is usable."""
    is_sqlite = connection.vendor == "sqlite"
    with suppress(DatabaseError):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM" if is_sqlite else f"VACUUM FULL {_TABLES}")
            if is_sqlite:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        MigrationRecorder(connection).record_unapplied(*OWED)
