"""Helpers for wording the errors of a CRD."""

from collections.abc import Iterable

from schemas.findings import Code
from schemas.problems import Problem, object_path
from schemas.spelling import did_you_mean


def refusal(code: Code, message: str, *pointer: str | int, server: str | None = None) -> Problem:
    """An error outside a schema. `server` is for a place that the server calls something else."""
    return Problem(code, message, pointer, object_path(pointer) if server is None else server)


def listed(words: Iterable[str], last: str = "and") -> str:
    """Joins the words as "a, b and c"."""
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def suggestion(written: str, names: Iterable[str], otherwise: str) -> str:
    """A sentence that offers the nearest name, or the other advice if none is near."""
    return did_you_mean(written, names).strip() or otherwise
