"""What every check works with: the declarations in use, their markers, and the findings so far."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from schemas.findings import Code, Finding, Fix
from schemas.fixes import line_end
from schemas.generators.advice import codes
from schemas.generators.advice.uses import Position, Use, Uses, is_inline, path_and_ancestors
from schemas.generators.builder import Build
from schemas.generators.builder.result import Member
from schemas.generators.codes import at
from schemas.generators.declarations import (
    Constrained,
    FieldDecl,
    ListOf,
    MapOf,
    Named,
    Package,
    Pointer,
    Span,
    Struct,
    TypeDecl,
    TypeExpr,
)
from schemas.generators.markers import Marker, MarkerReader
from schemas.generators.markers.table import ITEMS
from schemas.json_types import JsonObject

# Over all the fixes of one preview. A fix takes a few lines, or the whole of a tight struct.
MAX_LINES_REWRITTEN = 100_000


class FieldLevel(NamedTuple):
    """A field's value, or the items or values inside it, with all that shapes its schema."""

    use: Use
    position: Position
    schema: JsonObject
    # What is left once the user's own names and pointers are followed.
    expr: TypeExpr
    # The user's named types that were followed, outermost first.
    types: tuple[Use, ...]
    # The field's come first, then each type's.
    markers: tuple[Marker, ...]
    depth: int

    @property
    def path(self) -> str:
        return self.position.path

    def setting(self, keyword: str) -> list[Marker]:
        """The markers here that set a schema keyword."""
        return [each for each in self.markers if each.definition.keyword == keyword]

    def span_of(self, keyword: str) -> Span | None:
        markers = self.setting(keyword)
        return markers[0].comment.span if markers else self.use.declaration.span


