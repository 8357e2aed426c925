"""Fields and their types, in the terms that `schemas.lint.declared` gives to rules."""

from functools import cached_property

from schemas.generators import declarations as decl
from schemas.generators.advice.uses import is_inline
from schemas.generators.builder.result import Member
from schemas.generators.declarations import Named, TypeExpr
from schemas.generators.library import Library
from schemas.lint.declared import Declared, Form

_FORMS: dict[type, Form] = {
    decl.Basic: "basic",
    decl.Struct: "struct",
    decl.ListOf: "list",
    decl.MapOf: "map",
    decl.Interface: "interface",
}


class SourceField:
    """A field, or the elements that are `depth` lists or maps inside it."""

    def __init__(self, library: Library, member: Member, depth: int = 0) -> None:
        self._library, self._member, self._depth = library, member, depth
        field, owner, package = member
        self.is_go, self.is_own = package.language == "go", package.origin == "project"
        self.go_release = package.go_release
        self.name, self.owner, self.doc, self.tag = field.name, owner.name, field.doc, field.tag
        self.json_name, self.json_options = field.json_name, field.json_options
        self.is_element, self.is_inline = depth > 0, is_inline(field)
        self.markers = tuple(each.text for each in field.markers)
        self.file = field.span.file if field.span else None
        self.line = field.span.line if field.span else None

    @cached_property
    def type(self) -> "SourceType":
        found = SourceType(self._library, self._member.field.type, self._member)
        for _ in range(self._depth):
            found = found.element or SourceType(self._library, None, self._member)
        return found


class SourceType:
    """A type that is written in a field."""

    def __init__(self, library: Library, expr: TypeExpr | None, member: Member) -> None:
        self._library, self._member = library, member
        self.spelling = library.spelling(expr, member.package.path) if expr else ""
        self.is_pointer = isinstance(expr, decl.Pointer)
        self._named: list[Named] = []
        self.markers: tuple[str, ...] = ()
        self.constants: tuple[str, ...] = ()
        while isinstance(expr, decl.Pointer | decl.Constrained | Named):
            if isinstance(expr, Named):
                expr = self._follow(expr)
            else:
                expr = expr.target if isinstance(expr, decl.Pointer) else expr.base
        self._expr = expr
        self.form = _FORMS.get(type(expr), "unknown")
        self.basic = expr.name if isinstance(expr, decl.Basic) else ""
        self.names = tuple(f"{each.package}.{each.name}" for each in self._named)

    def _follow(self, named: Named) -> TypeExpr | None:
        if named in self._named:
            return None
        self._named.append(named)
        package = self._library.package(named.package)
        declaration = package.find(named.name) if package else None
        if not (package and declaration):
            return None
        self.markers += tuple(each.text for each in declaration.markers)
        self.constants += declaration.constants
        self._member = self._member._replace(owner=declaration, package=package)
        return declaration.type

    def has_method(self, name: str) -> bool:
        return bool(self._named) and self._library.has_method(self._named[0], name)

    @cached_property
    def element(self) -> "SourceType | None":
        match self._expr:
            case decl.ListOf(inner) | decl.MapOf(_, inner):
                return SourceType(self._library, inner, self._member)
        return None

    @cached_property
    def fields(self) -> list[Declared]:
        fields = self._expr.fields if isinstance(self._expr, decl.Struct) else ()
        return [SourceField(self._library, self._member._replace(field=each)) for each in fields]
