"""`X = TypedDict("X", {...})` and its like, as the class statements that they stand for."""

import ast


def as_class(name: str, value: ast.expr, statement: ast.stmt) -> ast.ClassDef | None:
    match value:
        case ast.Call(ast.Name(maker) | ast.Attribute(attr=maker) as base, [_, listing], keywords):
            entries = _entries(listing)
        case _:
            return None
    body: list[ast.stmt] = []
    for key, entry in entries:
        if not (isinstance(key, ast.Constant) and isinstance(key.value, str)):
            return None
        target = ast.copy_location(ast.Name(key.value), key)
        if maker in ("TypedDict", "NamedTuple") and entry:
            body.append(ast.copy_location(ast.AnnAssign(target, entry, None, 1), key))
        elif maker in ("Enum", "IntEnum", "StrEnum"):
            member = entry or ast.Call(ast.Name("auto"), [], [])
            body.append(ast.copy_location(ast.Assign([target], member), key))
    if not body:
        return None
    node = ast.ClassDef(name=name, bases=[base], keywords=keywords, body=body, decorator_list=[])
    return ast.fix_missing_locations(ast.copy_location(node, statement))


def _entries(listing: ast.expr) -> list[tuple[ast.expr | None, ast.expr | None]]:
    match listing:
        case ast.Dict(keys, values):
            return list(zip(keys, values, strict=True))
        case ast.List(items) | ast.Tuple(items):
            return [_entry(item) for item in items]
        case ast.Constant(str(names)):
            words = names.replace(",", " ").split()
            return [(ast.copy_location(ast.Constant(word), listing), None) for word in words]
    return []


def _entry(item: ast.expr) -> tuple[ast.expr, ast.expr | None]:
    if isinstance(item, ast.Tuple) and len(item.elts) == 2:
        return item.elts[0], item.elts[1]
    return item, None
