"""The errors of a base that is only a part of an object, which are no fault of its patches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from schemas.apiserver.codes import INVALID, REQUIRED
from schemas.findings import Finding
from schemas.merge.codes import RESULT_NOT_STORED
from schemas.paths import without_indexes
from schemas.problems import Problem

# A part lacks fields, and what it has may refer to them, as a mount does to a volume.
_OF_A_FRAGMENT = (REQUIRED, INVALID)


def fault_of(error: Problem | Finding) -> str | None:
    """What an error has in common with its like in any item. None if no fragment may have it."""
    return without_indexes(error.message) if error.code in _OF_A_FRAGMENT else None


def as_notes(errors: Iterable[Problem]) -> Iterator[Problem]:
    """Warnings in place of a fragment's own errors, with one for all the fields that it lacks."""
    errors = list(errors)
    missing = [each for each in errors if each.code is REQUIRED]
    for each in (*missing[:1], *(each for each in errors if each.code is not REQUIRED)):
        message = f"The API server would refuse the base too. {each.message}"
        if each.code is REQUIRED and (more := len(missing) - 1):
            message += f" It lacks {more:,} more field{'s' * (more > 1)}."
        yield replace(each, code=RESULT_NOT_STORED, message=message, server_path=None, remedy=None)
