"""Looks up types in every package that a preview can reach, by Go's rules for names and methods."""

from collections.abc import Callable, Iterable

from schemas.generators import declarations as decl
from schemas.generators.declarations import Named, Package, TypeDecl, TypeExpr


class Library:
    """The packages that a preview can reach, each loaded when it is first asked for."""

    def __init__(self, packages: Iterable[Package], load: Callable[[str], Package | None]) -> None:
        self._packages: dict[str, Package | None] = {package.path: package for package in packages}
        self._load = load
        self._methods: dict[tuple[TypeExpr, str], bool] = {}

    def package(self, path: str) -> Package | None:
        if path not in self._packages:
            self._packages[path] = self._load(path)
        return self._packages[path]

    def loaded(self) -> list[Package]:
        return [package for package in self._packages.values() if package]

    def declaration(self, named: Named) -> TypeDecl | None:
        package = self.package(named.package)
        return package.find(named.name) if package else None

    def underlying(self, expr: TypeExpr) -> TypeExpr | None:
        """What a type is once every name is followed, or None where one leads nowhere."""
        return self._follow(expr, lambda declaration: True)

    def unaliased(self, expr: TypeExpr) -> TypeExpr | None:
        return self._follow(expr, lambda declaration: declaration.alias)

    def has_method(self, expr: TypeExpr, method: str) -> bool:
        """Whether the type or a pointer to it has the method, its own or from an embedded field."""
        if (expr, method) not in self._methods:
            self._methods[expr, method] = self._finds_method(expr, method)
        return self._methods[expr, method]

    def _finds_method(self, expr: TypeExpr, method: str) -> bool:
        own = self.declaration(expr) if isinstance(expr, Named) else None
        if own and own.fields and not any(each.embedded for each in own.fields):
            return method in own.methods
        level, seen = [expr], set[Named]()
        while level:
            types = [self.unaliased(e.target if isinstance(e, decl.Pointer) else e) for e in level]
            names = [each for each in types if isinstance(each, Named) and each not in seen]
            seen.update(names)
            owners = sum(method in d.methods for d in map(self.declaration, names) if d)
            if owners:
                # Two at one depth are ambiguous, and Go promotes neither.
                return owners == 1
            structs = [x for x in map(self.underlying, names) if isinstance(x, decl.Struct)]
            level = [field.type for struct in structs for field in struct.fields if field.embedded]
        return False

    def spelling(self, expr: TypeExpr, inside: str = "") -> str:
        """The type much as Go source in the package `inside` would write it."""
        match expr:
            case decl.Basic(name):
                return name
            case Named(package, name):
                return name if package in (inside, "") else f"{package}.{name}"
            case decl.Pointer(target):
                return f"*{self.spelling(target, inside)}"
            case decl.ListOf(item):
                return f"[]{self.spelling(item, inside)}"
            case decl.MapOf(key, value):
                return f"map[{self.spelling(key, inside)}]{self.spelling(value, inside)}"
            case decl.Struct():
                return "struct{...}"
            case decl.Constrained(_, base):
                return self.spelling(base or decl.Interface("any"), inside)
        return expr.spelling

    def _follow(self, expr: TypeExpr, through: Callable[[TypeDecl], bool]) -> TypeExpr | None:
        seen = set()
        while isinstance(expr, Named):
            declaration = self.declaration(expr)
            if declaration is None or expr in seen:
                return None
            if not through(declaration):
                break
            seen.add(expr)
            expr = declaration.type
        return expr


def names_in(expr: TypeExpr | None) -> list[Named]:
    """The declared types that a type mentions directly."""
    match expr:
        case Named():
            return [expr]
        case decl.Pointer(inner) | decl.ListOf(inner) | decl.Constrained(_, inner):
            return names_in(inner)
        case decl.MapOf(key, value):
            return names_in(key) + names_in(value)
        case decl.Struct(fields):
            return [named for field in fields for named in names_in(field.type)]
    return []
