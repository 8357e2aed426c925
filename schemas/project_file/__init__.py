"""`crd-explorer.toml`, and the findings that it or a comment says to ignore.

`reading` parses the file and `toml_lines` finds its keys' lines. `ignores` matches findings, to
which `comments` adds what the source says. Here is only what a command needs to tell that there
is nothing of the kind, so that it loads no more.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from stat import S_ISREG

from schemas import limits
from schemas.documents.text import as_utf8
from schemas.findings import InputError

FILE_NAME = "crd-explorer.toml"

_IN_EVERY_COMMENT = b"crd-explorer:"
_WITHOUT_COMMENTS = (".json", ".pb", ".zip", ".tar", ".tgz", ".gz")


def content_with_ignores(name: str, read: Callable[[str], bytes]) -> bytes:
    """A file's content as UTF-8, if a comment in it may ignore a finding, and otherwise nothing."""
    if name and not name.endswith(_WITHOUT_COMMENTS):
        with suppress(InputError):  # The job itself says so.
            if _IN_EVERY_COMMENT in (content := as_utf8(read(name))):
                return content
    return b""


def content_on_disk(name: str) -> bytes:
    """Empty for what is no plain file, as a pipe cannot be read twice, or is too large."""
    with suppress(OSError, ValueError):
        # Without pathlib, which takes longer than reading a small file does.
        status = os.stat(name)  # noqa: PTH116
        if S_ISREG(status.st_mode) and status.st_size <= limits.FILE_BYTES:
            with FileIO(name) as file:
                return file.readall()
    return b""
