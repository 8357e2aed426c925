"""The one way in which a user's files are written: whole or not at all, and never over an input."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from explorer.codes import CANNOT_WRITE
from schemas.findings import InputError
from schemas.loaders.files import printable


def write_whole(files: Mapping[Path, bytes], inputs: Iterable[str | Path] = ()) -> None:
    """Writes the files. None is replaced until all are on the disk, or if one is among `inputs`."""
    protected = set(filter(None, map(_identity, inputs)))
    for path in files:
        if _identity(path) in protected:
            raise _cannot_write(path, "It is an input of this command, so it was left alone")
    with ExitStack() as pending:
        for path, content in files.items():
            stream = pending.enter_context(replacing(path))
            stream.write(content)
            # Closed now, since an export may have more files than a process may hold open.
            _close_on_disk(stream)


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose content takes the file's place when the block ends without an error.

    The file keeps its mode, owner and links. A `private` one is for its owner alone.
    """
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe has no content to lose, and must not be replaced by a file.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(".partial", ".", target.parent)
        try:
            with os.fdopen(descriptor, "wb") as stream:
                yield stream
                _close_on_disk(stream)
            _put_in_place(Path(name), target, private)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_write(path, error.strerror) from None


def _close_on_disk(stream: IO[bytes]) -> None:
    if not stream.closed:
        stream.flush()
        if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            os.fsync(stream.fileno())
        stream.close()


def _put_in_place(new: Path, target: Path, private: bool) -> None:
    if not target.exists():
        new.chmod(0o600 if private else 0o666 & ~_umask())
        new.replace(target)
        return
    old = target.stat()
    # Opened first, because a rename would also replace a file that is read-only.
    with target.open("r+b") as existing:
        if old.st_nlink > 1 or not _given_owner(new, old):
            _copy_over(new, existing, old.st_size)
            if private:
                target.chmod(0o600)
            return
    new.chmod(0o600 if private else stat.S_IMODE(old.st_mode))
    new.replace(target)


def _given_owner(new: Path, old: os.stat_result) -> bool:
    made = new.stat()
    try:
        if (made.st_uid, made.st_gid) != (old.st_uid, old.st_gid):
            os.chown(new, old.st_uid, old.st_gid)
    except PermissionError:
        return False
    return True


def _copy_over(new: Path, existing: IO[bytes], old_size: int) -> None:
    """Where a rename would break a hard link or change the owner. The room is taken first."""
    descriptor, size = existing.fileno(), new.stat().st_size
    try:
        while (missing := size - os.lseek(descriptor, 0, os.SEEK_END)) > 0:
            os.write(descriptor, bytes(min(missing, 1 << 20)))
    except OSError:
        os.ftruncate(descriptor, old_size)
        raise
    os.lseek(descriptor, 0, os.SEEK_SET)
    with new.open("rb") as content:
        shutil.copyfileobj(content, existing)
    existing.truncate(size)
    _close_on_disk(existing)


def _umask() -> int:
    mask = os.umask(0o077)
    os.umask(mask)
    return mask


def _identity(path: str | Path) -> tuple[int, int] | None:
    """The same for every name of one regular file."""
    try:
        found = Path(path).stat()
    except OSError:
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _cannot_write(path: Path, reason: str | None) -> InputError:
    return InputError(CANNOT_WRITE.at(f"{reason}.", file=printable(str(path))))
