"""What every engine answers with. No engine changes its arguments."""

from dataclasses import dataclass
from typing import Any

from schemas.problems import Problem


@dataclass(frozen=True, slots=True)
class Merged:
    """The object after a patch, and what the engine has to say of its inputs."""

    object: Any
    problems: tuple[Problem, ...] = ()


class Refused(Exception):
    """Raised where the real tool would fail, with the reasons."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(problem.message for problem in problems))
        self.problems = problems
