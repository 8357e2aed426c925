"""Loads Django and migrates the catalog. Commands that are given files never call this."""

import atexit
import os
import pkgutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from types import ModuleType

from explorer.catalog.storage_errors import cause_of
from explorer.codes import CATALOG_UNAVAILABLE
from schemas.findings import InputError


@contextmanager
def open_catalog(*, every_app: bool = False) -> Iterator[None]:
    """Creates and migrates the database as needed, and reports its failures as findings.

    `every_app` also makes the tables for login, which takes a second.
    """
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "explorer.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured

    try:
        django.setup()
        _migrate_if_needed(every_app)
    except (OSError, ValueError, ImproperlyConfigured, django.db.Error) as error:
        raise _unavailable(error) from None
    atexit.unregister(_checkpoint_sqlite)
    atexit.register(_checkpoint_sqlite)
    try:
        yield
    except django.db.Error as error:
        raise _unavailable(error) from None


def _unavailable(error: Exception) -> InputError:
    return InputError(CATALOG_UNAVAILABLE.at(f"{cause_of(error)}: {' '.join(str(error).split())}"))


def _checkpoint_sqlite() -> None:
    """Moves SQLite's latest changes into its main file, which people copy alone."""
    from django.db import Error, connection

    if connection.vendor == "sqlite" and not connection.is_in_memory_db():  # type: ignore[attr-defined]
        with suppress(Error), closing(connection), connection.cursor() as cursor:
            # If another process is at work, that one does this as it ends.
            cursor.execute("PRAGMA busy_timeout=0")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _migrate_if_needed(every_app: bool) -> None:
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder

    from explorer import migrations
    from explorer.access import migrations as login_migrations
    from explorer.catalog import vacuum
    from explorer.catalog.transactions import catalog_lock

    # The lock also covers the first connection, which switches a new SQLite file to WAL.
    with catalog_lock("migrate"):
        # Comparing names is far quicker than having `migrate` find that it has nothing to do.
        applied = MigrationRecorder(connection).applied_migrations().keys()
        if vacuum.PENDING in applied:
            vacuum.run(connection)
        of_login = _names("access", login_migrations)
        if of_login & applied and not of_login <= applied:
            # Even with login off, since an older version left tokens in clear.
            with _login_apps():
                _migrate()
            _checkpoint_sqlite()
        elif every_app:
            _migrate()
        elif not _names("explorer", migrations) <= applied:
            _migrate("explorer")


def _names(app: str, package: ModuleType) -> set[tuple[str, str]]:
    return {(app, each.name) for each in pkgutil.iter_modules(package.__path__)}


@contextmanager
def _login_apps() -> Iterator[None]:
    from django.apps import apps
    from django.conf import settings

    apps.set_installed_apps(dict.fromkeys([*settings.INSTALLED_APPS, *settings.LOGIN_APPS]))
    try:
        yield
    finally:
        apps.unset_installed_apps()


def _migrate(*app: str) -> None:
    from django.core.management import call_command
    from django.db import connection, transaction

    # Django records a migration after committing it, and a kill in between would leave a database
    # that never opens again. SQLite's checks can only be put off beforehand.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command("migrate", *app, verbosity=0)
