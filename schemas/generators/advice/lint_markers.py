"""Puts a lint rule's finding at the marker that causes it, and makes its fix an edit there."""

import json

from schemas import paths
from schemas.apiserver.crd import SCHEMA_KEY
from schemas.findings import Fix
from schemas.generators.advice.keywords import on_items
from schemas.generators.advice.kinds import report_on_kind
from schemas.generators.advice.lists import report_missing_list_type
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.builder.crd import crd_name
from schemas.generators.markers import Marker
from schemas.generators.markers.table import ITEMS
from schemas.json_types import JsonObject, sequence, text, value_at
from schemas.lint.rules import list_type_missing
from schemas.lint.runner import LintProblem, Replacement
from schemas.problems import Problem


def report_in_source(review: Review, problem: Problem, crd: JsonObject) -> bool:
    """Whether the review has taken the problem. If not, it is the caller's to place by its path."""
    if problem.pointer[3:5] != ("schema", SCHEMA_KEY):
        return report_on_kind(review, problem, crd)
    if not isinstance(problem, LintProblem):
        return False
    level = _level_of(review, problem, crd)
    if problem.code is list_type_missing.CODE:
        # A matter of style is reported on the user's own fields only.
        if level:
            report_missing_list_type(review, level, problem)
        return True
    keyword, value = str(problem.pointer[-1]), value_at(crd, problem.pointer)
    markers = [each for each in level.setting(keyword) if each.value == value] if level else []
    if not (level and markers):
        return False
    span = markers[0].comment.span
    if not review.has_reported(problem.code, span):
        fix = problem.fix and replaced_marker(review, markers[0], problem.fix)
        review.report(problem.code, problem.message, span, level.path, [fix])
    return True


def _level_of(review: Review, problem: Problem, crd: JsonObject) -> FieldLevel | None:
    """None unless one of the user's own fields makes the schema that the problem is about."""
    version = text(value_at(crd, (*problem.pointer[:3], "name")))
    path = problem.path or paths.ROOT
    site = review.built.sites.get(crd_name(crd), {}).get(version, {}).get(path)
    use = site and review.own_field(site.member)
    levels = review.levels.get(use, []) if use else []
    depth = len(path.removeprefix(path.rstrip(paths.ITEMS + paths.VALUES))) // 2
    return levels[depth] if depth < len(levels) else None


def replaced_marker(review: Review, marker: Marker, fix: Replacement) -> Fix | None:
    """The fix that gives a marker the replacement's value."""
    name, written = marker.definition.name, marker.comment.text
    if fix.on_items and name.startswith(ITEMS):
        return None
    if fix.value != marker.value or not fix.on_items:
        values = sequence(fix.value) or [fix.value]
        written = f"+{name}=" + ";".join(json.dumps(x, ensure_ascii=False) for x in values)
    return Rewrite(review).respell(marker.comment, on_items(written) if fix.on_items else written)
