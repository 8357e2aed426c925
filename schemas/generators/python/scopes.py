"""The given files, and which statement binds each name of a module or a class."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeGuard

from schemas.findings import Code, Finding, Fix
from schemas.generators.codes import at
from schemas.generators.declarations import Span
from schemas.generators.python.codes import NEEDS_RUNNING
from schemas.generators.python.comments import Comments
from schemas.generators.python.environment import Environment
from schemas.generators.python.functional_classes import as_class
from schemas.generators.python.library_types import LIBRARIES
from schemas.generators.python.source import PythonFile
from schemas.generators.python.stand_ins import STAND_INS, is_known_by_name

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

    def report(self, code: Code, message: str, *fixes: Fix) -> None:
        span = self.scope.source.span(self.node)
        self.scope.project.report(at(code, message, span, fixes=fixes))

    def as_class(self, name: str) -> Class:
        """An empty class at this place, for what a call defines."""
        node = ast.parse("class _: ...").body[0]
        assert isinstance(node, ast.ClassDef)
        node.name = name
        return Class(ast.copy_location(node, self.node), self.scope)

    def report_needs_running(self, what: str) -> None:
        message = f"{what} `{self}` cannot be known without running the code, and is left out."
        self.report(NEEDS_RUNNING, message)

    def __str__(self) -> str:
        text = ast.unparse(self.node)
        return text if len(text) <= 60 else f"{text[:57]}..."


@dataclass(frozen=True, slots=True)
class Class:
    node: ast.ClassDef
    scope: Scope
    arguments: tuple[Expr, ...] = ()

    @property
    def span(self) -> Span:
        return self.scope.source.span(self.node)

    @property
    def methods(self) -> list[ast.FunctionDef]:
        return [each for each in self.node.body if isinstance(each, ast.FunctionDef)]

    @property
    def place(self) -> Expr:
        return name_at(self.node.name, self.node, self.scope)


@dataclass(frozen=True, slots=True)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef
    scope: Scope

    @property
    def place(self) -> Expr:
        return name_at(self.node.name, self.node, self.scope)


@dataclass(frozen=True, slots=True)
class Imported:
    """A dotted name. `level` counts the leading dots of a relative import."""

    parts: tuple[str, ...]
    level: int = 0


@dataclass(frozen=True, slots=True)
class Unknown:
    """A name that nothing binds, or whose value depends on how the code runs."""


Symbol = Expr | Class | Function | Imported | Unknown


class Binding(NamedTuple):
    symbol: Symbol
    line: int = 0


@dataclass(eq=False, slots=True)
class Scope:
    project: Project
    source: PythonFile
    parent: Scope | None = None
    # The class whose body this is.
    cls: Class | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    star_imports: list[Imported] = field(default_factory=list)

    @property
    def comments(self) -> Comments:
        return self.project.comments[self.source]

    @property
    def symbols(self) -> dict[str, Symbol]:
        """What each name stands for once all the statements have run."""
        return {name: bindings[-1].symbol for name, bindings in self.bindings.items()}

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
            else:
                self.bind(inner_statements(statement), conditional=True)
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
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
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


# Expressions read in one preview. Aliases and constants that double at each level end here.
STEPS = 1_000_000


class TooManySteps(Exception):
    """Reading the project takes more than `STEPS`."""


class Project:
    """The given files, the imports between them, and what has been found in them so far."""

    def __init__(self, sources: list[PythonFile], environment: Environment | None = None) -> None:
        self._environment = environment
        # The modules that were only imported, by file name.
        self._dependencies: dict[str, Scope] = {}
        # The last type that was read in a given file. It is what leads into a dependency.
        self.last_use: Expr | None = None
        self.comments = {source: Comments(source) for source in sources}
        self.modules = [Scope(self, source).bind(source.body) for source in sources]
        self._given = {module.source.file: module for module in self.modules}
        self._by_last_part: dict[tuple[str, ...], list[Scope]] = {}
        for module in self.modules:
            self._by_last_part.setdefault(module.source.module[-1:], []).append(module)
        self.forward_references: dict[ast.AST, ast.expr] = {}
        self.bodies: dict[Class, Scope] = {}
        self.bases: dict[Class, list[Symbol]] = {}
        self._following: set[tuple[Scope, str]] = set()
        # Plain models take less than a step for each character, and are read at any size.
        self._steps = -sum(len(source.text) for source in sources)
        self.findings: dict[Finding, None] = {}
        # Where the reading has got to, for the finding when it meets a limit.
        self.last_class: Class | None = None

    def step(self, count: int = 1) -> None:
        self._steps += count
        if self._steps > STEPS:
            raise TooManySteps

    def report(self, *findings: Finding) -> None:
        for each in findings:
            if each.file not in self._dependencies:
                self.findings[each] = None
            elif each.severity != "info" and (use := self.last_use):
                use.report(each.code, f"In {each.file}, line {each.line}: {each.message}")

    def note_use(self, expr: Expr) -> None:
        if expr.scope.source.is_given:
            self.last_use = expr

    def imported(self, name: Imported, importer: PythonFile) -> Symbol:
        """What an import gives: a symbol of the given files, or else the dotted name itself."""
        if not name.level and name.parts[0] in STAND_INS and is_known_by_name(name.parts):
            found = self._stand_in(name.parts[0]).symbols.get(name.parts[-1])
            return found if isinstance(found, Class) and name.parts[1:2] != ("models",) else name
        if name.level or name.parts[0] not in LIBRARIES:
            for module in self._modules(replace(name, parts=name.parts[:-1]), importer):
                if symbol := self.exported(module, name.parts[-1]):
                    return symbol
        return name

    def followed(self, symbol: Symbol, source: PythonFile) -> Symbol:
        """What a symbol that a statement of `source` binds is, once an import is followed."""
        if isinstance(symbol, Imported):
            return self.imported(self._anchored(symbol, source), source)
        return symbol

    def _stand_in(self, library: str) -> Scope:
        known = self._dependencies.get(library)
        return known or self._dependency(PythonFile(library, STAND_INS[library], is_given=False))

    def _dependency(self, source: PythonFile) -> Scope:
        if source.file in self._given:
            return self._given[source.file]
        if source.file not in self._dependencies:
            self.comments[source] = Comments(source)
            self._dependencies[source.file] = Scope(self, source).bind(source.body)
        return self._dependencies[source.file]

    def exported(self, module: Scope, name: str, line: int | None = None) -> Symbol | None:
        if (module, name) in self._following:
            return None
        self.step()
        self._following.add((module, name))
        try:
            if bindings := module.bindings.get(name):
                symbol = (bound_before(bindings, line) or bindings[-1]).symbol
                return self.followed(symbol, module.source)
            for star in reversed(module.star_imports):
                for other in self._modules(self._anchored(star, module.source), module.source):
                    if found := self.exported(other, name):
                        return found
            return None
        finally:
            self._following.remove((module, name))

    @staticmethod
    def _anchored(name: Imported, importer: PythonFile) -> Imported:
        """A relative import as a path from the top of the files, which level 1 then stands for."""
        if not name.level:
            return name
        kept = max(0, len(importer.folder) - name.level + 1)
        return Imported((*importer.folder[:kept], *name.parts), 1)

    def _modules(self, name: Imported, importer: PythonFile) -> Iterator[Scope]:
        """The files that a module's name may mean, likeliest first."""
        if not name.level and (not name.parts or name.parts[0] in LIBRARIES):
            return
        if importer.is_given:
            yield from self._given_modules(name, importer)
        if (disk := self._environment) and (name.level or not is_known_by_name(name.parts)):
            find = disk.relative if name.level else disk.absolute
            if source := find(name.parts, importer):
                yield self._dependency(source)

    def _given_modules(self, name: Imported, importer: PythonFile) -> list[Scope]:
        """They may begin above the import path (`src/`) or below it (one package's folder)."""
        parts, ranks = name.parts, {}
        for module in [*self._by_last_part.get(parts[-1:], []), *self._by_last_part.get((), [])]:
            path = module.source.module
            shared = min(len(path), len(parts))
            if path[len(path) - shared :] == parts[len(parts) - shared :]:
                nearness = common_length(module.source.folder, importer.folder)
                if not name.level or len(path) <= len(parts):
                    ranks[module] = path == parts, shared, nearness
        return sorted(ranks, key=ranks.__getitem__, reverse=True)


def common_length(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return next(n for n in range(len(one), -1, -1) if one[:n] == other[:n])


def bound_before(bindings: list[Binding], line: int | None) -> Binding | None:
    return next((each for each in reversed(bindings) if line and each.line < line), None)


def name_at(name: str, statement: ast.stmt, scope: Scope) -> Expr:
    """A use of `name` where a statement starts, for a look-up or for a finding to point at."""
    return Expr(ast.copy_location(ast.Name(name), statement), scope)


def is_for_type_checkers(statement: ast.stmt) -> TypeGuard[ast.If]:
    match statement:
        case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            return True
    return False


def inner_statements(statement: ast.stmt) -> list[ast.stmt]:
    """Those in a statement's blocks that run in its own scope when a module is imported."""
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"))):
            return []
        case ast.If() | ast.For() | ast.While():
            return statement.body + statement.orelse
        case ast.With() | ast.AsyncWith():
            return statement.body
        case ast.Try():
            handled = [each for handler in statement.handlers for each in handler.body]
            return statement.body + statement.orelse + handled + statement.finalbody
    return []
