"""Rewrites the database's files, in which deleted rows would otherwise stay readable."""

from contextlib import suppress

from django.db import Error as DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.recorder import MigrationRecorder

# Stands among the applied migrations, which each start reads anyway, until the work is done.
PENDING = ("explorer_owed", "vacuum")
_TABLES = ", ".join(f"explorer_{name}" for name in ("original", "upload", "release", "kind", "job"))


def mark_pending(connection: BaseDatabaseWrapper) -> None:
    """Records that a vacuum is needed. None can run within the transaction that deletes."""
    MigrationRecorder(connection).record_applied(*PENDING)


def run(connection: BaseDatabaseWrapper) -> None:
    """Vacuums. If it is killed or the disk is too full, the next start tries again."""
    is_sqlite = connection.vendor == "sqlite"
    with suppress(DatabaseError):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM" if is_sqlite else f"VACUUM FULL {_TABLES}")
            if is_sqlite:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        MigrationRecorder(connection).record_unapplied(*PENDING)
