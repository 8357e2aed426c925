"""Owns the order of a reading."""

from collections.abc import Mapping

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.generators.declarations import Package
from schemas.generators.python.declared import Declared
from schemas.generators.python.models import Models
from schemas.generators.python.project import STEPS, Project, TooManySteps
from schemas.generators.python.report import Report
from schemas.generators.python.roots import declare_roots
from schemas.generators.python.source import Source


def read_python(files: Mapping[str, str]) -> tuple[list[Package], list[Finding]]:
    """The types of the kinds in `files`, which maps each file's name to its text."""
    report, sources = Report(), []
    for file, text in sorted(files.items()):
        try:
            sources.append(Source(file, text))
        except InputError as error:
            report.keep(*error.findings)
    declared, project = Declared(sources), Project(sources)
    try:
        declare_roots(project, declared, Models(declared, report), report)
    except TooManySteps:
        reason = f"take more than {STEPS:,} steps to read"
    except RecursionError:
        reason = "inherit from themselves, or nest too deeply to be read"
    else:
        return list(declared.packages.values()), report.findings
    if project.last_class:
        message = f"No CRD was made: the types around {project.last_class.node.name} {reason}."
        report.add(LIMIT_EXCEEDED, project.last_class.place, message)
    return [], report.findings
