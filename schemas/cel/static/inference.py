"""Type variables, and which types may stand for which."""

from collections.abc import Sequence

from schemas.cel.errors import Unsupported
from schemas.cel.limits import CHECKING_STEPS
from schemas.cel.types import DYN, NULL, VARIABLE, Type

_NEVER_NULL = frozenset(("bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"))


def is_variable(type_: Type) -> bool:
    return type_.name[0] == VARIABLE


def is_settled(type_: Type) -> bool:
    return type_.name[0] != VARIABLE and all(map(is_settled, type_.params))


def more_general(first: Type, second: Type) -> Type:
    return first if _covers(first, second) else second


def _covers(wide: Type, narrow: Type) -> bool:
    if wide == DYN or is_variable(wide):
        return True
    if wide.name != narrow.name:
        return False
    return wide.name == "type" or all(map(_covers, wide.params, narrow.params))


class Inference:
    def __init__(self) -> None:
        self._bound: dict[str, Type] = {}
        # What to put back if the match under way fails.
        self._undo: list[tuple[str, Type | None]] = []
        self._steps = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps > CHECKING_STEPS:
            raise Unsupported(f"its types take more than {CHECKING_STEPS:,} steps to work out")

    def variable(self) -> Type:
        self.step()
        return Type(f"{VARIABLE}{self._steps}")

    def renamed(self, type_: Type, names: dict[str, Type]) -> Type:
        """A declared type, with new variables for its parameters."""
        if is_variable(type_):
            return names.get(type_.name) or names.setdefault(type_.name, self.variable())
        if not type_.params:
            return type_
        return Type(type_.name, tuple(self.renamed(each, names) for each in type_.params))

    def resolved(self, type_: Type, settle: bool = False) -> Type:
        """With variables replaced by what they stand for; to `settle`, free ones by dyn."""
        if type_.params:
            self.step()
            return Type(type_.name, tuple([self.resolved(each, settle) for each in type_.params]))
        if known := self._bound.get(type_.name):
            return self.resolved(known, settle)
        return DYN if settle and is_variable(type_) else type_

    def match(self, given: Sequence[Type], wanted: Sequence[Type]) -> bool:
        """Binds variables if all the types fit, and leaves them alone otherwise."""
        self._undo.clear()
        if all(map(self._fits, given, wanted)):
            return True
        for name, before in reversed(self._undo):
            if before is None:
                del self._bound[name]
            else:
                self._bound[name] = before
        return False

    def _fits(self, given: Type, wanted: Type) -> bool:
        if is_variable(wanted):
            was_bound = wanted.name in self._bound
            if self._bind(wanted, given):
                return True
            if was_bound:
                return False
        if is_variable(given):
            return self._bind(given, wanted)
        if DYN in (given, wanted):
            return True
        if NULL in (given, wanted):
            return _NEVER_NULL.isdisjoint((given.name, wanted.name))
        if given.name != wanted.name:
            return False
        return given.name == "type" or all(map(self._fits, given.params, wanted.params))

    def _bind(self, variable: Type, type_: Type) -> bool:
        known = self._bound.get(variable.name)
        if type_ in (variable, known):
            return True
        if known is not None:
            if not self._fits(type_, known):
                return False
            type_ = more_general(type_, known)
        if self._mentions(type_, variable):
            return known is not None
        self._undo.append((variable.name, self._bound.get(variable.name)))
        self._bound[variable.name] = type_
        return True

    def _mentions(self, type_: Type, variable: Type) -> bool:
        self.step()
        if type_ == variable:
            return True
        known = self._bound.get(type_.name)
        return any(self._mentions(each, variable) for each in ((known,) if known else type_.params))
