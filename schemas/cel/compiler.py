"""Parses, checks and plans an expression once for each environment that it is used on."""

from functools import lru_cache, partial

from schemas.apiserver.release import ByRelease, Release
from schemas.cel.environment import Environment
from schemas.cel.errors import CompileError, Unsupported
from schemas.cel.runtime.program import Program
from schemas.cel.static.checker import check
from schemas.cel.static.estimate import Estimate, estimate
from schemas.cel.static.literals import check_literals
from schemas.cel.syntax.parser import parse
from schemas.cel.types import Type

TOO_DEEP = "it is nested too deeply"


class Expression:
    """A compiled expression. Raises `CompileError` if the server would not compile it."""

    def __init__(
        self, source: str, environment: Environment, gives: Type, release: Release
    ) -> None:
        nodes = check(parse(source, release), environment, release)
        self.environment, self.root = environment, nodes[-1]
        check_literals(self.root, release)
        if self.root.type != gives:
            raise CompileError(f"it must evaluate to a {gives}, but gives {self.root.type}")
        # The variables and types that it names.
        self.names = {each.name for each in nodes if each.kind == "name"}
        self.program = Program(self.root, [name for name, _ in environment.variables])
        self.estimates = ByRelease[Estimate](partial(estimate, self.root, environment.sizes))


Compiled = Expression | CompileError | Unsupported


def compiled(source: str, environment: Environment, gives: Type, release: Release) -> Compiled:
    """The expression, or the reason why it does not compile or cannot be checked."""
    return compilations(source, environment, gives).at(release)


@lru_cache(maxsize=4096)
def compilations(source: str, environment: Environment, gives: Type) -> ByRelease[Compiled]:
    """What `compiled` gives in each release."""
    return ByRelease(partial(_compile, source, environment, gives))


def _compile(source: str, environment: Environment, gives: Type, release: Release) -> Compiled:
    try:
        return Expression(source, environment, gives, release)
    except (CompileError, Unsupported) as problem:
        return problem.with_traceback(None)
    except RecursionError:
        return Unsupported(TOO_DEEP)


def described(problem: CompileError, source: str) -> str:
    """What is wrong and where, as the end of a sentence."""
    where = ""
    if problem.offset is not None:
        before = source[: problem.offset].split("\n")
        line = f"line {len(before)}, " if "\n" in source.rstrip() else ""
        where = f", at {line}column {len(before[-1]) + 1}"
    return f"{problem.message}{where}. {problem.hint}".rstrip()
