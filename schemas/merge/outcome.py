"""What every engine answers with. No engine changes its arguments."""

from dataclasses import dataclass
from typing import Any

from schemas.documents import Pointer
from schemas.findings import Code
from schemas.problems import Problem
from schemas.problems import Side as Side


class Remark(Problem):
    def __init__(
        self, code: Code, message: str, pointer: Pointer = (), side: Side = "patch"
    ) -> None:
        super().__init__(code, message, pointer, side=side)


@dataclass(frozen=True, slots=True)
class Merged:
    """The object after a patch, and what the engine has to say of its inputs."""

    object: Any
    problems: tuple[Problem, ...] = ()

    @property
    def remarks(self) -> tuple[Any, ...]:
        return self.problems


class Refused(Exception):
    """Raised where the real tool would fail, with the reasons."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(problem.message for problem in problems))
        self.problems = self.remarks = problems
