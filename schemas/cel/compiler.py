"""Parses, checks and plans an expression once for each shape that it is used on."""

from __future__ import annotations

from functools import lru_cache

from schemas.cel.errors import Refused, Unsupported
from schemas.cel.runtime.program import Program
from schemas.cel.static.checker import check
from schemas.cel.static.estimate import Estimate, estimate
from schemas.cel.static.literals import check_literals
from schemas.cel.syntax.parser import parse
from schemas.cel.types import Shape, Type, optional, type_of

TOO_DEEP = "it is nested too deeply"


class Expression:
    def __init__(
        self, source: str, shape: Shape, gives: Type, optional_old: bool, stored: bool
    ) -> None:
        own = type_of(shape, "self")
        variables = {"self": own, "oldSelf": optional(own) if optional_old else own}
        nodes = check(parse(source), variables, stored)
        self.shape, self.root = shape, nodes[-1]
        check_literals(self.root)
        if self.root.type != gives:
            raise Refused(f"it must evaluate to a {gives}, but gives {self.root.type}")
        self.uses_old_self = any(each.kind == "name" and each.name == "oldSelf" for each in nodes)
        self.program = Program(self.root)
        # The server estimates only new rules.
        self.estimate = Estimate(0, ()) if stored else estimate(self.root, shape)


Compiled = Expression | Refused | Unsupported


@lru_cache(maxsize=4096)
def compiled(source: str, shape: Shape, gives: Type, optional_old: bool, stored: bool) -> Compiled:
    """`stored` adds the functions that the server runs, but refuses in a new CRD."""
    try:
        return Expression(source, shape, gives, optional_old, stored)
    except (Refused, Unsupported) as problem:
        return problem.with_traceback(None)
    except RecursionError:
        return Unsupported(TOO_DEEP)


def described(problem: Refused, source: str) -> str:
    """What is wrong and where, as the end of a sentence."""
    where = ""
    if problem.offset is not None:
        before = source[: problem.offset].split("\n")
        line = f"line {len(before)}, " if "\n" in source.rstrip() else ""
        where = f", at {line}column {len(before[-1]) + 1}"
    return f"{problem.message}{where}. {problem.hint}".rstrip()
