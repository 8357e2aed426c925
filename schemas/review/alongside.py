"""Does two unlike pieces of work at once, where the caller has a second core to lend."""

import os
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from schemas.parallel import SECONDS_A_WORKER, spread

_Here = TypeVar("_Here")
_Anywhere = TypeVar("_Anywhere")


def alongside(
    here: Callable[[], _Here], anywhere: Callable[[], _Anywhere], is_worth_it: bool
) -> tuple[_Here, _Anywhere]:
    """The results of both. `here` runs in this process, and `anywhere` as `spread` describes."""
    home = os.getpid()
    results: list[_Here] = []
    errors: list[Exception] = []
    other = cache(anywhere)

    def turn(_: int) -> list[_Anywhere]:
        """Any process may get either turn, so the work goes by the process."""
        if os.getpid() != home or results or errors:
            return [other()]
        try:
            results.append(here())
        except Exception as error:
            # Workers would try it again, and it may have had effects.
            errors.append(error)
        return []

    turns = spread(turn, range(2), lambda _: SECONDS_A_WORKER * is_worth_it)
    if errors:
        raise errors[0]
    return results[0] if results else here(), next(x for each in turns for x in each)
