"""What the stages give back, and the ways in which one place in a CRD is written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from schemas import paths
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.problems import object_path
from schemas.spelling import did_you_mean

SCHEMA_KEY = "openAPIV3Schema"
_NAMED = ("properties", "definitions", "dependencies", "patternProperties")


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding that has no file or line yet."""

    code: Code
    message: str
    # From the CRD, or from the part of it that the stage was given.
    pointer: Pointer
    server_path: str | None = None
    # The schema path, where it is not the one that the pointer leads to.
    path: str | None = None

    def below(self, pointer: Pointer, server_path: str) -> "Problem":
        """The same problem, seen from the whole of which the stage was given a part."""
        inner = self.server_path
        joint = "." if inner and not inner.startswith(("[", ".")) else ""
        outer = None if inner is None else server_path + joint + inner
        return Problem(self.code, self.message, pointer + self.pointer, outer, self.path)


def refusal(code: Code, message: str, *pointer: str | int, server: str | None = None) -> Problem:
    """An error outside a schema. `server` is for a place that the server calls something else."""
    return Problem(code, message, pointer, object_path(pointer) if server is None else server)


def server_schema_path(pointer: Pointer) -> str:
    """A pointer into a schema as the server's errors write it: `properties[spec].type`."""
    steps = (
        object_path((keyword,)) + ("" if name is None else f"[{name}]")
        for keyword, name in _keywords(pointer)
    )
    return ".".join(steps).replace(".[", "[")


def schema_path(pointer: Pointer) -> str:
    """The path of the field that a pointer into a schema is about: `spec.ports[].name`."""
    path = paths.ROOT
    for keyword, name in _keywords(pointer):
        if keyword == "properties" and name is not None:
            path = paths.child(path, str(name))
        elif keyword in ("items", "additionalProperties") and name is None:
            path = paths.element(path, paths.ITEMS if keyword == "items" else paths.VALUES)
        elif keyword not in ("allOf", "anyOf", "oneOf", "not") and not isinstance(keyword, int):
            break
    return path


def _keywords(pointer: Pointer) -> Iterator[tuple[str | int, str | int | None]]:
    steps = iter(pointer)
    for keyword in steps:
        yield keyword, next(steps, None) if keyword in _NAMED else None


def listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def suggestion(written: str, names: Iterable[str], otherwise: str) -> str:
    """A sentence that offers the nearest name, or the other advice if none is near."""
    return did_you_mean(written, names).strip() or otherwise
