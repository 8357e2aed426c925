"""The calls in a module, in functions too, and the values of their arguments."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from schemas.generators.python import codes, names
from schemas.generators.python.attributes import attributes_of
from schemas.generators.python.constants import NotConstant, constant
from schemas.generators.python.defaults import as_json
from schemas.generators.python.fields import default_of
from schemas.generators.python.scopes import Binding, Class, Expr, Function, Project, Scope, Unknown
from schemas.json_types import JsonValue

_ENVIRONMENT = ("os.getenv", "os.get")


def modules_with(project: Project, *words: str) -> list[Scope]:
    """The given modules whose text has one of the words. Walking the others would be wasted."""
    return [x for x in project.modules if any(word in x.source.text for word in words)]


def scope_of(function: Function) -> Scope:
    """The names of a function's body. Those of its parameters stand for nothing that is known."""
    outer, given = function.scope, function.node.args
    parameters = (*given.posonlyargs, *given.args, *given.kwonlyargs)
    bindings = {each.arg: [Binding(Unknown())] for each in parameters}
    return Scope(outer.project, outer.source, outer, bindings=bindings).bind(function.node.body)


def nodes_in(body: list[ast.stmt], scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
    """Every node below the statements, with the scope of the function that it is in."""
    pending: list[tuple[ast.AST, Scope]] = [(each, scope) for each in reversed(body)]
    while pending:
        node, scope = pending.pop()
        yield node, scope
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            scope = scope_of(Function(node, scope))
        pending += ((child, scope) for child in reversed(list(ast.iter_child_nodes(node))))


def calls_in(body: list[ast.stmt], scope: Scope) -> Iterator[Expr]:
    return (Expr(node, at) for node, at in nodes_in(body, scope) if isinstance(node, ast.Call))


def value_of(expr: Expr | None) -> JsonValue:
    """A constant or, with a finding, the default of a setting. None where neither is known."""
    if expr is None:
        return None
    with suppress(NotConstant):
        return as_json(constant(expr))
    if default := _default_of_setting(expr):
        with suppress(NotConstant):
            value = as_json(constant(default))
            message = f"`{expr}` was taken to have its default, `{default}`."
            expr.report(codes.ASSUMED_SETTING, message)
            return value
    return None


def _default_of_setting(expr: Expr) -> Expr | None:
    """For `settings.group`, `Settings().group` and `os.getenv("GROUP", "example.com")`."""
    found = names.resolve(expr)
    if (call := names.as_call(expr)) and names.callee(expr) in _ENVIRONMENT:
        return call.positional[1] if len(call.positional) > 1 else None
    while not isinstance(expr.node, ast.Attribute):
        if not isinstance(found := names.lookup(expr), Expr) or found is expr:
            return None
        expr = found
    owner, name = _class_of(expr.at(expr.node.value)), expr.node.attr
    for each in attributes_of(owner) if owner else ():
        default, is_factory = default_of(each)
        if each.name == name and default:
            if is_factory:
                return (
                    default.at(default.node.body) if isinstance(default.node, ast.Lambda) else None
                )
            return _default_of_setting(default) or default
    return None


def _class_of(instance: Expr) -> Class | None:
    call = names.as_call(instance)
    made_by = names.resolve(call.function) if call else None
    if isinstance(made_by, Function) and made_by.node.returns:
        made_by = names.resolve(Expr(made_by.node.returns, made_by.scope), as_type=True)
    return made_by if isinstance(made_by, Class) else None
