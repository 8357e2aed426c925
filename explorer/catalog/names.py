"""What a source or a release may be called: both appear in URLs and in `NAME@RELEASE`."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import PurePosixPath

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

KUBERNETES = "kubernetes"
DEFAULT_RELEASE_NAME = "default"
# What an import can do about a release of its name.
IF_EXISTS = ("add", "replace", "keep-both", "refuse")

_NAME = re.compile(r"\w[\w.+ -]{0,99}")
_SUFFIXES = re.compile(r"(\.(ya?ml|json|pb|zip|tar|tgz|gz|git))+$", re.IGNORECASE)


def checked(name: str, what: str) -> str:
    """The stripped name of a source or a release. Raises `InputError` if it is not allowed."""
    if not _NAME.fullmatch(name.strip()):
        message = (
            f"{name!r} cannot be a {what}'s name. Use up to 100 letters, digits, spaces and "
            "the signs . + - _, starting with a letter or digit."
        )
        raise InputError(BAD_ARGUMENT.at(message))
    return name.strip()


def is_reference(text: str) -> bool:
    """Whether the text has the form `NAME` or `NAME@RELEASE`."""
    return all(map(_NAME.fullmatch, text.split("@", 1)))


def made_from(text: str) -> str:
    """A valid name that resembles `text`, for where the user gave none."""
    return re.sub(r"[^\w.+-]+", "-", text).strip(".+-")[:100]


def made_from_path(path: str) -> str:
    return made_from(_SUFFIXES.sub("", PurePosixPath(path).name)) or "imported"


def unused(stem: str, others: Iterable[str]) -> str:
    """`stem`, or `stem-2`, `stem-3` and so on: the first that is not taken, in any case."""
    taken = {name.lower() for name in others}
    names = (f"{stem[:90]}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.lower() not in taken)
