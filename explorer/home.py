"""The folder that holds the catalog and the secret key, which only its owner may read."""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

_OURS = ("catalog.sqlite3", "secret-key")


def make_private(home: Path) -> None:
    """Makes the folder if it is missing. One that also holds other files keeps its own mode."""
    home.mkdir(0o700, parents=True, exist_ok=True)
    names = [each.name for each in home.iterdir()]
    ours = [home / name for name in names if name.startswith(_OURS)]
    for path in [*ours, home] if len(ours) == len(names) else ours:
        # Another user's file cannot be changed, and a journal can go at any moment.
        with suppress(OSError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


def create_private(database: Path) -> None:
    """Creates a database file for its owner alone. SQLite gives journals the same mode."""
    # If the file cannot be made, SQLite says why.
    with suppress(OSError):
        database.touch(0o600, exist_ok=False)


def stored_secret_key(home: Path) -> str:
    file = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()
