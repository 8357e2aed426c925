"""The schema that an annotation stands for."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from schemas.builtin.go_types import RELEASE
from schemas.generators.codes import RECURSION_CUT
from schemas.generators.declarations import Basic, Named, TypeDecl
from schemas.generators.python import (
    codes,
    constants,
    generated_schemas,
    library_types,
    names,
    type_schema,
)
from schemas.generators.python.attributes import unquoted
from schemas.generators.python.classes import Serialiser
from schemas.generators.python.constants import NotConstant, arguments, is_none, known_text
from schemas.generators.python.constraints import constrained, with_metadata
from schemas.generators.python.defaults import as_json
from schemas.generators.python.keywords import Refused, as_set
from schemas.generators.python.kubernetes_types import kubernetes_type, schema_of
from schemas.generators.python.packages import Packages
from schemas.generators.python.scopes import Class, Expr, Imported, Symbol
from schemas.generators.python.type_schema import ANY, ONLY_NONE, STRING, StringForm, TypeSchema
from schemas.generators.python.unions import one_of_values, report_widened_enum, tuple_of, union
from schemas.generators.python.user_functions import encoder_for, returned_by

# How often a generic type may stand inside itself, as in `Box[Box[int]]`, before it is a cycle.
GENERIC_NESTING = 4
_BYTES = ("builtins.bytes", "builtins.bytearray", "pydantic.StrictBytes")
_BASE64 = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"
_NUMBER = TypeSchema({"type": "number"})

ReadClass = Callable[[Class, Expr, Serialiser], TypeSchema]


class AnnotationReader:
    """Reads annotations for one serialiser. Classes are left to `read_class`."""

    def __init__(self, serialiser: Serialiser, read_class: ReadClass, packages: Packages) -> None:
        self.serialiser = serialiser
        self._read_class = read_class
        self._packages = packages
        self._aliases: dict[Expr, TypeSchema] = {}
        self._open: list[Expr] = []

    def schema(self, expr: Expr) -> TypeSchema:
        expr.scope.project.step()
        expr.scope.project.note_use(expr)
        match expr.node:
            case ast.Constant(None):
                return ONLY_NONE
            case ast.Constant(str()) if (inner := unquoted(expr)) is not expr:
                return self.schema(inner)
            case ast.BinOp(op=ast.BitOr()):
                return self._union(names.operands(expr), expr)
            case ast.Name() | ast.Attribute():
                if isinstance(found := names.lookup(expr, as_type=True), Expr):
                    return self._alias(found, expr)
                return self._generic(expr, [])
            case ast.Subscript(origin, index):
                given = index.elts if isinstance(index, ast.Tuple) else [index]
                return self._generic(expr.at(origin), [expr.at(each) for each in given])
            case ast.Call():
                return self._call(expr)
        return unknown_type(expr, "is not a type that can be read without running the code")

    def library_type(self, name: str, given: list[Expr], where: Expr) -> TypeSchema | None:
        schema = self._plain_type(library_types.STRUCTURAL_FORMS.get(name, name), given, where)
        generator = self.serialiser.generator
        schema = schema and generated_schemas.of_type(schema, name, generator)
        if schema and generator and name in library_types.MAPS:
            key = self.schema(given[0]) if given else ANY
            return generated_schemas.with_keys(schema, key, generator)
        return schema

    def _union(self, members: list[Expr], where: Expr) -> TypeSchema:
        schemas = [self.schema(each) for each in members]
        return generated_schemas.of_union(union(schemas, where), schemas, self.serialiser.generator)

    def _plain_type(self, name: str, given: list[Expr], where: Expr) -> TypeSchema | None:
        def argument(position: int) -> TypeSchema:
            return self.schema(given[position]) if position < len(given) else ANY

        def element(position: int) -> TypeSchema:
            schema = argument(position)
            if schema.allows_none:
                report_widened_enum(schema, given[position])
            return schema

        if name in library_types.SCALARS:
            return self._scalar(name, where)
        if name in library_types.WRAPPERS or name in library_types.ANYTHING:
            return argument(0)
        if name == library_types.INT_OR_STRING_NAME:
            return type_schema.INTEGER_OR_STRING
        if name in library_types.ABSENT:
            return ONLY_NONE
        if name in library_types.LISTS:
            return type_schema.array_of(element(0))
        if name in library_types.SETS:
            array = type_schema.array_of(element(0))
            try:
                return as_set(array)
            except Refused as reason:
                where.report(codes.CONSTRAINT_DROPPED, f"This is a plain list: {reason}.")
                return array
        if name in library_types.MAPS:
            if given:
                _report_key_type(self.schema(given[0]), given[0])
            # A library's generator has its own form for a map of anything.
            return type_schema.map_of(element(1), keeps_values=bool(self.serialiser.generator))
        if name in library_types.TUPLES:
            if given and str(given[-1]) == "...":
                return type_schema.array_of(element(0))
            return tuple_of([self.schema(each) for each in given], where)
        if name == "builtins.complex" and self.serialiser.is_pydantic:
            return STRING
        if name in library_types.NOT_DATA:
            where.report(codes.UNSUPPORTED_TYPE, f"`{where}` has no form in JSON.")
            return type_schema.placeholder(str(where))
        return self._special_form(name, given, where)

    def _special_form(self, name: str, given: list[Expr], where: Expr) -> TypeSchema | None:
        match name, given:
            case "typing.Optional", [inner]:
                return replace(self.schema(inner), allows_none=True)
            case "typing.Union", [_, *_]:
                whole = ast.Subscript(where.node, ast.Tuple([each.node for each in given]))
                spelt = where.at(ast.copy_location(whole, where.node))
                return self._union(given, spelt)
            case "typing.Literal", [_, *_]:
                return union([self._literal(each) for each in given], where)
            case "typing.Annotated", [inner, *metadata]:
                return reduce(self._annotated, metadata, self.schema(inner))
            case "typing.Counter", _:
                return type_schema.map_of(TypeSchema({"type": "integer"}))
            case "typing.Self", [] if owner := where.scope.cls:
                return self._read_class(owner, where, self.serialiser)
        return None

    def _generic(self, origin: Expr, given: list[Expr]) -> TypeSchema:
        found = names.resolve(origin, as_type=True)
        if encoded := self._encoded(found):
            return encoded
        if isinstance(found, Class):
            return self._read_class(names.applied(found, given), origin, self.serialiser)
        if isinstance(found, Expr) and found.statement and given:
            uses = [unquoted(found).node]
            scope = names.with_arguments(found.scope, found.statement, uses, given)
            return self._alias(Expr(found.node, scope, found.statement), origin)
        if isinstance(found, Imported):
            if schema := self.library_type(names.name_of(found), given, origin):
                return schema
            if named := kubernetes_type(found.parts):
                return self._of_kubernetes(named, origin)
            return unknown_type(origin, f"comes from {'.'.join(found.parts)}, which was not found")
        return unknown_type(origin, "is not defined as a type in the given files")

    def _of_kubernetes(self, named: Named, use: Expr) -> TypeSchema:
        message = (
            f"`{use}` has the schema of {named.name} in Kubernetes {RELEASE}, with its defaults "
            "and list types. The library's own copy may be of another release, and lacks those."
        )
        (use.scope.project.last_use or use).report(codes.KUBERNETES_TYPE, message)
        return self._packages.of_kubernetes(named, schema_of(named))

    def _alias(self, alias: Expr, use: Expr) -> TypeSchema:
        if alias.statement is None:
            return self.schema(alias)
        nested = sum(each.node is alias.node for each in self._open)
        if alias in self._open or nested >= GENERIC_NESTING:
            message = f"{use} holds itself, so below that point it is stored without validation."
            use.report(RECURSION_CUT, message)
            return ANY
        if alias not in self._aliases:
            self._open.append(alias)
            scope = alias.scope
            if not scope.parent or scope.cls:
                scope = names.with_arguments(scope, alias.statement, [], [])
            schema = self.schema(Expr(alias.node, scope))
            self._open.pop()
            if markers := scope.comments.markers(alias.statement):
                name, span = str(use).rpartition(".")[2], scope.source.span(alias.statement)
                package = self._packages.package(scope.source)
                declaration = TypeDecl(name, Basic("string"), markers=markers, span=span)
                schema = self._packages.add(package, declaration, schema)
            self._aliases[alias] = schema
        return self._aliases[alias]

    def _call(self, expr: Expr) -> TypeSchema:
        name = names.callee(expr)
        if name in library_types.CONSTRAINED:
            given = arguments(expr, ("item_type",))
            items = [given["item_type"]] if "item_type" in given else []
            constrains = library_types.CONSTRAINED[name]
            base = self._encoded(Imported(tuple(constrains.split("."))))
            base = base or self.library_type(constrains, items, expr) or ANY
            return generated_schemas.of_type(
                constrained(base, given), name, self.serialiser.generator
            )
        given = arguments(expr, ("name", "value"))
        if name in ("typing.NewType", "typing.TypeAliasType") and "value" in given:
            return self.schema(given["value"])
        if name == "typing.TypeVar" and (call := names.as_call(expr)):
            if limit := given.get("default") or given.get("bound"):
                return self.schema(limit)
            choices = [self.schema(each) for each in call.positional[1:]]
            return union(choices or [ANY], expr)
        return unknown_type(expr, "is a type that is made when the code runs")

    def _literal(self, expr: Expr) -> TypeSchema:
        if names.name_of(names.subscripted(expr)[0]) == "typing.Literal":
            return self.schema(expr)
        unpacked = expr.at(expr.node.value) if isinstance(expr.node, ast.Starred) else expr
        try:
            value = as_json(constants.constant(unpacked))
        except NotConstant:
            return unknown_type(expr, "is not a constant")
        return one_of_values(value if isinstance(value, list) else [value], expr)

    def _annotated(self, schema: TypeSchema, metadata: Expr) -> TypeSchema:
        if annotated := generated_schemas.with_metadata(schema, metadata):
            return annotated
        if names.callee(metadata) not in ("pydantic.PlainSerializer", "pydantic.WrapSerializer"):
            limited = with_metadata(schema, metadata)
            return generated_schemas.with_bounds(limited, schema, self.serialiser.generator)
        given = arguments(metadata, ("func", "return_type"))
        if "return_type" in given:
            written = self.schema(given["return_type"])
        else:
            written = self._written_by(given.get("func", metadata), metadata)
        return replace(written, allows_none=schema.allows_none, is_converted=True)

    def _written_by(self, function: Expr, where: Expr) -> TypeSchema:
        returned = returned_by(function)
        if returned is None:
            return unknown_type(where, "does not state the type that it writes")
        if isinstance(returned, str):
            return TypeSchema(library_types.SCALARS[returned])
        # What an encoder returns is not encoded again.
        plain = AnnotationReader(Serialiser(True), self._read_class, self._packages)
        return plain.schema(returned)

    def _encoded(self, annotated: Symbol) -> TypeSchema | None:
        """The schema of a type that the model's `json_encoders` has an entry for."""
        encoders = self.serialiser.get("json_encoders")
        if encoders is None or is_none(encoders):
            return None
        if (encoder := encoder_for(annotated, encoders)) is None:
            return None
        return replace(self._written_by(encoder, encoder), is_converted=True)

    def _setting(self, name: str, default: str) -> str:
        if (given := self.serialiser.get(name)) is None:
            return default
        try:
            return constants.text_of(given)
        except NotConstant:
            given.report_needs_running(f"The {name}")
            return default

    def _scalar(self, name: str, where: Expr) -> TypeSchema:
        if name.startswith("pydantic.Secret"):
            message = f"`{where}` is written as '**********'. Refer to a Secret by name instead."
            where.report(codes.MASKED_SECRET, message)
        if name in ("builtins.str", "pydantic.StrictStr"):
            limits = {key[4:]: x for key, x in self.serialiser.settings if key.startswith("str_")}
            is_rust = self._setting("regex_engine", "rust-regex") == "rust-regex"
            text = StringForm(uses_rust=is_rust and self.serialiser.is_pydantic)
            return constrained(replace(STRING, text=text), limits)
        if name in _BYTES and self.serialiser.is_pydantic:
            # pydantic's base64 is URL-safe, which the format `byte` is not.
            return replace(STRING, text=StringForm(self._setting("ser_json_bytes", "utf8")))
        if name in _BYTES or name.startswith("pydantic.Base64"):
            schema = TypeSchema(library_types.SCALARS[name], text=StringForm("base64"))
            is_by_library = self.serialiser.is_msgspec or name not in _BYTES
            if is_by_library and "format" in schema.keywords:
                # These write no bytes as "", which the format `byte` refuses.
                return schema.without("format").with_keywords({"pattern": _BASE64})
            return schema
        if name.startswith("datetime.") or "Date" in name:
            form = self.serialiser.get("ser_json_temporal")
            if name == "datetime.timedelta":
                form = form or self.serialiser.get("ser_json_timedelta")
            if form and not is_none(form) and (unit := known_text(form)) != "iso8601":
                return unknown_type(form, "is not a constant") if unit is None else _NUMBER
        return TypeSchema(library_types.SCALARS[name])


def unknown_type(expr: Expr, reason: str) -> TypeSchema:
    message = f"`{expr}` {reason}, so the server keeps its value and does not check it."
    expr.report(codes.UNKNOWN_TYPE, message)
    return type_schema.placeholder(str(expr))


def _report_key_type(key: TypeSchema, where: Expr) -> None:
    # A model's own limits on all its strings are not worth a finding at every map.
    is_text = names.name_of(where) == "builtins.str" or (
        key.type == "string" and key.keywords.keys() <= {"type", "description", "title"}
    )
    if key.type and not is_text:
        message = (
            f"A schema cannot limit a map's keys, so the server accepts any string where the "
            f"model needs `{where}`. A CEL rule can check them."
        )
        where.report(codes.CONSTRAINT_DROPPED, message)
