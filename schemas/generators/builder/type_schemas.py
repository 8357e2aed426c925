"""Makes the raw schema of each declared type.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/schema.go
"""

from collections.abc import Iterable
from typing import NamedTuple

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.generators import codes
from schemas.generators import declarations as decl
from schemas.generators.builder.raw_schema import PendingFinding, RawSchema
from schemas.generators.builder.result import Build, Member
from schemas.generators.builder.schema_markers import ONE_OF, apply_markers
from schemas.generators.declarations import FieldDecl, Named, Package, Span, TypeDecl, TypeExpr
from schemas.generators.markers.reader import Markers
from schemas.generators.markers.table import VALIDATION
from schemas.json_types import JsonObject

_BASIC: dict[str, JsonObject] = {
    "string": {"type": "string"},
    "bool": {"type": "boolean"},
    **{name: {"type": "number"} for name in ("float32", "float64")},
    **{f"{u}int{bits}": {"type": "integer"} for u in ("", "u") for bits in ("", 8, 16)},
    **{name: {"type": "integer"} for name in ("uintptr", "byte")},
    **{name: {"type": "integer", "format": "int32"} for name in ("int32", "uint32", "rune")},
    **{name: {"type": "integer", "format": "int64"} for name in ("int64", "uint64")},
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


class TypeUse(NamedTuple):
    """Where a type is written: in a field, or else as the definition of `owner`."""

    package: Package
    owner: TypeDecl
    field: FieldDecl | None = None

    @property
    def span(self) -> Span | None:
        written = self.field or self.owner
        return written.type_span or written.span

    def __str__(self) -> str:
        return f"{self.owner.name}.{self.field.name}" if self.field else self.owner.name


class SchemaGenerator:
    """Makes raw schemas from declarations, and applies their markers.

    It follows a name at once, so markers see the type and replace its keywords. That suits Python,
    whose reader has cut the cycles. `GoSchemas` keeps references, as controller-gen does.
    """

    def __init__(self, build: Build, problems: list[PendingFinding]) -> None:
        self.library = build.library
        self.options = build.options
        self.release = build.options.release
        self.markers = build.markers
        self.problems = problems
        self._by_name: dict[Named, RawSchema] = {}
        self._optional_by_default: dict[str, bool] = {}

    def of_reference(self, expr: Named, use: TypeUse) -> RawSchema:
        return self.of_name(expr).copy()

    def of_name(self, named: Named) -> RawSchema:
        """The shared schema of a type that is known to exist."""
        if named not in self._by_name:
            package = self.library.package(named.package)
            declaration = self.library.declaration(named)
            assert package and declaration
            self._by_name[named] = self.of_declaration(package, declaration)
        return self._by_name[named]

    def of_declaration(self, package: Package, declaration: TypeDecl) -> RawSchema:
        use = TypeUse(package, declaration)
        expr = declaration.type
        raw = self.of_struct(expr, use) if isinstance(expr, decl.Struct) else self.of(expr, use)
        if doc := self._doc(declaration):
            raw.keywords["description"] = doc
        return self.with_markers(raw, self.markers.read(declaration.markers, "type"), use)

    def of(self, expr: TypeExpr, use: TypeUse) -> RawSchema:
        """A schema that the caller may change."""
        match expr:
            case Named():
                return self.of_reference(expr, use)
            case decl.Basic(name) if name in _BASIC:
                return RawSchema(dict(_BASIC[name]))
            case decl.Pointer(target):
                return self.of(target, use)
            case decl.ListOf(decl.Basic("byte"), False):
                return RawSchema({"type": "string", "format": "byte"})
            case decl.ListOf(item):
                return RawSchema({"type": "array", "items": self.of(item, use)})
            case decl.MapOf(_, value):
                return RawSchema({"type": "object", "additionalProperties": self.of(value, use)})
            case decl.Struct():
                return self.of_struct(expr, use)
            case decl.Interface():
                reason = "controller-gen makes no schema for an interface"
                return self.placeholder(codes.TYPE_INTERFACE, expr, use, reason)
            case decl.Constrained(keywords, base):
                return (self.of(base, use) if base else RawSchema()).overlaid(keywords)
        reason = "JSON has no such type" if isinstance(expr, decl.Basic) else expr.reason
        return self.placeholder(codes.TYPE_UNSUPPORTED, expr, use, reason.removesuffix("."))

    def placeholder(self, code: Code, expr: TypeExpr, use: TypeUse, reason: str) -> RawSchema:
        """A placeholder for a type that has no schema, and a finding that gives the reason."""
        spelling = self.library.spelling(expr, use.package.path)
        message = f"{use} uses {spelling}: {reason}."
        problem = PendingFinding(code, message, use.span, placeholder=spelling)
        return self.report(RawSchema(), problem, use)

    def report(self, raw: RawSchema, problem: PendingFinding, use: TypeUse) -> RawSchema:
        if use.package.origin != "project":
            # It will be shown at the user's field that leads into the dependency.
            problem.span = None
        self.problems.append(problem)
        raw.notes += (problem,)
        return raw

    def with_markers(self, raw: RawSchema, markers: Markers, use: TypeUse) -> RawSchema:
        if not markers:
            return raw
        constants = None
        if "k8s:enum" in markers and use.field is None:
            is_text = self.library.underlying(use.owner.type) == decl.Basic("string")
            constants = use.owner.constants if is_text else None
        for problem in apply_markers(raw, markers, self.release, constants):
            self.report(raw, problem, use)
        return raw

    def of_struct(self, struct: decl.Struct, use: TypeUse) -> RawSchema:
        raw = RawSchema({"type": "object"})
        properties, required, set_once = {}, [], []
        for field in struct.fields:
            here = TypeUse(use.package, use.owner, field)
            if not self.is_serialised(field, raw, here):
                continue
            name = field.json_name or ""
            markers = self.markers.read(field.markers, "field")
            is_schemaless = f"{VALIDATION}Schemaless" in markers
            child = RawSchema() if is_schemaless else self.of(field.type, here)
            if doc := self._doc(field):
                child.keywords["description"] = doc
            child.member = Member(field, use.owner, use.package)
            self.with_markers(child, markers, here)
            inline = not name or "inline" in field.json_options
            if self._is_required(field, markers, use.package, inline):
                required.append(name)
            elif "k8s:immutable" in markers and not inline:
                set_once.append(name)
            if inline:
                raw.parts += (child,)
            else:
                properties[name] = child
        raw.keywords |= {"properties": properties, "required": sorted(required)}
        for name in set_once:
            rule = f"!has(oldSelf.{name}) || has(self.{name})"
            message = f"field {name} is immutable once set"
            raw.keywords.setdefault(RULES, []).append({"message": message, "rule": rule})
        if use.field is None:
            self._check_one_of(raw, use)
        return raw

    def is_serialised(self, field: FieldDecl, parent: RawSchema, use: TypeUse) -> bool:
        return True

    def _doc(self, declared: TypeDecl | FieldDecl) -> str:
        if self.release.has("descriptions-leave-out-notes"):
            return declared.doc
        return declared.whole_doc or declared.doc

    def _is_required(
        self, field: FieldDecl, markers: Markers, package: Package, inline: bool
    ) -> bool:
        if package.path not in self._optional_by_default:
            found = self.markers.read(package.markers, "package")
            self._optional_by_default[package.path] = f"{VALIDATION}Optional" in found
        is_optional_by_default = self._optional_by_default[package.path]
        deciding: Iterable[str] = _REQUIREDNESS
        if not self.release.has("required-beats-omitempty"):
            # Only the markers that go against the package's default were looked at.
            deciding = (x for x in _REQUIREDNESS if _REQUIREDNESS[x] == is_optional_by_default)
        for name in deciding:
            if name in markers:
                return _REQUIREDNESS[name]
        omitted = "omitempty" in field.json_options or (
            "omitzero" in field.json_options and self.release.has("omitzero-is-optional")
        )
        return not (inline or omitted or is_optional_by_default)

    def _check_one_of(self, raw: RawSchema, use: TypeUse) -> None:
        markers = self.markers.read(use.owner.markers, "type")
        for marker in (each for name in ONE_OF for each in markers.get(name, ())):
            for name in marker.value or ():
                if "." in name:
                    fault = "is nested; only the type's own fields can be named"
                elif name in raw.keywords["required"]:
                    fault = "is required; every field named must be optional"
                else:
                    continue
                message = f"+{marker.definition.name} names {name}, which {fault}."
                problem = PendingFinding(codes.MARKER_MISAPPLIED, message, marker.comment.span)
                self.report(raw, problem, use)
