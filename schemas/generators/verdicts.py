"""Adds what `check` says of a preview's CRDs, at the source lines that made each part."""

import re
from collections.abc import Iterator
from dataclasses import replace

from schemas import paths
from schemas.apiserver.crd import SCHEMA_KEY
from schemas.check.codes import NEEDS_RELEASE, REFUSED_BY_NEWER
from schemas.check.crds import examine_crd
from schemas.check.releases import elsewhere, merged, support_of
from schemas.check.reporting import findings_of
from schemas.documents import Document
from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.advice.lint_markers import report_in_source
from schemas.generators.advice.uses import path_and_ancestors
from schemas.generators.builder.crd import crd_name
from schemas.generators.declarations import Span
from schemas.generators.preview import Preview
from schemas.not_generated import why_not_generated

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
    if (review := preview.review) is None:
        return preview
    unplaced, releases, asked = [], {}, preview.kubernetes
    for crd in preview.crds:
        by_release = examine_crd(crd, crd.get("apiVersion"), "all", asked, None, True).problems
        problems, support = merged(by_release, asked), support_of(by_release)
        others = [each for each in problems if not report_in_source(review, each, crd)]
        if why_not_generated(crd):
            support = dict.fromkeys(support)
        else:
            others += elsewhere(by_release, asked)
        releases[crd_name(crd)] = support
        origins = preview.origins.get(crd_name(crd), {})
        unplaced += [(each, origins) for each in findings_of(others, Document(crd, ""), ())]
    found = dict.fromkeys([*preview.findings, *review.findings])
    findings = sorted(found, key=lambda each: (each.file or "", each.line or 0, each.column or 0))
    # Advice says much the same in the source's own terms, with a fix, so it goes first.
    errors = {(each.file, each.line) for each in findings if each.severity == "error"}
    error_paths = {each.path for each in findings if each.severity == "error"}
    advised = {each.path for each in findings if each.severity != "info"}
    missing = {each.path or "" for each in findings if each.code in _WITH_PLACEHOLDER}
    # The server may find one fault in each branch of an allOf, which are one line of the source.
    added: dict[Finding, Finding] = {}
    for finding, origins in unplaced:
        placed = _placed(finding, origins)
        said = error_paths if finding.severity == "error" else advised
        is_said = any(path in said for path in _path_and_holders(finding.path))
        is_at_an_error = placed.line and (placed.file, placed.line) in errors
        is_of_others = finding.code in (NEEDS_RELEASE, REFUSED_BY_NEWER)
        if is_of_others or not (is_said or is_at_an_error or _reads_any(finding, missing)):
            added.setdefault(replace(placed, server_path=None), placed)
    return replace(preview, findings=[*findings, *added.values()], releases=releases)


def _reads_any(finding: Finding, placeholders: set[str]) -> bool:
    """Whether a rule fails only because a placeholder stands for a field that it reads."""
    unknown = _UNDEFINED.search(finding.message) if finding.code.name == "rule-type" else None
    return unknown is not None and any(
        path.startswith(finding.path or "") and path.rstrip("[]{}").endswith(f".{unknown[1]}")
        for path in placeholders
    )


def _path_and_holders(path: str | None) -> Iterator[str]:
    """The path, and that of the list or map whose element it is."""
    while path:
        yield path
        path = path[:-2] if path.endswith((paths.ITEMS, paths.VALUES)) else None


def _placed(finding: Finding, versions: dict[str, dict[str, Span]]) -> Finding:
    """The finding at the nearest field above it that the user wrote, or else at the kind."""
    path = finding.path or ""
    if SCHEMA_KEY not in (finding.server_path or SCHEMA_KEY) or _IN_VERSION.match(path):
        path = ""
    holders = (*path_and_ancestors(path), paths.ROOT)
    span = next((spans[at] for at in holders for spans in versions.values() if at in spans), None)
    if span is None:
        return replace(finding, file=None, line=None)
    return replace(finding, file=span.file, line=span.line, column=span.column)
