"""Follows names through scopes and imports to what they stand for."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from schemas.generators.python import scopes
from schemas.generators.python.library_types import canonical, usual_import
from schemas.generators.python.scopes import Class, Expr, Function, Imported, Scope, Symbol, Unknown


class Call(NamedTuple):
    function: Expr
    positional: list[Expr]
    keywords: list[ast.keyword]


def lookup(expr: Expr, as_type: bool = False) -> Symbol:
    """What a name or attribute is bound to. Any other expression stands for itself."""
    expr.scope.project.step()
    match expr.node:
        case ast.Name(name):
            return _find(name, expr.scope, expr.node.lineno, as_type)
        case ast.Attribute(value, name):
            owner = resolve(expr.at(value), as_type)
            if isinstance(owner, Imported):
                longer = replace(owner, parts=(*owner.parts, name))
                return expr.scope.project.imported(longer, expr.scope.source)
            return (attribute(owner, name) if isinstance(owner, Class) else None) or Unknown()
    return expr


def resolve(expr: Expr, as_type: bool = False) -> Symbol:
    """Like `lookup`, to the end of a chain of names."""
    symbol: Symbol = expr
    seen = set()
    while isinstance(symbol, Expr) and isinstance(symbol.node, ast.Name | ast.Attribute):
        if symbol in seen:
            return Unknown()
        seen.add(symbol)
        symbol = lookup(symbol, as_type)
    return symbol


def _find(name: str, scope: Scope, line: int, as_type: bool) -> Symbol:
    while scope.parent:
        bindings = scope.bindings.get(name, [])
        if scope.cls and as_type:
            # A field or method named `date` or `list` does not hide the type.
            bindings = [each for each in bindings if _may_be_type(each.symbol)]
        if found := scopes.bound_before(bindings, line):
            return scope.project.followed(found.symbol, scope.source)
        if bindings and isinstance(bindings[-1].symbol, Class):
            return bindings[-1].symbol
        scope = scope.parent
    if symbol := scope.project.exported(scope, name, line):
        return symbol
    usual = usual_import(name)
    is_builtin = usual and usual[0] == "builtins"
    other = None if is_builtin or not scope.source.is_given else _in_other_snippets(name, scope)
    return other or (scope.project.followed(Imported(usual), scope.source) if usual else Unknown())


def _in_other_snippets(name: str, module: Scope) -> Symbol | None:
    """Files pasted without imports see each other's names, where only one defines the name."""
    bound = (x.bindings[name][-1].symbol for x in module.project.modules if name in x.bindings)
    found = [symbol for symbol in bound if not isinstance(symbol, Imported)]
    return found[0] if len(found) == 1 and not module.star_imports else None


def _may_be_type(symbol: Symbol) -> bool:
    if isinstance(symbol, Expr) and isinstance(symbol.statement, ast.AnnAssign):
        return ast.unparse(symbol.statement.annotation).endswith("TypeAlias")
    if isinstance(symbol, Expr):
        return isinstance(symbol.node, ast.Subscript | ast.BinOp | ast.Name)
    return not isinstance(symbol, Function)


def body_of(cls: Class) -> Scope:
    """The scope of a class's statements, in which its type parameters are bound."""
    project = cls.scope.project
    project.last_class = cls
    if cls not in project.bodies:
        outer = with_arguments(cls.scope, cls.node, cls.node.bases, cls.arguments)
        project.bodies[cls] = Scope(project, outer.source, outer, cls).bind(cls.node.body)
    return project.bodies[cls]


def attribute(cls: Class, name: str) -> Symbol | None:
    if bindings := body_of(cls).bindings.get(name):
        return bindings[-1].symbol
    for base in bases(cls):
        if isinstance(base, Class) and (found := attribute(base, name)):
            return found
    return None


def base_expressions(cls: Class) -> list[Expr]:
    outer = body_of(cls).parent or cls.scope
    return [Expr(node, outer) for node in cls.node.bases]


