"""Which statement binds each name of a module or a class."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeGuard

from schemas.generators.python.functional_classes import as_class
from schemas.generators.python.source import Source

if TYPE_CHECKING:
    from schemas.generators.python.project import Project

_MUTATORS = frozenset({"add", "append", "extend", "insert", "pop", "remove", "update"})


@dataclass(frozen=True, slots=True)
class Expr:
    """An expression, with the scope that gives its names their meaning."""

    node: ast.expr
    scope: Scope
    # The assignment that gave the expression a name.
    statement: ast.Assign | ast.AnnAssign | None = field(default=None, compare=False)

    def at(self, node: ast.expr) -> Expr:
        return Expr(node, self.scope)

    def __str__(self) -> str:
        text = ast.unparse(self.node)
        return text if len(text) <= 60 else f"{text[:57]}..."


@dataclass(frozen=True, slots=True)
class Class:
    node: ast.ClassDef
    scope: Scope
    arguments: tuple[Expr, ...] = ()

    @property
    def place(self) -> Expr:
        return named_at(self.node.name, self.node, self.scope)


@dataclass(frozen=True, slots=True)
class Function:
    node: ast.FunctionDef
    scope: Scope

    @property
    def place(self) -> Expr:
        return named_at(self.node.name, self.node, self.scope)


@dataclass(frozen=True, slots=True)
class Imported:
    """A dotted name. `level` counts the leading dots of a relative import."""

    parts: tuple[str, ...]
    level: int = 0


@dataclass(frozen=True, slots=True)
class Unknown:
    """A name that nothing binds, or whose value depends on how the code runs."""


Symbol = Expr | Class | Function | Imported | Unknown


@dataclass(frozen=True, slots=True)
class Binding:
    symbol: Symbol
    line: int = 0


@dataclass(eq=False, slots=True)
class Scope:
    project: Project
    source: Source
    parent: Scope | None = None
    # The class whose body this is.
    cls: Class | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    star_imports: list[Imported] = field(default_factory=list)

    def child(self, symbols: dict[str, Expr]) -> Scope:
        bindings = {name: [Binding(symbol)] for name, symbol in symbols.items()}
        return Scope(self.project, self.source, self, bindings=bindings)

    def bind(self, body: list[ast.stmt], conditional: bool = False) -> Scope:
        for statement in body:
            for name, symbol in self._bound_by(statement):
                earlier = self.bindings.setdefault(name, [])
                if conditional and earlier:
                    # Of two ways to import or define a type, either serves. Values may differ.
                    if isinstance(earlier[-1].symbol, Imported | Class):
                        continue
                    symbol = Unknown()
                earlier.append(Binding(symbol, statement.end_lineno or statement.lineno))
            if is_for_type_checkers(statement):
                self._bind_checked_or_run(statement)
                continue
            for block in blocks(statement):
                self.bind(block, conditional=True)
        return self

    def _bind_checked_or_run(self, statement: ast.If) -> None:
        """The `else` is what runs. Only a class or an import says more than its stand-in there."""
        self.bind(statement.body, conditional=True)
        run = Scope(self.project, self.source).bind(statement.orelse).bindings
        for name in run:
            if name in self.bindings and isinstance(self.bindings[name][-1].symbol, Expr):
                del self.bindings[name]
        self.bind(statement.orelse, conditional=True)

    def _bound_by(self, statement: ast.stmt) -> Iterator[tuple[str, Symbol]]:
        match statement:
            case ast.Import(names):
                for alias in names:
                    parts = tuple(alias.name.split("."))
                    yield alias.asname or parts[0], Imported(parts if alias.asname else parts[:1])
            case ast.ImportFrom(module, names, level):
                parts = tuple(module.split(".")) if module else ()
                for alias in names:
                    if alias.name == "*":
                        self.star_imports.append(Imported(parts, level))
                    else:
                        yield alias.asname or alias.name, Imported((*parts, alias.name), level)
            case ast.ClassDef(name):
                yield name, Class(statement, self)
            case ast.FunctionDef(name):
                yield name, Function(statement, self)
            case ast.Assign(targets, value):
                for target in targets:
                    yield from self._assigned(target, value, statement)
            case ast.AnnAssign(target, value=ast.expr() as value):
                yield from self._assigned(target, value, statement)
            case ast.AugAssign(ast.Name(name)):
                yield name, Unknown()
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in _MUTATORS:
                yield name, Unknown()

    def _assigned(
        self, target: ast.expr, value: ast.expr, statement: ast.Assign | ast.AnnAssign
    ) -> Iterator[tuple[str, Symbol]]:
        match target, value:
            case ast.Name(name), _:
                node = as_class(name, value, statement)
                yield name, Class(node, self) if node else Expr(value, self, statement)
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                for pair in zip(targets, values, strict=True):
                    yield from self._assigned(*pair, statement)
            case ast.Tuple(targets), _:
                yield from ((each.id, Unknown()) for each in targets if isinstance(each, ast.Name))
            case ast.Subscript(ast.Name(name)), _:
                yield name, Unknown()


def named_at(name: str, statement: ast.stmt, scope: Scope) -> Expr:
    """A use of `name` where a statement starts, for a look-up or for a finding to point at."""
    return Expr(ast.copy_location(ast.Name(name), statement), scope)


def is_for_type_checkers(statement: ast.stmt) -> TypeGuard[ast.If]:
    match statement:
        case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            return True
    return False


def blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The blocks of a statement that run in the statement's own scope when a module is imported."""
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"))):
            return []
        case ast.If() | ast.For() | ast.While():
            return [statement.body, statement.orelse]
        case ast.With():
            return [statement.body]
        case ast.Try():
            handlers = [handler.body for handler in statement.handlers]
            return [statement.body, statement.orelse, *handlers, statement.finalbody]
    return []
