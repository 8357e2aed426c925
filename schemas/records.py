"""`record` makes a dataclass that is frozen to the type checker only.

One that is frozen at run time takes four times as long to make, which shows where a run makes
one for each object or finding.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

_Record = TypeVar("_Record")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(
    *, slots: bool = False, kw_only: bool = False
) -> Callable[[type[_Record]], type[_Record]]:
    return dataclass(unsafe_hash=True, slots=slots, kw_only=kw_only)
