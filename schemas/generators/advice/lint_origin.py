"""The Go or Python behind one version of a CRD, for a review's lint rules and their findings."""

from schemas import paths
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import RULES
from schemas.findings import Fix
from schemas.generators.advice.declared import SourceField
from schemas.generators.advice.kinds import markers_giving, with_argument
from schemas.generators.advice.lint_changes import source_fix
from schemas.generators.advice.lint_markers import replaced_marker
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.builder.crd import crd_name
from schemas.generators.builder.result import Site
from schemas.generators.declarations import Named, Span
from schemas.generators.markers import Marker
from schemas.json_types import JsonObject, mapping, text, value_at
from schemas.lint.reviewed import Location, name_of, step_to
from schemas.lint.runner import LintProblem

# The keywords that a dependency's type brings to the user's field, and that the user cannot mend.
_INHERITED = ("pattern", "enum", RULES)
# From a CRD to a version's schema.
_SCHEMA_DEPTH = 5


class SourceOrigin:
    """Answers as `schemas.lint.reviewed.Origin` describes."""

    def __init__(self, review: Review, crd: JsonObject, version: str) -> None:
        self._review, self._crd = review, crd
        self._sites = review.built.sites.get(crd_name(crd), {}).get(version, {})
        kinds = review.versions.get(crd_name(crd), {})
        self._kind = next((kind for kind, name in kinds.items() if name == version), None)
        self._paths: dict[WrittenSchema, str] = {}
        self._declared: dict[WrittenSchema, SourceField | None] = {}

    def declared(self, field: WrittenSchema) -> SourceField | None:
        if field not in self._declared:
            site, library = self._site(field), self._review.library
            member = site.member if site else None
            above = self._site(field.parent) if field.parent and name_of(field) else None
            if above and above.member == member:
                # controller-gen makes it up, as it does the fields of an embedded ObjectMeta.
                member = None
            self._declared[field] = member and SourceField(library, member, _depth(field))
        return self._declared[field]

    def is_own(self, field: WrittenSchema) -> bool:
        # What has no site was added by one of the user's patches.
        site = self._site(field)
        return not (site and site.member) or site.member.package.origin == "project"

    def is_convertible(self) -> bool:
        kinds = self._review.versions.get(crd_name(self._crd), {})
        return any(kind.owner.methods & {"Hub", "ConvertTo"} for kind in kinds)

    def identity(self, problem: LintProblem) -> object:
        if field := problem.field:
            if not self.is_own(field):
                return None
            level = self.level(field) if _keyword(problem) in _INHERITED else None
            if level and isinstance(level.expr, Named) and not self._marker(problem):
                return None
        return self._span(problem) or (crd_name(self._crd), problem.pointer)

    def locate(self, problem: LintProblem) -> Location:
        span = self._span(problem)
        return Location(*span[:3]) if span else Location(None, None, None)

    def fixes(self, problem: LintProblem) -> list[Fix]:
        fixes = [source_fix(self._review, self._kind, self.level, each) for each in problem.fixes]
        if problem.fix and (marker := self._marker(problem)):
            if problem.field:
                fix = replaced_marker(self._review, marker, problem.fix)
            else:
                old, new = text(value_at(self._crd, problem.pointer)), text(problem.fix.value)
                fix = with_argument(self._review, marker, str(problem.pointer[-1]), old, new)
            fixes += [fix._replace(is_safe=problem.fix.is_safe)] if fix else []
        return fixes

    def level(self, field: WrittenSchema) -> FieldLevel | None:
        """None unless one of the user's own fields makes the schema."""
        site = self._site(field)
        use = self._review.own_field(site.member) if site else None
        levels = self._review.levels.get(use, []) if use else []
        return next(iter(levels[_depth(field) :]), None)

    def _span(self, problem: LintProblem) -> Span | None:
        if marker := self._marker(problem):
            return marker.comment.span
        holders = problem.field.with_ancestors() if problem.field else ()
        sites = [*map(self._site, holders), self._sites.get(paths.ROOT)]
        return next((site.span for site in sites if site and site.span), None)

    def _marker(self, problem: LintProblem) -> Marker | None:
        """The user's marker that sets what the problem points at."""
        review, field, kinds = self._review, problem.field, [self._kind] if self._kind else []
        if field is None:
            key = str(problem.pointer[-1])
            return next(iter(markers_giving(review, self._crd, problem.pointer, kinds, key)), None)
        if not (keyword := _keyword(problem)):
            return None
        level = self.level(field)
        of_kind = (each for kind in kinds if not field.parent for each in review.markers(kind))
        markers = level.markers if level else of_kind
        setting = [each for each in markers if each.definition.keyword == keyword]
        rule = mapping(value_at(self._crd, problem.pointer)).get("rule")
        named = (each for each in setting if rule and mapping(each.value).get("rule") == rule)
        return next(named, next(iter(setting), None))

    def _site(self, field: WrittenSchema) -> Site | None:
        return self._sites.get(self._path(field))

    def _path(self, field: WrittenSchema) -> str:
        if field.parent is None:
            return paths.ROOT
        if field not in self._paths:
            join = paths.child if name_of(field) else paths.element
            self._paths[field] = join(self._path(field.parent), step_to(field))
        return self._paths[field]


def _depth(field: WrittenSchema) -> int:
    """How many lists and maps are between a schema and the property that holds it."""
    depth = 0
    while field.parent and not name_of(field):
        field, depth = field.parent, depth + 1
    return depth


def _keyword(problem: LintProblem) -> str:
    steps = problem.pointer[_SCHEMA_DEPTH + len(problem.field.pointer) :] if problem.field else ()
    return str(steps[0]) if steps else ""
