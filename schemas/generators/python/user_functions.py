"""The user's validators, serialisers and encoders, which check a value or change its JSON."""

import ast

from schemas.generators.python import library_types, names
from schemas.generators.python.classes import decorators, lineage
from schemas.generators.python.constants import is_enum, known_text
from schemas.generators.python.constraints import report_not_enforced
from schemas.generators.python.names import name_of, resolve
from schemas.generators.python.scopes import Class, Expr, Function, Symbol

_VALIDATORS = frozenset(
    f"pydantic.{name}"
    for name in ("field_validator", "model_validator", "root_validator", "validator")
)
_AFTER_INIT = ("__post_init__", "__attrs_post_init__", "model_post_init")
_SCHEMA_HOOKS = ("__get_pydantic_json_schema__", "__modify_schema__")
_GENERICS = ("List", "Set", "FrozenSet", "Dict", "Tuple")
_BY_SUFFIX = {"Int": "builtins.int", "Float": "builtins.float", "UUID": "uuid.UUID"}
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
    **{f"typing.{x}": f"builtins.{x.lower()}" for x in _GENERICS},
    **{f"pydantic.Strict{x}": f"builtins.{x.lower()}" for x in ("Str", "Bytes", "Bool")},
    **{
        name: target
        for name in library_types.SCALARS
        for part, target in _BY_SUFFIX.items()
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


class Hooks:
    """The methods that write a class or its fields. Those that validate it are reported."""

    def __init__(self, cls: Class) -> None:
        # What writes the whole object, where the library does not.
        self.whole: Expr | None = None
        # By field name, or "*" for every other field.
        self.writers: dict[str, Function] = {}
        for owner in reversed(lineage(cls)):
            for method in owner.methods:
                self._read(Function(method, names.body_of(owner)), owner)

    def _read(self, method: Function, owner: Class) -> None:
        node, place = method.node, method.place
        validates = node.name in _AFTER_INIT and ast.Raise in map(type, ast.walk(node))
        if node.name == "__get_pydantic_core_schema__":
            self.whole = place
        elif node.name in _SCHEMA_HOOKS:
            place.report_needs_running("The effect of")
        for name, decorator in decorators(node, owner):
            validates |= name in _VALIDATORS or str(decorator).endswith(".validator")
            if name == "pydantic.model_serializer" and "mode='wrap'" in ast.unparse(decorator.node):
                # It starts from the fields as they are, and most only leave some out.
                place.report_needs_running("The effect of")
            elif name == "pydantic.model_serializer":
                self.whole = place
            elif name == "pydantic.field_serializer" and (call := names.as_call(decorator)):
                for argument in call.positional:
                    if (written := known_text(argument)) is None:
                        argument.report_needs_running("The field")
                    else:
                        self.writers[written] = method
        if validates:
            report_not_enforced(place)


def encoder_for(annotated: Symbol, encoders: Expr) -> Expr | None:
    """The entry of `json_encoders` for a type or for the nearest of its bases."""
    table = resolve(encoders)
    if not (isinstance(table, Expr) and isinstance(table.node, ast.Dict)):
        encoders.report_needs_running("The effect of json_encoders,")
        return None
    if not all(table.node.keys):
        encoders.report_needs_running("The effect of json_encoders,")
    pairs = zip(table.node.keys, table.node.values, strict=True)
    by_type = {_identity(resolve(table.at(key), True)): table.at(v) for key, v in pairs if key}
    ancestry = [_identity(annotated)]
    if isinstance(annotated, Class):
        ancestry = [
            *(each.node for each in lineage(annotated)),
            *sorted(names.library_bases(annotated)),
        ]
        ancestry += ["enum.Enum"] if is_enum(annotated) else []
    while ancestor := _ANCESTORS.get(str(ancestry[-1])):
        ancestry.append(ancestor)
    return next((by_type[each] for each in ancestry if each and each in by_type), None)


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
        case _ if name_of(found) in library_types.SCALARS:
            return name_of(found)
    return _RETURNED_BY_METHOD.get(getattr(function.node, "attr", ""))


def _type_of(value: Expr) -> str | None:
    match value.node:
        case ast.JoinedStr():
            return "builtins.str"
        case ast.BinOp(first, ast.Add()) | ast.Call(ast.Attribute(first, "replace")):
            return "builtins.str" if _type_of(value.at(first)) == "builtins.str" else None
        case ast.Call(ast.Attribute(attr=method)):
            return _RETURNED_BY_METHOD.get(method)
        case ast.Call(ast.Name("str" | "int" | "float" | "bool")):
            return names.callee(value) or None
    return None


def _identity(symbol: Symbol) -> ast.ClassDef | str:
    return symbol.node if isinstance(symbol, Class) else name_of(symbol)
