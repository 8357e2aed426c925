"""Functions of the user's that decide how pydantic writes a value."""

import ast

from schemas.generators.python import known_types
from schemas.generators.python.classes import lineage
from schemas.generators.python.constants import is_enum, library_bases
from schemas.generators.python.project import callee, name_of, resolve
from schemas.generators.python.scopes import Class, Expr, Function, Symbol

# The classes whose encoder serves for a library's type too, the nearest first.
_ANCESTORS = {
    "builtins.bool": "builtins.int",
    "datetime.datetime": "datetime.date",
    "pathlib.Path": "pathlib.PurePath",
    "pathlib.PosixPath": "pathlib.Path",
    "pydantic.HttpUrl": "pydantic.AnyUrl",
    "pydantic.AnyHttpUrl": "pydantic.AnyUrl",
    "pydantic.FilePath": "pathlib.Path",
    "pydantic.DirectoryPath": "pathlib.Path",
    **{
        f"typing.{x}": f"builtins.{x.lower()}"
        for x in ("List", "Set", "FrozenSet", "Dict", "Tuple")
    },
    **{f"pydantic.Strict{x}": f"builtins.{x.lower()}" for x in ("Str", "Bytes", "Bool")},
    **{
        name: target
        for name in known_types.SCALARS
        for part, target in (
            ("Int", "builtins.int"),
            ("Float", "builtins.float"),
            ("UUID", "uuid.UUID"),
        )
        if name.startswith("pydantic.") and name.rstrip("0123456789").endswith(part)
    },
}
_RETURNED_BY_METHOD = {
    **dict.fromkeys(
        ("decode", "format", "hex", "isoformat", "join", "lower", "strftime", "upper", "as_posix"),
        "builtins.str",
    ),
    **dict.fromkeys(("timestamp", "total_seconds"), "builtins.float"),
}


def encoder_for(annotated: Symbol, encoders: Expr) -> Expr | None:
    """The entry of `json_encoders` for a type or for the nearest of its bases."""
    table = resolve(encoders)
    if not (isinstance(table, Expr) and isinstance(table.node, ast.Dict)):
        return None
    pairs = zip(table.node.keys, table.node.values, strict=True)
    by_type = {_identity(resolve(table.at(key), True)): table.at(v) for key, v in pairs if key}
    ancestry = [_identity(annotated)]
    if isinstance(annotated, Class):
        ancestry = [*(each.node for each in lineage(annotated)), *sorted(library_bases(annotated))]
        ancestry += ["enum.Enum"] if is_enum(annotated) else []
    while ancestor := _ANCESTORS.get(str(ancestry[-1])):
        ancestry.append(ancestor)
    return next((by_type[each] for each in ancestry if each and each in by_type), None)


def is_readable(encoders: Expr) -> bool:
    table = resolve(encoders)
    return isinstance(table, Expr) and isinstance(table.node, ast.Dict) and all(table.node.keys)


def returned_by(function: Expr) -> Expr | str | None:
    """Its return annotation, or the name of the type that it plainly returns."""
    found = resolve(function)
    match found:
        case Function(ast.FunctionDef(returns=ast.expr() as returns), scope):
            return Expr(returns, scope)
        case Function(ast.FunctionDef(body=[ast.Return(ast.expr() as body)]), scope):
            return _type_of(Expr(body, scope))
        case Expr(ast.Lambda(body=body)):
            return _type_of(found.at(body))
        case _ if name_of(found) in known_types.SCALARS:
            return name_of(found)
    return _RETURNED_BY_METHOD.get(getattr(function.node, "attr", ""))


def _type_of(value: Expr) -> str | None:
    match value.node:
        case ast.JoinedStr():
            return "builtins.str"
        case ast.BinOp(left, ast.Add()):
            return "builtins.str" if _type_of(value.at(left)) == "builtins.str" else None
        case ast.Call(ast.Attribute(owner, "replace")):
            return "builtins.str" if _type_of(value.at(owner)) == "builtins.str" else None
        case ast.Call(ast.Attribute(attr=method)):
            return _RETURNED_BY_METHOD.get(method)
        case ast.Call(ast.Name("str" | "int" | "float" | "bool")):
            return callee(value) or None
    return None


def _identity(symbol: Symbol) -> ast.ClassDef | str:
    return symbol.node if isinstance(symbol, Class) else name_of(symbol)
