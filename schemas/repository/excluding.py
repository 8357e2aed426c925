"""Matches paths against the patterns of `--exclude`."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError
from schemas.formats.patterns import compile_pattern, pattern_problem

# Marks a pattern that is a regular expression, and no glob.
REGEX = "regex:"

_PART = re.compile(r"\*\*/|\*\*|\*|\?|\[!?\]?[^\]]*\]|.", re.DOTALL)
_WILD = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def excluding_glob(name: str, globs: Iterable[str]) -> str | None:
    """The first glob that matches the path, any folder above it, or the end of either.

    `*` stays within a name, and `**` crosses folders. One that starts with `./` or `/` must match
    from the start of the path.
    """
    path = posixpath.normpath(name)
    return next((glob for glob in globs if _compiled(glob).search(path)), None)


@lru_cache(maxsize=256)
def _compiled(glob: str) -> re.Pattern[str]:
    if glob.startswith(REGEX):
        pattern = glob.removeprefix(REGEX)
    else:
        start = "^" if glob.startswith(("./", "/")) else "(?:^|/)"
        pattern = f"{start}{''.join(map(_part, _PART.findall(posixpath.normpath(glob))))}(?:/|$)"
    # RE2, since a server's users write these too.
    if (compiled := compile_pattern(pattern)) is None:
        message = f"The pattern `{glob}` cannot be used: {pattern_problem(pattern)}."
        raise InputError(BAD_ARGUMENT.at(message))
    return compiled


def _part(written: str) -> str:
    if written in _WILD:
        return _WILD[written]
    if len(written) > 2:
        return f"[^{written[2:]}" if written[1] == "!" else written
    return "".join(x if x.isalnum() or not x.isascii() else f"\\x{ord(x):02x}" for x in written)
