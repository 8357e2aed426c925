"""Puts a lint rule's finding at the marker that causes it, and makes its fix an edit there."""

import json

from schemas import paths
from schemas.findings import Finding, Fix
from schemas.generators.advice.keywords import on_items
from schemas.generators.advice.kinds import argument_fix
from schemas.generators.advice.lists import list_type_fixes
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.codes import at
from schemas.generators.declarations import Span
from schemas.generators.markers import Marker
from schemas.generators.markers.table import ITEMS
from schemas.json_types import JsonObject, mapping, sequence, text, value_at
from schemas.lint.rules import list_type_missing
from schemas.lint.runner import LintProblem, Replacement
from schemas.problems import Problem

# Rules whose fixes take more than a `Replacement`. They are reported on the user's own fields only.
_SOURCE_FIXES = {list_type_missing.CODE: list_type_fixes}


class LintMarkers:
    """Collects a preview's lint findings, once for each place in the source."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._seen: set[object] = set()
        self.findings: list[Finding] = []

    def take(self, problem: Problem, crd: JsonObject) -> bool:
        """Whether the problem is dealt with. If not, it is the caller's to place by its path."""
        if not isinstance(problem, LintProblem):
            return False
        version = text(value_at(crd, (*problem.pointer[:3], "name")))
        if problem.field is None:
            return self._take_column(problem, crd, version)
        level = self._level_at(_name(crd), version, problem.path or paths.ROOT)
        if fixes_of := _SOURCE_FIXES.get(problem.code):
            is_new = level and self._is_new(problem, level.use)
            if level and is_new and (fixes := fixes_of(self._review, level)) is not None:
                self._add(problem, level.use.declaration.span, level.path, fixes)
            return True
        keyword, value = str(problem.pointer[-1]), value_at(crd, problem.pointer)
        markers = [each for each in level.setting(keyword) if each.value == value] if level else []
        if level and markers and self._is_new(problem, span := markers[0].comment.span):
            fix = problem.fix and self._replaced(markers[0], problem.fix)
            self._add(problem, span, level.path, [fix])
        return bool(markers)

    def _take_column(self, problem: LintProblem, crd: JsonObject, version: str) -> bool:
        if problem.pointer[3::2] != ("additionalPrinterColumns", "jsonPath"):
            return False
        column, review = mapping(value_at(crd, problem.pointer[:-1])), self._review
        path, new = text(column.get("jsonPath")), text(problem.fix and problem.fix.value)
        markers = [
            marker
            for kind, (own, entry) in review.versions.items()
            if (_name(own), entry.get("name")) == (_name(crd), version)
            for marker in review.marked(kind, "kubebuilder:printcolumn")
            if mapping(marker.value).get("JSONPath") == path
            if mapping(marker.value).get("name") == column.get("name")
        ]
        for marker in markers:
            if self._is_new(problem, marker.comment.span):
                fix = argument_fix(review, marker, "JSONPath", path, new) if new else None
                self._add(problem, marker.comment.span, paths.ROOT, [fix])
        return bool(markers)

    def _level_at(self, name: str, version: str, path: str) -> FieldLevel | None:
        """None unless one of the user's own fields makes the schema at the path."""
        site = self._review.built.sites.get(name, {}).get(version, {}).get(path)
        if site is None or (member := site.member) is None:
            return None
        use = self._review.use_of(member.package, member.owner, member.field)
        levels = self._review.levels.get(use, []) if use else []
        depth = len(path.removeprefix(path.rstrip(paths.ITEMS + paths.VALUES))) // 2
        return levels[depth] if depth < len(levels) else None

    def _replaced(self, marker: Marker, fix: Replacement) -> Fix | None:
        name, written = marker.definition.name, marker.comment.text
        if fix.on_items and name.startswith(ITEMS):
            return None
        if fix.value != marker.value or not fix.on_items:
            values = sequence(fix.value) or [fix.value]
            written = f"+{name}=" + ";".join(json.dumps(x, ensure_ascii=False) for x in values)
        written = on_items(written) if fix.on_items else written
        return Rewrite(self._review).respell(marker.comment, written)

    def _is_new(self, problem: Problem, place: object) -> bool:
        key = problem.code, place
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _add(self, problem: Problem, span: Span | None, path: str, fixes: list[Fix | None]) -> None:
        self.findings.append(at(problem.code, problem.message, span, path, filter(None, fixes)))


def _name(crd: JsonObject) -> str:
    return text(value_at(crd, ("metadata", "name")))
