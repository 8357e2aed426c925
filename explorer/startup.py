"""Loads Django for a command that needs the catalog. Commands that are given files never do."""

import os
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from explorer.codes import CATALOG_UNAVAILABLE
from schemas.findings import Unusable

_APPS_WITH_TABLES = {"explorer": "explorer", "django_tasks_database": "django_tasks_db"}


@contextmanager
def open_catalog() -> Iterator[None]:
    """Creates and migrates the database as needed, and reports its failures as findings."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "explorer.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import InterfaceError, OperationalError

    try:
        django.setup()
        _migrate_if_needed()
    except (OSError, ValueError, ImproperlyConfigured, django.db.Error) as error:
        raise _unavailable(error) from None
    try:
        yield
    except (InterfaceError, OperationalError) as error:
        raise _unavailable(error) from None


def _unavailable(error: Exception) -> Unusable:
    return Unusable(CATALOG_UNAVAILABLE.at(f"The catalog is not available: {str(error).strip()}"))


def _migrate_if_needed() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder
    from filelock import FileLock

    # The lock also covers the first connection, which switches a new SQLite file to WAL.
    with FileLock(settings.DATA_HOME / "migrate.lock"):
        # Comparing names is far quicker than having `migrate` find that it has nothing to do.
        if not _migrations_on_disk() <= MigrationRecorder(connection).applied_migrations().keys():
            call_command("migrate", verbosity=0)


def _migrations_on_disk() -> set[tuple[str, str]]:
    found = set()
    for label, package in _APPS_WITH_TABLES.items():
        spec = find_spec(f"{package}.migrations")
        assert spec and spec.submodule_search_locations
        found |= {
            (label, each.name) for each in pkgutil.iter_modules(spec.submodule_search_locations)
        }
    return found
