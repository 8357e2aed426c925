"""The user's declarations that the kinds reach, each once, with its path and its schema."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.extensions import PRESERVE
from schemas.generators.builder import Build
from schemas.generators.builder.crd import crd_name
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
from schemas.generators.markers import Target
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, value_at


class Position(NamedTuple):
    """A place in a finished schema."""

    path: str = ""
    # None where the CRD does not describe it, as below a Schemaless field.
    schema: JsonObject | None = None
    # A list that preserves unknown fields does so for its items too. A map does not for its values.
    in_preserving_list: bool = False

    def items(self) -> "Position":
        preserving = self.in_preserving_list or PRESERVE in (self.schema or ())
        return self._below(f"{self.path}[]", (self.schema or {}).get("items"), preserving)

    def values(self) -> "Position":
        return self._below(f"{self.path}{{}}", (self.schema or {}).get("additionalProperties"))

    def field(self, name: str) -> "Position":
        schema = mapping(mapping(self.schema).get("properties")).get(name)
        return self._below(f"{self.path}.{name}" if self.path else name, schema)

    def _below(self, path: str, schema: object, preserving: bool = False) -> "Position":
        return Position(path, schema if isinstance(schema, dict) else None, preserving)


@dataclass(frozen=True, slots=True, eq=False)
class Use:
    """A field, or else the type `owner` itself, at the first place where a kind holds it."""

    package: Package
    owner: TypeDecl
    field: FieldDecl | None = None
    # None for a declaration that no kind reaches.
    position: Position | None = None

    @property
    def declaration(self) -> FieldDecl | TypeDecl:
        return self.field or self.owner

    @property
    def target(self) -> Target:
        return "field" if self.field else "type"

    @property
    def path(self) -> str | None:
        return self.position and (self.position.path or ".")

    @property
    def schema(self) -> JsonObject | None:
        return self.position and self.position.schema

    @property
    def is_go(self) -> bool:
        return self.package.language == "go"

    @property
    def is_inline(self) -> bool:
        return is_inline(self.field)

    @property
    def type_span(self) -> Span | None:
        return self.declaration.type_span or self.declaration.span

    def __str__(self) -> str:
        return f"{self.owner.name}.{self.field.name}" if self.field else self.owner.name


def is_inline(field: FieldDecl | None) -> bool:
    return field is not None and (field.json_name == "" or "inline" in field.json_options)


def path_and_ancestors(path: str) -> Iterator[str]:
    """A schema path, and then that of each field, list or map that holds it, short of the root."""
    while path:
        yield path
        path = path[:-2] if path.endswith(("[]", "{}")) else path.rpartition(".")[0]


def without_pointer(expr: TypeExpr) -> TypeExpr:
    return expr.target if isinstance(expr, Pointer) else expr


def is_skipped(field: FieldDecl) -> bool:
    return field.json_name == "-" and not field.json_options


class Uses:
    """Finds the uses. Schemas are read from the CRDs, so a fault that a patch fixed is not seen."""

    def __init__(self, built: Build) -> None:
        self.types: dict[Named, Use] = {}
        # A Python class repeats the fields that it inherits; they share a place in the source.
        self.fields: dict[tuple[Span | None, str], Use] = {}
        self.kinds: list[Use] = []
        self._packages = {package.path: package for package in built.packages}
        self._pending: deque[tuple[TypeExpr, Use, Position]] = deque()
        # By the name of a CRD, the kinds that make it, each with the name of its version.
        self.versions: dict[str, dict[Use, str]] = {}
        entries: dict[tuple[JsonValue, ...], tuple[JsonObject, JsonObject]] = {}
        for crd in reversed(built.crds):
            spec = mapping(crd.get("spec"))
            kind = spec.get("group"), value_at(spec, ("names", "kind"))
            entries |= {(*kind, x.get("name")): (crd, x) for x in mappings(spec.get("versions"))}
        for root in built.roots:
            found = entries.get((root.group, root.declaration.name, root.version))
            schema = value_at(found[1], ("schema", SCHEMA_KEY)) if found else None
            position = Position("", schema if isinstance(schema, dict) else None)
            use = Use(root.package, root.declaration, None, position)
            if found:
                self.versions.setdefault(crd_name(found[0]), {})[use] = root.version
            self.kinds.append(use)
            self._pending.append((root.declaration.type, use, position))
            # An assumed root may have the name of the type that is its spec.
            if not root.assumed:
                self.types[Named(root.package.path, root.declaration.name)] = use
        while self._pending:
            self._step(*self._pending.popleft())
        for use in self.kinds:
            self.types.setdefault(Named(use.package.path, use.owner.name), use)

    def _step(self, expr: TypeExpr, use: Use, position: Position) -> None:
        match expr:
            case Pointer(inner) | Constrained(_, inner) if inner:
                self._step(inner, use, position)
            case ListOf(item):
                self._step(item, use, position.items())
            case MapOf(_, value):
                self._step(value, use, position.values())
            case Struct(fields):
                for field in fields:
                    self._add_field(replace(use, field=field), field, position)
            case Named(path, name):
                package = self._packages.get(path)
                if package and name in package.types and _improves(position, self.types.get(expr)):
                    named = self.types[expr] = Use(package, package.types[name], None, position)
                    self._pending.append((named.owner.type, named, position))

    def _add_field(self, use: Use, field: FieldDecl, position: Position) -> None:
        if field.json_name is None or is_skipped(field):
            position = position.field(field.name)._replace(schema=None)
        elif not is_inline(field):
            position = position.field(field.json_name)
        use = replace(use, position=position)
        key = field.span, field.name
        if _improves(position, self.fields.get(key)):
            self.fields[key] = use
            self._pending.append((field.type, use, position))


def _improves(position: Position, known: Use | None) -> bool:
    return known is None or (known.schema is None and position.schema is not None)
