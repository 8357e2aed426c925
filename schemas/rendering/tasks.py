"""What passes between the planning of builds and the code that runs the programs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemas.documents import Document, Pointer
from schemas.findings import Finding
from schemas.json_types import JsonValue
from schemas.rendering.located import Place

Tool = Literal["kustomize", "flux", "helm"]


class Job(NamedTuple):
    """One run of `kustomize build` or `helm template`, in a new folder that holds `files`."""

    program: Literal["kustomize", "helm"]
    arguments: tuple[str, ...]
    files: tuple[tuple[str, bytes], ...] = ()


class Output(NamedTuple):
    ending: Literal["built", "refused", "absent", "limit"]
    # What it built, its error, or which limit it passed. Paths in the job's folder are relative.
    text: str = ""


# Gives one output for each job, in order.
Run = Callable[[Sequence[Job]], Sequence[Output]]


class Change(NamedTuple):
    """Where a patch wrote inside a part that is at fault as a whole."""

    place: Place
    # Whether the finding's message names what was written.
    is_named: bool


class Trace(NamedTuple):
    """Where a part of an object was written, and then changed, the earliest first."""

    place: Place
    changes: tuple[Change, ...] = ()


class Origin(ABC):
    """How one build came by one object."""

    # The values that Secrets gave to the build, which may be anywhere in the object.
    secrets: Collection[str] = ()

    @abstractmethod
    def trace(self, value: JsonValue, pointer: Pointer, finding: Finding | None = None) -> Trace:
        """`value` is the object as it was rendered, and `pointer` leads to a part that it has."""


@dataclass(eq=False, kw_only=True)
class Task(ABC):
    """A build that is yet to run."""

    tool: Tool
    place: Place
    title: str
    # The names of the files that it reads.
    consumed: frozenset[str]
    # None where `findings` say why it cannot run.
    job: Job | None
    # To run if the first is refused.
    second_job: Job | None = None
    findings: list[Finding] = field(default_factory=list)
    # The Flux Kustomization that applies it.
    flux: Document | None = None

    @abstractmethod
    def objects(self, output: str) -> Iterator[tuple[str, Origin]]:
        """The text of each document."""

    @abstractmethod
    def refusal(self, error: str) -> list[Finding]:
        """What to say of the program's error."""