def bases(cls: Class) -> list[Symbol]:
    project = cls.scope.project
    project.last_class = cls
    project.step()
    if cls not in project.bases:
        project.bases[cls] = list(_bases(cls))
    return project.bases[cls]


def _bases(cls: Class) -> Iterator[Symbol]:
    for expr in base_expressions(cls):
        base, arguments = subscripted(expr)
        if isinstance(base, Class):
            yield Unknown() if base.node is cls.node else applied(base, arguments)
        else:
            yield base


def library_bases(cls: Class) -> set[str]:
    """The canonical names of the library classes that a class descends from."""
    found = (library_bases(x) if isinstance(x, Class) else {name_of(x)} for x in bases(cls))
    return set().union(*found)


def applied(cls: Class, arguments: list[Expr]) -> Class:
    """A generic class with its arguments, such that `Tree[T]` inside `Tree[int]` equals it."""
    return replace(cls, arguments=tuple(map(_type_argument, arguments)))


def _type_argument(expr: Expr) -> Expr:
    if isinstance(found := resolve(expr, True), Expr):
        return found
    # A type parameter is bound by no statement.
    return found if isinstance(found := lookup(expr, True), Expr) and not found.statement else expr


def subscripted(expr: Expr) -> tuple[Symbol, list[Expr]]:
    """`dict[str, int]` as `dict` and its arguments. Without brackets there are none."""
    symbol = resolve(expr, True)
    if not (isinstance(symbol, Expr) and isinstance(symbol.node, ast.Subscript)):
        return symbol, []
    index = symbol.node.slice
    arguments = index.elts if isinstance(index, ast.Tuple) else [index]
    return resolve(symbol.at(symbol.node.value), True), [symbol.at(each) for each in arguments]


def with_arguments(
    scope: Scope, statement: ast.stmt, uses: list[ast.expr], arguments: Sequence[Expr]
) -> Scope:
    """The scope in which a generic class's or alias's parameters stand for `arguments`."""
    declared = scope.source.type_parameters.get(statement.lineno, [])
    symbols = dict.fromkeys(declared, scopes.name_at("object", statement, scope))
    if arguments:
        symbols |= zip(declared or _type_variables(uses, scope), arguments, strict=False)
    bindings = {name: [scopes.Binding(symbol)] for name, symbol in symbols.items()}
    return Scope(scope.project, scope.source, scope, bindings=bindings) if bindings else scope


def _type_variables(uses: list[ast.expr], scope: Scope) -> list[str]:
    generic = [use for use in uses if name_of(subscripted(Expr(use, scope))[0]) == "typing.Generic"]
    names = [x for use in generic or uses for x in ast.walk(use) if isinstance(x, ast.Name)]
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    variables = (node.id for node in names if callee(Expr(node, scope)) == "typing.TypeVar")
    return list(dict.fromkeys(variables))


def operands(expr: Expr) -> list[Expr]:
    """The parts of `a | b | c`. Any other expression is its one part."""
    node = expr.node
    rights: list[ast.expr] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        rights.insert(0, node.right)
        node = node.left
    return [expr.at(each) for each in (node, *rights)]


def name_of(symbol: Symbol) -> str:
    """The canonical name of something from a library, or else nothing."""
    if isinstance(symbol, Expr):
        symbol = resolve(symbol)
    return canonical(symbol.parts) if isinstance(symbol, Imported) and not symbol.level else ""


def as_call(expr: Expr) -> Call | None:
    """The call that an expression is, or that a name stands for."""
    found = resolve(expr)
    if not (isinstance(found, Expr) and isinstance(node := found.node, ast.Call)):
        return None
    return Call(found.at(node.func), [found.at(each) for each in node.args], node.keywords)


def callee(expr: Expr) -> str:
    """The canonical name of what an expression calls, or else nothing."""
    call = as_call(expr)
    return name_of(call.function) if call else ""
