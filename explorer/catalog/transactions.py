"""A lock and a read snapshot, which let several processes share one catalog."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from filelock import FileLock


@contextmanager
def catalog_lock(purpose: str) -> Iterator[None]:
    """A lock for one purpose across all processes and machines, released if its holder dies."""
    if connection.vendor != "postgresql":
        # Beside the database, which DATABASE_URL may put outside the home.
        file = connection.settings_dict["NAME"]
        in_memory = "mode=memory" in str(file) or file == ":memory:"
        with FileLock(f"{settings.DATA_HOME / 'catalog' if in_memory else file}.{purpose}.lock"):
            yield
        return
    key = zlib.crc32(f"crd-explorer {purpose}".encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [key])
    try:
        yield
    finally:
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query within sees the catalog as the first one did. Writers are not held up."""
    with ExitStack() as stack:
        if connection.in_atomic_block:
            pass
        elif connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic())
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        else:
            # The settings make every other transaction take the write lock as it begins.
            sqlite: Any = connection
            sqlite.ensure_connection()
            usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
            try:
                stack.enter_context(transaction.atomic())
            finally:
                sqlite.transaction_mode = usual
        yield
