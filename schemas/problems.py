"""What a stage objects to, and the ways in which the API server writes a place."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from typing import Any

from schemas.documents import Pointer
from schemas.findings import Code

_SHOWN_CHARACTERS = 80


@dataclass(frozen=True, slots=True)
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

    def below(self, pointer: Pointer, server_path: str) -> Problem:
        """The same problem, seen from the whole of which the check was given a part."""
        inner = self.server_path
        joint = "." if inner and not inner.startswith(("[", ".")) else ""
        outer = None if inner is None else server_path + joint + inner
        return replace(self, pointer=pointer + self.pointer, server_path=outer)


class LimitReached(Exception):
    """The text is the message of the finding."""


class MapKey(str):
    """A step through `additionalProperties`, which some of the server's checks put in brackets."""

    __slots__ = ()


def object_path(pointer: Pointer) -> str:
    """As the server's warnings write it: `spec.items[0].kind`."""
    return _joined(pointer, int)


def keyed_path(pointer: Pointer) -> str:
    """As the checks of lists and embedded resources write it: `spec.byName[web].kind`."""
    return _joined(pointer, int | MapKey)


def _joined(pointer: Pointer, bracketed: Any) -> str:
    steps = (f"[{step}]" if isinstance(step, bracketed) else f".{step}" for step in pointer)
    return "".join(steps).removeprefix(".")


def subject(pointer: Pointer) -> str:
    return object_path(pointer) or "The object"


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
