"""Reads Python files into packages of declarations."""

from collections.abc import Mapping

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.generators.declarations import Package
from schemas.generators.python.models import ClassReader
from schemas.generators.python.packages import Packages
from schemas.generators.python.roots import declare_roots
from schemas.generators.python.scopes import STEPS, Project, TooManySteps
from schemas.generators.python.source import PythonFile


def read_python(files: Mapping[str, str]) -> tuple[list[Package], list[Finding]]:
    """The types of the kinds in `files`, which maps each file's name to its text."""
    sources, unread = [], list[Finding]()
    for file, text in sorted(files.items()):
        try:
            sources.append(PythonFile(file, text))
        except InputError as error:
            unread += error.findings
    project = Project(sources)
    packages, reason = Packages(project), ""
    try:
        declare_roots(project, packages, ClassReader(packages))
    except TooManySteps:
        reason = f"take more than {STEPS:,} steps to read"
    except RecursionError:
        reason = "inherit from themselves, or nest too deeply to be read"
    if reason and (cls := project.last_class):
        message = f"No CRD was made: the types around {cls.node.name} {reason}."
        cls.place.report(LIMIT_EXCEEDED, message)
    findings = sorted([*unread, *project.findings], key=lambda x: (x.file or "", x.line or 0))
    return [] if reason else list(packages.by_path.values()), findings
