"""`lazy` is `cached_property` without the lock that Python 3.11 takes at each first read."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        def __init__(self, compute: Callable[[object], object]) -> None:
            self._compute = compute

        def __set_name__(self, owner: type, name: str) -> None:
            self._owner, self._name = owner, name

        def __get__(self, instance: object, owner: type) -> object:
            if instance is None:
                return self
            value = self._compute(instance)
            # What an override reads through `super()` is not the instance's value.
            if owner is self._owner or getattr(owner, self._name) is self:
                setattr(instance, self._name, value)
            return value


__all__ = ["lazy"]
