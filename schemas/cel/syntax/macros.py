"""Macros, expanded into the same folds as on the server, since each step of them has a cost."""

from schemas.cel.errors import ParseError
from schemas.cel.syntax.nodes import RESULT, Expr, call, literal

# By name and number of arguments: how many of them are variables.
_VARIABLES = {
    **dict.fromkeys([("all", 2), ("exists", 2), ("exists_one", 2), ("filter", 2)], 1),
    **dict.fromkeys([("map", 2), ("map", 3), ("optMap", 2), ("optFlatMap", 2), ("sortBy", 2)], 1),
    **dict.fromkeys([("all", 3), ("exists", 3), ("exists_one", 3), ("existsOne", 3)], 2),
    **{
        (name, count): 2
        for name in ("transformList", "transformMap", "transformMapEntry")
        for count in (3, 4)
    },
}


def expand(node: Expr) -> Expr:
    """What the call stands for, which is the call itself unless it is a macro."""
    if not node.member:
        return _has(node) if node.name == "has" and len(node.args) == 1 else node
    count = _VARIABLES.get((node.name, len(node.args) - 1))
    if count is None:
        return node
    target, *rest = node.args
    variables = tuple(map(_variable, rest[:count]))
    if len(set(variables)) < count:
        raise ParseError(f"duplicate variable name: {variables[0]}", rest[1].offset)
    if node.name in ("optMap", "optFlatMap"):
        return _mapped_optional(node, variables[0])
    if "__result__" in variables:
        raise ParseError("iteration variable overwrites accumulator variable", node.offset)
    if node.name == "sortBy":
        return _sorted_by(node)
    parts = _quantifier(node) if node.name.startswith(("all", "exists")) else _builder(node, count)
    return Expr("fold", node.offset, RESULT, (target, *parts), variables=variables)


def _variable(node: Expr) -> str:
    if node.kind != "name":
        raise ParseError("a macro's variable must be a simple name", node.offset)
    return node.name


def _has(node: Expr) -> Expr:
    field = node.args[0]
    if field.kind != "select":
        hint = "It takes a field, as in has(self.name). For a map's key, write 'key' in self."
        raise ParseError("invalid argument to has() macro", field.offset, hint)
    return Expr("has", field.offset, field.name, field.args)


def _quantifier(node: Expr) -> tuple[Expr, ...]:
    at, test = node.offset, node.args[-1]
    result = Expr("name", at, RESULT)
    if node.name == "all":
        undecided = call(at, "@not_strictly_false", result)
        return literal(at, True), undecided, call(at, "_&&_", result, test), result
    if node.name == "exists":
        undecided = call(at, "@not_strictly_false", call(at, "!_", result))
        return literal(at, False), undecided, call(at, "_||_", result, test), result
    one = literal(at, 1)
    step = call(at, "_?_:_", test, call(at, "_+_", result, one), result)
    return literal(at, 0), literal(at, True), step, call(at, "_==_", result, one)


def _builder(node: Expr, count: int) -> tuple[Expr, ...]:
    at, first_variable = node.offset, node.args[1]
    result = Expr("name", at, RESULT)
    *tests, item = node.args[1 + count :]
    if node.name == "filter":
        tests, item = [item], first_variable
    if node.name.startswith("transformMap"):
        key = [first_variable] if node.name == "transformMap" else []
        empty, step = Expr("map", at), call(at, "cel.@mapInsert", result, *key, item)
    else:
        empty, step = Expr("list", at), call(at, "_+_", result, Expr("list", at, "", (item,)))
    if tests:
        step = call(at, "_?_:_", tests[0], step, result)
    return empty, literal(at, True), step, result


def _mapped_optional(node: Expr, variable: str) -> Expr:
    at, (target, _, body) = node.offset, node.args
    mapped = Expr("bind", at, variable, (call(at, "value", target, member=True), body))
    if node.name == "optMap":
        mapped = call(at, "optional.of", mapped)
    present = call(at, "hasValue", target, member=True)
    return call(at, "_?_:_", present, mapped, call(at, "optional.none"))


def _sorted_by(node: Expr) -> Expr:
    at, (target, variable, key) = node.offset, node.args
    if target.kind in ("literal", "map", "message"):
        raise ParseError("sortBy can only be applied to a list", target.offset)
    items = Expr("name", at, "@items")
    keys = expand(call(at, "map", items, variable, key, member=True))
    return Expr("bind", at, items.name, (target, call(at, "@sortBy", items, keys, member=True)))
