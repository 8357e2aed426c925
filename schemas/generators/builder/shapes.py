"""The draft schema of each declared type. The two languages differ in how they follow a name."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.generators import codes
from schemas.generators.builder.draft import Draft, Problem
from schemas.generators.builder.keywords import ONE_OF, apply_markers
from schemas.generators.builder.result import Member
from schemas.generators.declarations import (
    Basic,
    Constrained,
    FieldDecl,
    Interface,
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
from schemas.generators.library import Library
from schemas.generators.markers import MarkerReader, Markers
from schemas.generators.markers.table import VALIDATION
from schemas.generators.options import PreviewOptions

_BASIC = {
    "string": {"type": "string"},
    "bool": {"type": "boolean"},
    "float32": {"type": "number"},
    "float64": {"type": "number"},
    **{name: {"type": "integer", "format": "int32"} for name in ("int32", "uint32", "rune")},
    **{name: {"type": "integer", "format": "int64"} for name in ("int64", "uint64")},
    **{
        name: {"type": "integer"}
        for name in ("int", "int8", "int16", "uint", "uint8", "uint16", "uintptr", "byte")
    },
}
# The first of these that a field has decides whether it is required.
_REQUIREDNESS = {
    f"{VALIDATION}Optional": False,
    f"{VALIDATION}Required": True,
    "optional": False,
    "k8s:optional": False,
    "required": True,
    "k8s:required": True,
}


class Place(NamedTuple):
    """Where a type is written: in a field, or else as the definition of `owner`."""

    package: Package
    owner: TypeDecl
    field: FieldDecl | None = None

    @property
    def member(self) -> Member | None:
        return Member(self.field, self.owner, self.package) if self.field else None

    @property
    def span(self) -> Span | None:
        written = self.field or self.owner
        return written.type_span or written.span

    def __str__(self) -> str:
        return f"{self.owner.name}.{self.field.name}" if self.field else self.owner.name


class Shapes(ABC):
    def __init__(
        self,
        library: Library,
        options: PreviewOptions,
        markers: MarkerReader,
        problems: list[Problem],
    ) -> None:
        self.library = library
        self.options = options
        self.release = options.release
        self.markers = markers
        self.problems = problems
        self._drafts: dict[Named, Draft] = {}
        self._optional_by_default: dict[str, bool] = {}

    @abstractmethod
    def named(self, expr: Named, place: Place) -> Draft: ...

    @abstractmethod
    def interface(self, expr: Interface, place: Place) -> Draft: ...

    def draft(self, named: Named) -> Draft:
        """The shared draft of a type that is known to exist."""
        if named not in self._drafts:
            package, declaration = (
                self.library.package(named.package),
                self.library.declaration(named),
            )
            assert package and declaration
            self._drafts[named] = self.declared(package, declaration)
        return self._drafts[named]

    def declared(self, package: Package, declaration: TypeDecl) -> Draft:
        place = Place(package, declaration)
        if isinstance(declaration.type, Struct):
            draft = self.struct(declaration.type, place)
        else:
            draft = self.of(declaration.type, place)
        if declaration.doc:
            draft.keywords["description"] = declaration.doc
        return self.mark(draft, self.markers.read(declaration.markers, "type"), place)

    def of(self, expr: TypeExpr, place: Place) -> Draft:
        """A draft that the caller may change."""
        match expr:
            case Named():
                return self.named(expr, place)
            case Basic(name) if name in _BASIC:
                return Draft(dict(_BASIC[name]))
            case Pointer(target):
                return self.of(target, place)
            case ListOf(Basic("byte"), False):
                return Draft({"type": "string", "format": "byte"})
            case ListOf(item):
                return Draft({"type": "array", "items": self.of(item, place)})
            case MapOf(_, value):
                return Draft({"type": "object", "additionalProperties": self.of(value, place)})
            case Struct():
                return self.struct(expr, place)
            case Interface():
                return self.interface(expr, place)
            case Constrained(keywords, base):
                return (self.of(base, place) if base else Draft()).overlaid(keywords)
        reason = "JSON has no such type" if isinstance(expr, Basic) else expr.reason
        return self.refuse(codes.TYPE_UNSUPPORTED, expr, place, reason.removesuffix("."))

    def refuse(self, code: Code, expr: TypeExpr, place: Place, reason: str) -> Draft:
        spelling = self.library.spelling(expr, place.package.path)
        message = f"{place} uses {spelling}: {reason}."
        return self.note(Draft(), Problem(code, message, place.span, placeholder=spelling), place)

    def unresolved(self, expr: Named, place: Place) -> Draft:
        if expr.package == place.package.path:
            reason = "no file given declares it"
        elif self.library.package(expr.package):
            reason = "that package has no such type"
        elif "." not in expr.package.partition("/")[0]:
            # No module is downloaded by such a path: it is Go's own, a local one or a bare name.
            reason = "that package is in neither the files given nor the bundled table"
        else:
            reason = "that package was not found; add its files, or run `go mod download`"
        return self.refuse(codes.TYPE_UNRESOLVED, expr, place, reason)

    def note(self, draft: Draft, problem: Problem, place: Place) -> Draft:
        problem.member = place.member
        if place.package.origin != "project":
            # It will be shown at the user's field that leads into the dependency.
            problem.span = None
        self.problems.append(problem)
        draft.notes += (problem,)
        return draft

    def mark(self, draft: Draft, markers: Markers, place: Place) -> Draft:
        if not markers:
            return draft
        constants = None
        if "k8s:enum" in markers and place.field is None:
            is_text = self.library.underlying(place.owner.type) == Basic("string")
            constants = place.owner.constants if is_text else None
        for problem in apply_markers(draft, markers, self.release, constants):
            self.note(draft, problem, place)
        return draft

    def struct(self, struct: Struct, place: Place) -> Draft:
        draft = Draft({"type": "object"})
        properties, required, set_once = {}, [], []
        for field in struct.fields:
            here = Place(place.package, place.owner, field)
            if not self._is_serialised(field, draft, here):
                continue
            name = field.json_name or ""
            markers = self.markers.read(field.markers, "field")
            child = Draft() if f"{VALIDATION}Schemaless" in markers else self.of(field.type, here)
            if field.doc:
                child.keywords["description"] = field.doc
            child.member = here.member
            self.mark(child, markers, here)
            inline = not name or "inline" in field.json_options
            if self._is_required(field, markers, place.package, inline):
                required.append(name)
            elif "k8s:immutable" in markers and not inline:
                set_once.append(name)
            if inline:
                draft.parts += (child,)
            else:
                properties[name] = child
        draft.keywords |= {"properties": properties, "required": sorted(required)}
        if set_once:
            draft.keywords[RULES] = [
                {
                    "message": f"field {name} is immutable once set",
                    "rule": f"!has(oldSelf.{name}) || has(self.{name})",
                }
                for name in set_once
            ]
        if place.field is None:
            self._check_one_of(draft, place)
        return draft

    def _is_serialised(self, field: FieldDecl, parent: Draft, place: Place) -> bool:
        if place.package.language == "python":
            return field.json_name is not None
        unexported = not field.embedded and not field.name[:1].isupper()
        if unexported and self.options.ignore_unexported_fields:
            return False
        if field.json_name is None and place.package.origin != "project":
            if not parent.is_placeholder:
                name = f"{place.package.path}.{place.owner.name}"
                message = f"{name} has fields with no json tag, so controller-gen fails on it."
                self.note(
                    parent, Problem(codes.JSON_TAG_MISSING, message, None, placeholder=name), place
                )
            return False
        if field.json_name is None:
            message = f"{place} has no json tag, so it is left out and controller-gen fails."
            problem = Problem(codes.JSON_TAG_MISSING, message, field.span, below=field.name)
            self.note(parent, problem, place)
            return False
        return field.json_name != "-" or bool(field.json_options)

    def _is_required(
        self, field: FieldDecl, markers: Markers, package: Package, inline: bool
    ) -> bool:
        for name, required in _REQUIREDNESS.items():
            if name in markers:
                return required
        if package.path not in self._optional_by_default:
            found = self.markers.read(package.markers, "package")
            self._optional_by_default[package.path] = f"{VALIDATION}Optional" in found
        omitted = "omitempty" in field.json_options or (
            "omitzero" in field.json_options and self.release.has("omitzero-is-optional")
        )
        return not (inline or omitted or self._optional_by_default[package.path])

    def _check_one_of(self, draft: Draft, place: Place) -> None:
        markers = self.markers.read(place.owner.markers, "type")
        for marker in (each for name in ONE_OF for each in markers.get(name, ())):
            for name in marker.value or ():
                if "." in name:
                    fault = "is nested; only the type's own fields can be named"
                elif name in draft.keywords["required"]:
                    fault = "is required; every field named must be optional"
                else:
                    continue
                message = f"+{marker.definition.name} names {name}, which {fault}."
                problem = Problem(codes.MARKER_MISAPPLIED, message, marker.comment.span)
                self.note(draft, problem, place)