class Review:
    """The user's declarations that a build reached, and the findings on them."""

    def __init__(self, built: Build, text_of: Callable[[str], str], with_fixes: bool) -> None:
        self.built = built
        self.library = built.library
        self.release = built.options.release
        self.with_fixes = with_fixes
        self.lines_rewritten = 0
        self._advice: dict[tuple[Code, Span | None, str], Finding] = {}
        self._with_fixes: dict[Finding, Finding] = {}
        # Declarations that have a finding, which later checks pass over.
        self.reported_uses: set[Use] = set()
        uses = Uses(built)
        self.kinds, self.versions, self.types = uses.kinds, uses.versions, uses.types
        self.fields = [use for use in uses.fields.values() if use.declaration.span]
        self.declarations = [*self.types.values(), *self.fields]
        self._by_place = uses.fields
        self._text_of = text_of
        self._built_at: dict[tuple[str | None, int | None, int | None], list[Finding]] = {}
        for each in built.findings:
            self._built_at.setdefault((each.file, each.line, each.column), []).append(each)
        self._texts: dict[str, tuple[list[str], str]] = {}
        self._reader = MarkerReader(self.release)
        self._markers: dict[Use, list[Marker]] = {}
        self._json_names: dict[int, set[str | None]] = {}

    @property
    def findings(self) -> list[Finding]:
        built = (self._with_fixes.get(each, each) for each in self.built.findings)
        message = "There are too many fixes to prepare at once. Apply some to be offered the rest."
        withheld = [] if self.can_rewrite else [codes.FIXES_WITHHELD.at(message)]
        return [*built, *self._advice.values(), *withheld]

    @property
    def can_rewrite(self) -> bool:
        return self.lines_rewritten <= MAX_LINES_REWRITTEN

    @cached_property
    def packages(self) -> list[Package]:
        return list({use.package.path: use.package for use in self.types.values()}.values())

    @cached_property
    def levels(self) -> dict[Use, list[FieldLevel]]:
        return {use: list(self._levels(use)) for use in self.fields if not use.is_inline}

    @cached_property
    def words_in_markers(self) -> set[str]:
        texts = (marker.text for use in self.declarations for marker in use.declaration.markers)
        return set(re.findall(r"\w+", " ".join(texts)))

    def json_names(self, owner: TypeDecl) -> set[str | None]:
        """The JSON names of a struct's fields, with those of the structs that it inlines."""
        if id(owner) not in self._json_names:
            fields = self.fields_of(owner.type)
            self._json_names[id(owner)] = {each.field.json_name for each in fields if each.field}
        return self._json_names[id(owner)]

    def lines(self, file: str) -> list[str]:
        return self._source(file)[0]

    def newline(self, file: str) -> str:
        return self._source(file)[1]

    def text(self, span: Span) -> str:
        lines = self.lines(span.file)[span.line - 1 : span.end_line]
        lines[-1] = lines[-1][: span.end_column - 1]
        return "\n".join(lines)[span.column - 1 :]

    def markers(self, use: Use) -> list[Marker]:
        """The markers that take effect on a declaration."""
        if use not in self._markers:
            found = self._reader.read(use.declaration.markers, use.target)
            self._markers[use] = [marker for group in found.values() for marker in group]
        return self._markers[use]

    def marked(self, use: Use, name: str) -> list[Marker]:
        name = name.removeprefix("+")
        return [each for each in self.markers(use) if each.definition.name == name]

    def has_marker(self, use: Use, text: str) -> bool:
        return any(each.text == text for each in use.declaration.markers)

    def own_field(self, member: Member | None) -> Use | None:
        """The use of a field that the builder met, unless the field is a dependency's."""
        return self._by_place.get((member.field.span, member.field.name)) if member else None

    def use_of(self, package: Package, owner: TypeDecl, field: FieldDecl | None) -> Use:
        """The use of a type or of its field, which has no position if no kind reaches it."""
        if field:
            found = self._by_place.get((field.span, field.name))
        else:
            found = self.types.get(Named(package.path, owner.name))
        return found or Use(package, owner, field)

    def fields_of(self, expr: TypeExpr) -> list[Use]:
        """The user's own fields of a struct, with those that it inlines."""
        found, pending, seen = [], [expr], set[Use]()
        while pending:
            struct = self.follow(pending.pop())[0]
            for field in struct.fields if isinstance(struct, Struct) else ():
                use = self._by_place.get((field.span, field.name))
                if use and use not in seen:
                    seen.add(use)
                    found.append(use)
                    pending += [field.type] if is_inline(field) else []
        return found

    def follow(self, expr: TypeExpr) -> tuple[TypeExpr, tuple[Use, ...]]:
        """Goes through pointers and the user's own names, and gives the types that it passed."""
        passed: list[Use] = []
        while True:
            if isinstance(expr, Pointer):
                expr = expr.target
            elif isinstance(expr, Constrained) and expr.base:
                expr = expr.base
            elif isinstance(expr, Named) and (use := self.types.get(expr)) and use not in passed:
                passed.append(use)
                expr = use.owner.type
            else:
                return expr, tuple(passed)

    def leading_to(self, path: str) -> Use | None:
        """The last of the user's fields on the way to a path."""
        return next(filter(None, map(self._by_path.get, path_and_ancestors(path))), None)

    def report(
        self,
        code: Code,
        message: str,
        span: Span | None,
        path: str | None,
        fixes: Iterable[Fix | None] = (),
        *,
        topic: str = "",
    ) -> None:
        """Reports a code and topic once for a place, however many paths lead there."""
        if not self.has_reported(code, span, topic):
            self._advice[code, span, topic] = at(code, message, span, path, filter(None, fixes))

    def has_reported(self, code: Code, span: Span | None, topic: str = "") -> bool:
        return (code, span, topic) in self._advice

    def build_findings(self, wanted: Iterable[Code], *spans: Span | None) -> list[Finding]:
        """The builder's findings of these kinds that stand at any of these places."""
        places = [(span.file, span.line, span.column) for span in spans if span]
        found = (each for place in dict.fromkeys(places) for each in self._built_at.get(place, ()))
        return [each for each in found if each.code in wanted]

    def attach(self, finding: Finding, addition: str, fixes: Iterable[Fix | None]) -> None:
        """Adds a sentence and fixes to one of the builder's findings."""
        message = f"{finding.message} {addition}".strip()
        fuller = replace(finding, message=message, fixes=(*finding.fixes, *filter(None, fixes)))
        self._with_fixes.setdefault(finding, fuller)

    @cached_property
    def _by_path(self) -> dict[str | None, Use]:
        return {use.path: use for use in reversed(self.fields) if not use.is_inline}

    def _source(self, file: str) -> tuple[list[str], str]:
        if file not in self._texts:
            text = self._text_of(file).removeprefix("\ufeff")
            first = line_end(file).search(text)
            self._texts[file] = line_end(file).split(text), first[0] if first else "\n"
        return self._texts[file]

    def _levels(self, use: Use) -> Iterator[FieldLevel]:
        position, expr, depth = use.position, use.declaration.type, 0
        inherited = self.markers(use)
        while position and position.schema is not None:
            expr, types = self.follow(expr)
            markers = [*inherited, *(marker for each in types for marker in self.markers(each))]
            declared = markers[len(inherited) if depth else 0 :]
            for_items = [each for each in declared if each.definition.name.startswith(ITEMS)]
            own = tuple(each for each in markers if all(each is not m for m in for_items))
            yield FieldLevel(use, position, position.schema, expr, types, own, depth)
            if not position.schema.keys() & {"items", "additionalProperties"}:
                return
            inner = self.library.underlying(expr) if isinstance(expr, Named) else expr
            if isinstance(inner, ListOf):
                position, expr, inherited = position.items(), inner.item, for_items
            elif isinstance(inner, MapOf):
                position, expr, inherited = position.values(), inner.value, []
            else:
                return
            depth += 1
