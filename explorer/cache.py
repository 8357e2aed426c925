"""The user's cache of what was worked out from CRDs. Any fault in it only costs time."""

import os
import sys
from contextlib import suppress
from functools import cached_property
from io import FileIO
from pathlib import Path

import orjson

import schemas
from schemas.caching.patterns import lazy_pattern

MOST_BYTES = 256 * 1024 * 1024
_DIGEST_BYTES = 32
_ENTRY_OR_DRAFT = lazy_pattern(r"[0-9a-f]{64}(?:\.[0-9]+)?")
# The largest of the layers above the loaders and the CRD check, and so never part of their work.
_NOT_OF_ENTRIES = {
    *("__pycache__", "diff", "dry_run", "exports", "generators", "linting", "merge"),
    *("models_from_crds", "overlays", "rendering", "repository", "review"),
}


def cache_folder() -> Path:
    """Where commands keep what they can make or fetch again."""
    if given := os.environ.get("CRD_EXPLORER_CACHE"):
        return Path(given)
    if sys.platform == "linux":
        # As platformdirs has it, which takes longer to import than the cache saves on one CRD.
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "crd-explorer")
    from platformdirs import user_cache_path

    return user_cache_path("crd-explorer", appauthor=False)


class FolderCache:
    """A file for each entry, which starts with a digest of its name and of the rest."""

    def __init__(self) -> None:
        self._has_missed = False

    def get(self, purpose: str, content: bytes) -> bytes | None:
        if path := self._path(purpose, content):
            with suppress(OSError):
                entry = path.read_bytes()
                result = entry[_DIGEST_BYTES:]
                if entry[:_DIGEST_BYTES] == _digest(path.name.encode(), result):
                    with suppress(OSError):
                        path.touch()
                    return result
            self._has_missed = True
        return None

    def put(self, purpose: str, content: bytes, result: bytes) -> None:
        if path := self._path(purpose, content):
            draft = path.with_suffix(f".{os.getpid()}")
            with suppress(OSError):
                try:
                    draft.write_bytes(_digest(path.name.encode(), result) + result)
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)

    def trim(self) -> None:
        """Removes the entries that were used longest ago, until the rest are within the bound."""
        if not (self._has_missed and self._folder):
            return
        with suppress(OSError), os.scandir(self._folder) as entries:
            room = MOST_BYTES
            # The folder may be a link, or one that the user had for something else.
            own = (each for each in entries if _ENTRY_OR_DRAFT.fullmatch(each.name))
            for entry in sorted(own, key=lambda each: -each.stat().st_mtime):
                room -= entry.stat().st_size
                if room < 0:
                    Path(entry).unlink()

    def _path(self, purpose: str, content: bytes) -> Path | None:
        return self._folder and self._folder / _digest(self._code, purpose.encode(), content).hex()

    @cached_property
    def _folder(self) -> Path | None:
        """None if it cannot be made, or if another user could put a false schema in it."""
        try:
            folder = cache_folder() / "compiled"
            folder.mkdir(0o700, parents=True, exist_ok=True)
            status = folder.stat()
        except (OSError, RuntimeError):
            return None
        if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
            return None
        return folder

    @cached_property
    def _code(self) -> bytes:
        """An entry holds only for the engine that made it, whatever the version's number."""
        parts = [sys.version.encode()]
        # The names of these folders have the versions of the installed packages.
        installed = Path(orjson.__file__).parents[1].iterdir()
        parts += sorted(os.fsencode(x.name) for x in installed if x.name.endswith(".dist-info"))
        for parent, folders, names in os.walk(schemas.__path__[0]):
            folders[:] = sorted(set(folders) - _NOT_OF_ENTRIES)
            for name in sorted(each for each in names if each.endswith((".py", ".json"))):
                with FileIO(f"{parent}{os.sep}{name}") as source:
                    parts.append(source.readall())
        return _digest(*parts)


def _digest(*parts: bytes) -> bytes:
    # Imported here, as it loads OpenSSL, and most runs are too small for the cache.
    from hashlib import sha256

    digest = sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8))
        digest.update(part)
    return digest.digest()
