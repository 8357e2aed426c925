"""Runs tasks, and reads what they give into distinct documents."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import ParseBudget, read_documents
from schemas.findings import Finding, InputError
from schemas.rendering import codes
from schemas.rendering.located import Located
from schemas.rendering.rendered import Build, Rendered, RenderedObject, made_up_name
from schemas.rendering.tasks import Job, Origin, Output, Run, Task

_ABSENT = {"kustomize": "Neither kustomize nor kubectl is on PATH", "helm": "helm is not on PATH"}


@dataclass(eq=False)
class Result:
    """A task that has run."""

    task: Task
    findings: list[Finding]
    ending: str = "refused"
    objects: list[tuple[RenderedObject, Origin]] = field(default_factory=list)

    def written(self) -> Iterable[tuple[RenderedObject, Located]]:
        return ((each, each.written(origin)) for each, origin in self.objects)


class Objects:
    """Parses each distinct text once."""

    def __init__(self) -> None:
        self._objects: dict[str, RenderedObject | None] = {}
        self._budget = ParseBudget()

    def of(self, text: str) -> RenderedObject | None:
        """None for a document that holds nothing."""
        if text not in self._objects:
            documents = read_documents(text, made_up_name(len(self._objects)), self._budget)
            self._objects[text] = RenderedObject(documents[0], []) if documents else None
        return self._objects[text]


class Outputs:
    def __init__(self, run: Run) -> None:
        self._run, self._objects = run, Objects()

    def of(self, tasks: Sequence[Task]) -> list[Result]:
        """Runs the tasks, several at once."""
        outputs = self._outputs({task: task.job for task in tasks})
        refused = (task for task, output in outputs.items() if output.ending == "refused")
        outputs |= self._outputs({task: task.second_job for task in refused})
        return [self._result(task, outputs.get(task)) for task in tasks]

    def _outputs(self, jobs: dict[Task, Job | None]) -> dict[Task, Output]:
        given = {task: job for task, job in jobs.items() if job}
        return dict(zip(given, self._run(list(given.values())), strict=True))

    def _result(self, task: Task, output: Output | None) -> Result:
        result = Result(task, list(task.findings), output.ending if output else "refused")
        if output is None or output.ending == "absent":
            return result
        if output.ending == "limit":
            result.findings.append(task.place.finding(LIMIT_EXCEEDED, output.text))
        elif output.ending == "refused":
            result.findings += task.refusal(output.text)
        else:
            try:
                found = [
                    (self._objects.of(text), origin) for text, origin in task.objects(output.text)
                ]
                result.objects = [(each, origin) for each, origin in found if each]
            except InputError as unreadable:
                message = f"What {task.title} gives cannot be read. {unreadable}"
                result.findings.append(task.place.finding(codes.FAILED, message))
                result.ending = "refused"
        return result


def rendered_of(
    results: Sequence[Result], findings: Sequence[Finding], unbuilt: frozenset[str]
) -> Rendered:
    """`unbuilt` are the files that are no build's, and still no manifests."""
    builds = []
    objects: dict[str, RenderedObject] = {}
    for result in results:
        task = result.task
        for each, origin in result.objects:
            objects.setdefault(each.document.file, each).origins.append(origin)
        documents = [each.document for each, _ in result.objects]
        head = task.tool, task.place.file, task.place.line, task.title
        builds.append(Build(*head, documents, task.consumed, task.flux, result.ending != "built"))
    found = [*findings, *(each for result in results for each in result.findings)]
    for program, words in _ABSENT.items():
        jobs = [x.task.job for x in results if x.ending == "absent"]
        if count := sum(job.program == program for job in jobs if job):
            message = (
                f"{words}, so {count:,} {'builds were' if count > 1 else 'build was'} not run."
            )
            found.append(codes.PROGRAM_ABSENT.at(message))
    consumed = unbuilt.union(*(build.consumed for build in builds))
    return Rendered(builds, list(dict.fromkeys(found)), consumed, objects)
