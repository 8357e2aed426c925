"""A finding that has no position yet, and the ways in which the API server writes a path."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace
from types import UnionType
from typing import Literal, NamedTuple

from schemas.documents import Pointer
from schemas.findings import Code
from schemas.records import record

_SHOWN_CHARACTERS = 80
_as_json = json.JSONEncoder(ensure_ascii=False).encode

# The inputs of a merge. For `kubectl apply` the base is the live object, and the patch the new one.
Side = Literal["base", "patch", "last-applied"]


class Remedy(NamedTuple):
    """A fix that has no file or line yet. Its action is taken at the problem's pointer."""

    title: str
    action: Literal["write", "remove"] | None = None
    # The JSON to write.
    text: str = ""


@record(slots=True)
class Problem:
    """A finding that has no file or line yet."""

    code: Code
    message: str
    # From the value or schema that the check was given.
    pointer: Pointer = ()
    # Empty where the server's error names no field, and None where the server gives no error.
    server_path: str | None = None
    # The finding's path, where it is not the one that the pointer leads to.
    path: str | None = None
    # In a merge, the input that the pointer leads into.
    side: Side = "patch"
    # The source of the CEL rule that it is about, if any.
    rule: str = ""
    remedy: Remedy | None = None

    def below(self, pointer: Pointer, server_path: str) -> Problem:
        """The same problem, seen from the whole of which the check was given a part."""
        inner = self.server_path
        joint = "." if inner and not inner.startswith(("[", ".")) else ""
        outer = None if inner is None else server_path + joint + inner
        return replace(self, pointer=pointer + self.pointer, server_path=outer)


def refuses(problems: Iterable[Problem]) -> bool:
    """Whether any of the problems is an error."""
    return any(each.code.severity == "error" for each in problems)


class LimitReached(Exception):
    """Raised when input is too large or too deep to work on. Its text is the finding's message."""


class MapKey(str):
    """A step through `additionalProperties`, which some of the server's checks put in brackets."""

    __slots__ = ()


def object_path(pointer: Pointer) -> str:
    """A path as the server's warnings write it: `spec.items[0].kind`."""
    return _joined(pointer, int)


def keyed_path(pointer: Pointer) -> str:
    """A path as the checks of lists and embedded resources write it: `spec.byName[web].kind`."""
    return _joined(pointer, int | MapKey)


def _joined(pointer: Pointer, bracketed: type | UnionType) -> str:
    path = ""
    for step in pointer:
        path += f"[{step}]" if isinstance(step, bracketed) else f".{step}"
    return path.removeprefix(".")


def subject(pointer: Pointer) -> str:
    """The path with which a message starts, or "The object" for the root."""
    return object_path(pointer) or "The object"


def shown(value: object) -> str:
    """A value as JSON for a message, cut short if it is long."""
    text = _as_json(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
