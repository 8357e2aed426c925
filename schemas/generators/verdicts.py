"""Adds what `check` says of a preview's CRDs, at the source lines that made each part."""

import re
from collections.abc import Iterator
from dataclasses import replace

from schemas import paths
from schemas.apiserver.crd import SCHEMA_KEY
from schemas.check.crds import examine_crd
from schemas.check.reporting import findings_of
from schemas.documents import Document
from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.advice.lint_markers import LintMarkers
from schemas.generators.declarations import Span
from schemas.generators.preview import Preview
from schemas.json_types import JsonObject, text, value_at

_WITH_PLACEHOLDER = (codes.TYPE_UNRESOLVED, codes.TYPE_UNSUPPORTED)
_IN_VERSION = re.compile(r"spec\.versions\[\d")
_UNDEFINED = re.compile(r"undefined field '(\w+)'")


def with_verdicts(preview: Preview) -> Preview:
    """The preview as `judged` gives it, without the fixes that a trial shows to bring an error."""
    preview = judged(preview)
    if not any(finding.fixes for finding in preview.findings):
        return preview
    from schemas.generators.proving import with_proven_fixes

    return with_proven_fixes(preview, judged)


def judged(preview: Preview) -> Preview:
    """The preview with the findings of the API server and of the lint rules added."""
    if preview.review is None:
        return preview
    markers = LintMarkers(preview.review)
    checked = [(crd, _check(crd, markers)) for crd in preview.crds]
    found = dict.fromkeys([*preview.findings, *markers.findings, *preview.review.withheld()])
    findings = sorted(found, key=lambda each: (each.file or "", each.line or 0, each.column or 0))
    # Advice says much the same in the source's own terms, with a fix, so it goes first.
    errors = {(each.file, each.line) for each in findings if each.severity == "error"}
    error_paths = {each.path for each in findings if each.severity == "error"}
    advised = {each.path for each in findings if each.severity != "info"}
    missing = {each.path or "" for each in findings if each.code in _WITH_PLACEHOLDER}
    # The server may find one fault in each branch of an allOf, which are one line of the source.
    added: dict[Finding, Finding] = {}
    for crd, others in checked:
        origins = preview.origins.get(text(value_at(crd, ("metadata", "name"))), {})
        for finding in others:
            if _reads_any(finding, missing):
                continue
            placed = _placed(finding, origins)
            said = error_paths if finding.severity == "error" else advised
            is_said = any(path in said for path in _path_and_holders(finding.path))
            is_at_an_error = placed.line and (placed.file, placed.line) in errors
            if not is_said and not is_at_an_error:
                added.setdefault(replace(placed, server_path=None), placed)
    return replace(preview, findings=[*findings, *added.values()])


def _check(crd: JsonObject, markers: LintMarkers) -> list[Finding]:
    """Checks a CRD, and gives the findings that `markers` does not take."""
    problems = examine_crd(crd, crd.get("apiVersion"), lint="all").problems
    others = [problem for problem in problems if not markers.take(problem, crd)]
    return findings_of(others, Document(crd, ""), ())


def _reads_any(finding: Finding, placeholders: set[str]) -> bool:
    """Whether a rule fails only because a placeholder stands for a field that it reads."""
    unknown = finding.code.name == "rule-type" and _UNDEFINED.search(finding.message)
    if not unknown:
        return False
    return any(
        path.startswith(finding.path or "") and path.rstrip("[]{}").endswith(f".{unknown[1]}")
        for path in placeholders
    )


def _path_and_holders(path: str | None) -> Iterator[str]:
    """The path, and that of the list or map whose element it is."""
    while path:
        yield path
        path = path[:-2] if path.endswith((paths.ITEMS, paths.VALUES)) else None


def _placed(finding: Finding, versions: dict[str, dict[str, Span]]) -> Finding:
    """At the nearest field above it that the user wrote, or else at the kind."""
    path = finding.path or ""
    if SCHEMA_KEY not in (finding.server_path or SCHEMA_KEY) or _IN_VERSION.match(path):
        path = ""
    while True:
        for spans in versions.values():
            if span := spans.get(path or paths.ROOT):
                return replace(finding, file=span.file, line=span.line, column=span.column)
        if not path:
            return replace(finding, file=None, line=None)
        path = path[:-2] if path.endswith((paths.ITEMS, paths.VALUES)) else path.rpartition(".")[0]
