"""The errors of a base that is only a part of an object, which are no fault of its patches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from schemas.apiserver.codes import INVALID, REQUIRED
from schemas.merge.codes import RESULT_NOT_STORED
from schemas.problems import Problem

# A part lacks fields, and what it has may refer to them, as a mount does to a volume.
OF_A_FRAGMENT = (REQUIRED, INVALID)


def as_notes(errors: Iterable[Problem]) -> Iterator[Problem]:
    """Warnings in place of a fragment's own errors, with one for all the fields that it lacks."""
    errors = list(errors)
    missing = [each for each in errors if each.code is REQUIRED]
    for each in (*missing[:1], *(each for each in errors if each.code is not REQUIRED)):
        message = f"The API server would refuse the base too. {each.message}"
        if each.code is REQUIRED and (more := len(missing) - 1):
            message += f" It lacks {more:,} more field{'s' * (more > 1)}."
        yield replace(each, code=RESULT_NOT_STORED, message=message, server_path=None, remedy=None)
