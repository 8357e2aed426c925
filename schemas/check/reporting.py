"""Problems to findings: said once for versions that share them, bounded, and placed in the file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from schemas import paths
from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.written_schema import schema_path
from schemas.check import codes
from schemas.documents import Document, Pointer
from schemas.findings import Code, Finding
from schemas.json_types import JsonObject, JsonValue, mappings, text, value_at
from schemas.problems import Problem, object_path
from schemas.words import first_few

# Warnings of one code beyond these become one finding. Errors are never left out.
REPEATS = 5
PRUNED_FIELDS_SHOWN = 50
PATHS_NAMED = 10
_ORDER = ("error", "warning", "info")


@dataclass(eq=False, repr=False)
class _Group:
    problem: Problem
    path: str | None
    versions: dict[str, None] = field(default_factory=dict)


def findings_of(problems: Iterable[Problem], document: Document, base: Pointer) -> list[Finding]:
    """The problems of the CRD at `base` as findings, errors first and then by line."""
    crd = value_at(document.value, base)
    versions = mappings(value_at(crd, ("spec", "versions")))
    findings = []
    for group in _bounded(_grouped(problems, versions)):
        problem, message = group.problem, group.problem.message
        if group.versions and len(versions) > 1:
            message = f"In {listed(group.versions)}: {message}"
        at = base + problem.pointer
        finding = problem.code.at(
            message,
            file=document.file,
            line=line_in(document, at),
            column=document.column_of(*at) if document.text else None,
            path=group.path,
            server_path=problem.server_path,
        )
        findings.append(finding)
    return sorted(findings, key=lambda each: (_ORDER.index(each.severity), each.line or 0))


def line_in(document: Document, pointer: Pointer) -> int | None:
    """The line at a pointer, or None if the document was not read from text."""
    return document.line_of(*pointer) if document.text else None


def unless_templated(problems: list[Problem], document: Document, base: Pointer) -> list[Problem]:
    """The problems, with a warning in place of each error for a value that a template supplies."""
    if not (document.findings and _is_from_template(document)):
        return problems
    crd = value_at(document.value, base)
    return [_unless_templated(problem, crd, document, base) for problem in problems]


def _is_from_template(document: Document) -> bool:
    from schemas.loaders.codes import TEMPLATE_RECOVERED

    return any(finding.code is TEMPLATE_RECOVERED for finding in document.findings)


def _unless_templated(
    problem: Problem, crd: JsonValue, document: Document, base: Pointer
) -> Problem:
    """A value that Helm would fill in is not missing."""
    pointer = problem.pointer
    if problem.code.severity != "error" or value_at(crd, pointer):
        return problem
    was_written = document.line_of(*base, *pointer) != document.line_of(*base, *pointer[:-1])
    if was_written or pointer[:1] == ("metadata",) or pointer[:2] == ("spec", "conversion"):
        message = f"Not checked, as the template may supply it. If it does not: {problem.message}"
        return Problem(codes.TEMPLATED, message, pointer)
    return problem


def _grouped(problems: Iterable[Problem], versions: list[JsonObject]) -> Iterable[_Group]:
    groups: dict[object, _Group] = {}
    for problem in problems:
        pointer = problem.pointer
        index = pointer[2] if pointer[:2] == ("spec", "versions") and len(pointer) > 3 else None
        within = pointer if index is None else pointer[3:]
        server_path = problem.server_path if problem.code.severity == "error" else None
        key = (problem.code.name, problem.message, within, server_path)
        group = groups.setdefault(key, _Group(problem, problem.path or _path(pointer)))
        if isinstance(index, int) and index < len(versions):
            name = text(versions[index].get("name")) or f"version {index + 1}"
            group.versions[name] = None
    return groups.values()


def _path(pointer: Pointer) -> str | None:
    for depth in (2, 4):
        if pointer[depth : depth + 1] == (SCHEMA_KEY,) and pointer[0] == "spec":
            return schema_path(pointer[depth + 1 :])
    return object_path(pointer) or None


def _in_words(path: str | None) -> str:
    return "the root" if path in (None, paths.ROOT) else str(path)


def _bounded(groups: Iterable[_Group]) -> Iterator[_Group]:
    by_code: dict[Code, list[_Group]] = defaultdict(list)
    for group in groups:
        by_code[group.problem.code].append(group)
    for code, alike in by_code.items():
        most = PRUNED_FIELDS_SHOWN if code is codes.PRUNING_BEGINS else REPEATS
        if code.severity == "error" or len(alike) <= most + 1:
            yield from alike
            continue
        yield from alike[:most]
        rest = alike[most:]
        places = dict.fromkeys(_in_words(group.path) for group in rest)
        message = f"There are {len(rest):,} more like these, at {first_few(places, PATHS_NAMED)}."
        yield _Group(replace(rest[0].problem, message=message, server_path=None), rest[0].path)
