"""Reads a class as the shape of what its library reads and writes. Nothing is reported."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from schemas.generators.declarations import Span
from schemas.generators.python import classes, constants, library_types, names, patterns
from schemas.generators.python.attributes import Attribute, unquoted, with_excluded
from schemas.generators.python.classes import Serialiser, Style
from schemas.generators.python.constants import UNREADABLE, NotConstant, arguments, is_true
from schemas.generators.python.constraints import CARRIERS, WITHOUT_EFFECT
from schemas.generators.python.defaults import as_json
from schemas.generators.python.fields import default_of, may_make_field
from schemas.generators.python.kubernetes_types import kubernetes_type, schema_of
from schemas.generators.python.naming import msgspec_camel, read_names, tag_of, written_name
from schemas.generators.python.scopes import Class, Expr, Imported, Project
from schemas.generators.python.shapes import Form, ModelField, Shape
from schemas.generators.python.type_schema import TypeSchema
from schemas.generators.python.user_functions import Hooks
from schemas.json_types import JsonObject, JsonValue, number, text

_NULL = Shape("null")
_FORMS: dict[str, Form] = {
    "string": "string",
    "integer": "integer",
    "number": "number",
    "boolean": "boolean",
    "array": "array",
}
_TEXT_FORMS = {
    r"timedelta": "a duration as ISO 8601 has it",
    r"datetime\.|Date": "a date or time",
    r"UUID": "a UUID",
    r"(?<!64)Url$|Dsn$": "a URL",
    r"\.IPv": "an IP address",
    r"Email": "an e-mail address",
    r"Decimal|Fraction|ByteSize": "a decimal number",
}
_BOUNDS = {"ge": "minimum", "gt": "minimum", "le": "maximum", "lt": "maximum"}
_COUNTED = {"string": "Length", "array": "Items", "map": "Properties"}
_VALIDATORS = ("field_validator", "validator", "model_validator", "root_validator")
_OWN_LOADERS = re.compile(r"__init__|__new__|model_validate|parse_obj|from_\w+|__get_\w+__")
_OWN_CONVERSIONS = re.compile(r"__init__|from_\w+|(to|as)_?(dict|json|spec|manifest)")
_OF_PYDANTIC_1 = re.compile(
    r"pydantic\.v1|@(root_)?validator\b|\.parse_obj\(|\bregex=|class Config\b"
)
_OF_PYDANTIC_2 = re.compile(
    r"model_(validate|dump|config|validator)|field_validator|ConfigDict|populate_by_name"
    r"|kube_custom_resource|cloudcoil"
)
_RENAMING = re.compile(r"\b(decamelize|\w*to_snake\w*|snake_?case|underscore)\(")


def unknown(reason: str, where: Expr) -> Shape:
    return _doubted(Shape(), reason, where, reads=True, writes=True)


def _doubted(
    shape: Shape, reason: str, where: Expr, *, reads: bool = False, writes: bool = False
) -> Shape:
    return replace(
        shape,
        reads_unknown=shape.reads_unknown or reads,
        writes_unknown=shape.writes_unknown or writes,
        doubts=(*shape.doubts, (reason, _span(where))),
    )


def _span(where: Expr) -> Span | None:
    return where.scope.source.span(where.node) if where.scope.source.is_given else None


class ShapeReader:
    def __init__(self, project: Project) -> None:
        texts = [module.source.text for module in project.modules]
        is_1, is_2 = (any(map(x.search, texts)) for x in (_OF_PYDANTIC_1, _OF_PYDANTIC_2))
        self._may_be_1 = (is_1 and not is_2) or any("pydantic.v1" in each for each in texts)
        self._renames_keys = any(map(_RENAMING.search, texts))
        self._models: dict[tuple[Class, Serialiser], Shape] = {}
        self._open: list[ast.AST] = []

    def of_class(self, cls: Class, outer: Serialiser) -> Shape:
        if constants.is_enum(cls):
            return self._enum(cls)
        key = cls, classes.serialiser_of(cls, outer)
        if key not in self._models:
            if self._open.count(cls.node) > 3:
                return unknown(f"{cls.node.name} holds ever larger forms of itself", cls.place)
            # It is filled in afterwards, as its fields may hold it. Copies share `fields`.
            shape = self._models[key] = self._head(*key)
            if shape.form == "model":
                self._open.append(cls.node)
                self._fill(shape, *key)
                self._open.pop()
        return self._models[key]

    def _enum(self, cls: Class) -> Shape:
        is_open = names.attribute(cls, "_missing_") or any(
            "Flag" in x for x in names.library_bases(cls)
        )
        with suppress(NotConstant):
            if not is_open:
                return self._one_of(list(map(as_json, constants.enum_members(cls).values())))
        return unknown(f"the values of {cls.node.name} are only known when it runs", cls.place)

    def _one_of(self, values: list[JsonValue]) -> Shape:
        others = [each for each in values if each is not None]
        form: Form = "string" if all(isinstance(each, str) for each in others) else "number"
        shape = Shape(form, {"enum": others}, is_lenient=self._may_be_1) if others else _NULL
        return Shape(choices=(shape, _NULL)) if None in values else shape

    def _head(self, cls: Class, serialiser: Serialiser) -> Shape:
        """All of a class's shape but its fields."""
        name, place, settings = cls.node.name, cls.place, classes.settings_of(cls)
        bases, attributes = names.library_bases(cls), with_excluded(cls)
        for expr in (*classes.unknown_bases(cls), *classes.unknown_decorators(cls)):
            return unknown(f"`{expr}` may change what {name} is", expr)
        if "pydantic.RootModel" in bases or any(each.name == "__root__" for each in attributes):
            return self._root_model(cls, attributes, serialiser)
        is_list = classes.style_of(cls) is Style.NAMED_TUPLE or "array_like" in settings
        is_bare = classes.style_of(cls) is Style.PLAIN and not attributes
        if (
            is_list
            or is_bare
            or bases & library_types.VALUES
            or settings.keys() & {UNREADABLE, "fields"}
        ):
            return unknown(f"{name} is not read as a plain object", place)
        extra = serialiser.get("extra")
        is_closed = bool(
            extra and "forbid" in (constants.known_text(extra) or names.name_of(extra))
        )
        is_closed |= is_true(settings.get("forbid_unknown_fields"))
        shape = Shape("model", name=name, span=_span(place), forbids_extra=is_closed)
        shape.is_lenient = self._may_be_1
        if "pydantic.BaseSettings" in bases:
            shape = _doubted(shape, f"{name} reads the environment too", place, reads=True)
        if whole := Hooks(cls).whole:
            shape = _doubted(shape, f"`{whole}` writes {name}", whole, writes=True)
        if not (serialiser.is_pydantic or serialiser.is_msgspec):
            reason = f"{name} checks no types by itself, so only its fields' names were compared"
            shape = _doubted(shape, reason, place)
            methods = (each for owner in classes.lineage(cls) for each in owner.methods)
            if own := next((x.name for x in methods if _OWN_CONVERSIONS.fullmatch(x.name)), ""):
                return unknown(f"`{own}` decides which keys {name} has", place)
        for method, fields, is_before in _validators(cls):
            if not fields:
                shape = _with_validator(shape, method, is_before)
                shape.supplied |= _strings_in(cls, str(method)) if is_before else set()
        return shape

    def _root_model(self, cls: Class, attributes: list[Attribute], serialiser: Serialiser) -> Shape:
        bases = (base for each in classes.lineage(cls) for base in names.base_expressions(each))
        given = (
            x for base in bases if "RootModel" in str(base) for x in names.subscripted(base)[1]
        )
        if cls.node in self._open or any(_validators(cls)):
            return unknown(f"{cls.node.name} has its own way to read a value", cls.place)
        self._open.append(cls.node)
        shapes = (self._of_attribute(each, serialiser) for each in attributes)
        shape = next(shapes, None) or next((self._of(x, serialiser) for x in given), Shape())
        self._open.pop()
        # A copy, so that it is not taken for a model that is yet to be filled in.
        return Shape(choices=(shape,))

    def _fill(self, model: Shape, cls: Class, serialiser: Serialiser) -> None:
        style, validators, writers = (
            classes.style_of(cls),
            list(_validators(cls)),
            Hooks(cls).writers,
        )
        if style is Style.MSGSPEC and (tag := tag_of(cls)):
            model.fields.append(ModelField(tag[0], Shape(), (tag[0],), tag[0], False, model.span))
        for each in with_excluded(cls):
            try:
                field = self._field(each, style, serialiser)
            except NotConstant:
                model.forbids_extra = False
                reason = f"the name of {each.name} is only known when the code runs"
                model.doubts += ((reason, _span(each.place)),)
                continue
            shape = field.shape
            for method, fields, is_before in validators:
                if fields & {each.name, "*"}:
                    shape = _with_validator(shape, method, is_before)
            if writer := writers.get(each.name) or writers.get("*"):
                shape = _doubted(shape, f"`{writer.place}` writes it", writer.place, writes=True)
            model.fields.append(field._replace(shape=shape))

    def _field(self, each: Attribute, style: Style, serialiser: Serialiser) -> ModelField:
        """Raises `NotConstant`."""
        default, _ = default_of(each)
        keys, written = read_names(each, style, serialiser), written_name(each, style, serialiser)
        is_wrapped = default and may_make_field(default)
        if is_wrapped or UNREADABLE in each.options or not all(isinstance(x, str) for x in keys):
            raise NotConstant
        if self._renames_keys and written == each.name != msgspec_camel(each.name):
            raise NotConstant
        shape = self._of_attribute(each, serialiser)
        is_optional = each.may_be_absent or "init" in each.options or default is not None
        if self._may_be_1 or not serialiser.is_pydantic:
            # pydantic 1 and dacite give None to an optional field that has no default.
            is_optional |= shape.form == "any" and (not shape.choices or _NULL in shape.choices)
        if not (serialiser.is_pydantic or serialiser.is_msgspec):
            shape = _unchecked(shape)
        is_read = not isinstance(each.statement, ast.FunctionDef)
        read_as = tuple(map(str, keys)) if is_read else ()
        written = "" if each.is_excluded else written
        return ModelField(each.name, shape, read_as, written, not is_optional, _span(each.place))

    def _of_attribute(self, each: Attribute, serialiser: Serialiser) -> Shape:
        shape = self._of(each.annotation, serialiser) if each.annotation else Shape()
        return _limited(shape, each.assigned, False) if each.uses_pydantic else shape

    def _of(self, expr: Expr, serialiser: Serialiser) -> Shape:
        expr.scope.project.step()
        expr = unquoted(expr)
        found = names.resolve(expr, as_type=True)
        if isinstance(found, Expr) and found.statement:
            return self._alias(Expr(found.node, found.scope), serialiser)
        expr = found if isinstance(found, Expr) else expr
        match expr.node:
            case ast.Constant(None):
                return _NULL
            case ast.BinOp(op=ast.BitOr()):
                return self._union(names.operands(expr), serialiser)
            case ast.Call():
                return self._call(expr, serialiser)
        origin, given = names.subscripted(expr)
        if isinstance(origin, Class):
            return self.of_class(names.applied(origin, given), serialiser)
        if isinstance(origin, Expr) and origin.statement and given:
            scope = names.with_arguments(origin.scope, origin.statement, [origin.node], given)
            return self._alias(Expr(origin.node, scope), serialiser)
        if isinstance(origin, Imported) and (named := kubernetes_type(origin.parts)):
            shape = _of_kubernetes(schema_of(named), named.name)
            return _doubted(shape, f"its library decides what `{expr}` reads", expr, reads=True)
        shape_or_none = self._library_type(names.name_of(origin), given, serialiser)
        return shape_or_none or unknown(f"`{expr}` is not a type that was found", expr)

    def _alias(self, alias: Expr, serialiser: Serialiser) -> Shape:
        if alias.node in self._open:
            return unknown(f"`{alias}` holds itself", alias)
        self._open.append(alias.node)
        shape = self._of(alias, serialiser)
        self._open.pop()
        return shape

    def _union(self, members: list[Expr], serialiser: Serialiser) -> Shape:
        return Shape(choices=tuple(self._of(each, serialiser) for each in members))

    def _call(self, expr: Expr, serialiser: Serialiser) -> Shape:
        name = names.callee(expr)
        if constrains := library_types.CONSTRAINED.get(name):
            given = arguments(expr, ("item_type",))
            items = [given["item_type"]] if "item_type" in given else []
            return _limited(
                self._library_type(constrains, items, serialiser) or Shape(), given, True
            )
        given = arguments(expr, ("name", "value"))
        if name in ("typing.NewType", "typing.TypeAliasType") and "value" in given:
            return self._alias(given["value"], serialiser)
        return unknown(f"`{expr}` is a type that is made when the code runs", expr)

    def _library_type(self, name: str, given: list[Expr], serialiser: Serialiser) -> Shape | None:
        name = library_types.STRUCTURAL_FORMS.get(name, name)

        def argument(position: int) -> Shape:
            return self._of(given[position], serialiser) if position < len(given) else Shape()

        if name in library_types.SCALARS:
            return self._scalar(name, serialiser)
        if name in library_types.ABSENT:
            return _NULL
        if name == library_types.INT_OR_STRING_NAME:
            return Shape(choices=(Shape("string"), Shape("integer")))
        if name in library_types.ANYTHING or name in ("typing.Iterable", "typing.Collection"):
            return Shape()
        if name in library_types.WRAPPERS:
            is_plain = name.startswith("typing.") or name == "pydantic.SerializeAsAny"
            return argument(0) if is_plain else replace(argument(0), reads_unknown=True)
        if name in library_types.LISTS | library_types.SETS:
            # A set drops what repeats before its size is checked.
            return Shape("array", element=argument(0), name="set" * (name in library_types.SETS))
        if name in library_types.TUPLES:
            if not given or str(given[-1]) == "...":
                return Shape("array", element=argument(0))
            return Shape("array", {"minItems": len(given), "maxItems": len(given)})
        if name in library_types.MAPS:
            return Shape("map", key=argument(0), element=argument(1), is_lenient=self._may_be_1)
        match name, given:
            case "typing.Optional", [_]:
                return Shape(choices=(argument(0), _NULL))
            case "typing.Union", [_, *_]:
                return self._union(given, serialiser)
            case "typing.Literal", [_, *_]:
                with suppress(NotConstant):
                    return self._one_of([as_json(constants.constant(each)) for each in given])
            case "typing.Annotated", [_, *metadata]:
                shape = argument(0)
                for each in metadata:
                    shape = _annotated(shape, each)
                return shape
        return None

    def _scalar(self, name: str, serialiser: Serialiser) -> Shape:
        keywords = library_types.SCALARS[name]
        limits = {key: each for key, each in keywords.items() if key != "type"}
        forms = (form for pattern, form in _TEXT_FORMS.items() if re.search(pattern, name))
        is_strict = "Strict" in name or serialiser.is_msgspec or is_true(serialiser.get("strict"))
        is_lenient = self._may_be_1 or serialiser.get("coerce_numbers_to_str") is not None
        form = _FORMS[text(keywords["type"])]
        shape = Shape(form, limits, next(forms, ""), is_strict, is_lenient)
        # msgspec may be asked to be lax, where it is called.
        shape.is_strict &= not serialiser.is_msgspec
        if name != "builtins.str":
            return shape
        given = {key[4:]: x for key, x in serialiser.settings if key.startswith("str_")}
        return _limited(shape, given, True)


def _validators(cls: Class) -> Iterator[tuple[Expr, set[str], bool]]:
    """Each method that checks a class, with its fields, and whether it sees the value first."""
    for owner in classes.lineage(cls):
        for method in owner.methods:
            place = names.body_of(owner).symbols[method.name]
            at = getattr(place, "place", owner.place)
            if _OWN_LOADERS.fullmatch(method.name) and not method.name.endswith("json_schema__"):
                # A class method of pydantic's model is seldom the only way in, and checks as much.
                is_beside = (
                    method.name.startswith("from_") and classes.style_of(cls) is Style.PYDANTIC
                )
                yield from () if is_beside else [(at, set(), True)]
            for name, decorator in classes.decorators(method, owner):
                if name.removeprefix("pydantic.") not in _VALIDATORS:
                    continue
                call, given = names.as_call(decorator), arguments(decorator)
                fields = {constants.known_text(x) or "*" for x in (call.positional if call else ())}
                is_after = "mode" not in given or constants.known_text(given["mode"]) == "after"
                yield at, fields, is_true(given.get("pre")) or not is_after


def _strings_in(cls: Class, method: str) -> set[str]:
    named = (x for owner in classes.lineage(cls) for x in owner.methods if x.name == method)
    values = (x.value for each in named for x in ast.walk(each) if isinstance(x, ast.Constant))
    return {each for each in values if isinstance(each, str)}


def _with_validator(shape: Shape, validator: Expr, is_before: bool) -> Shape:
    if is_before:
        return _doubted(shape, f"`{validator}` may change what is read", validator, reads=True)
    return _doubted(shape, f"`{validator}` may refuse more", validator)


def _annotated(shape: Shape, metadata: Expr) -> Shape:
    name = names.callee(metadata) or names.name_of(metadata)
    if name in CARRIERS:
        return _limited(shape, arguments(metadata, CARRIERS[name]), True)
    if name == "pydantic.Strict" and not arguments(metadata, ("strict",)):
        return replace(shape, is_strict=True)
    if name in ("pydantic.AfterValidator", "annotated_types.Predicate"):
        return _with_validator(shape, metadata, is_before=False)
    if name in ("pydantic.PlainSerializer", "pydantic.WrapSerializer"):
        return _doubted(shape, f"`{metadata}` writes it", metadata, writes=True)
    is_of_schema = name.startswith(("cloudcoil.", "kube_custom_resource.", "pydantic.WithJson"))
    is_text = isinstance(getattr(names.resolve(metadata), "node", None), ast.Constant)
    if is_of_schema or is_text or (name in WITHOUT_EFFECT and "Skip" not in name):
        return shape
    return _with_validator(shape, metadata, is_before=True)


def _limited(shape: Shape, options: Mapping[str, Expr], replaces: bool) -> Shape:
    """With the constraints of a `Field(...)` or its like. `replaces` lets them beat the type's."""
    if "strict" in options and not is_true(options["strict"]):
        shape = replace(shape, is_strict=False)
    if shape.doubts:
        # They may be checked on what a validator returns.
        return shape
    if len(shape.choices) == 2 and _NULL in shape.choices:
        inner = (
            each if each is _NULL else _limited(each, options, replaces) for each in shape.choices
        )
        return replace(shape, choices=tuple(inner))
    limits: JsonObject = {}
    for name, expr in options.items():
        with suppress(NotConstant):
            limits |= _limit(shape, name, expr)
    # Which of two bounds on one side holds depends on pydantic's release, so neither is trusted.
    clashing = {key for key in limits if shape.limits.get(key, limits[key]) != limits[key]}
    merged = shape.limits | limits
    for key in clashing:
        if not replaces or key in ("minimum", "maximum"):
            del merged[key]
    is_strict = shape.is_strict or is_true(options.get("strict"))
    is_lenient = shape.is_lenient or "coerce_numbers_to_str" in options
    if (merged, is_strict, is_lenient) == (shape.limits, shape.is_strict, shape.is_lenient):
        return shape
    return replace(shape, limits=merged, is_strict=is_strict, is_lenient=is_lenient)


def _limit(shape: Shape, name: str, expr: Expr) -> JsonObject:
    """Raises `NotConstant`."""
    if shape.text_form or shape.choices or constants.is_none(expr):
        return {}
    if name in ("pattern", "regex") and shape.form == "string":
        pattern = patterns.pattern_of(expr, None, "{}" if name == "pattern" else "^(?:{})")
        is_misread = any(patterns.misread_part(pattern, uses_rust) for uses_rust in (True, False))
        return {} if is_misread else {"pattern": pattern}
    if name in _BOUNDS or name == "multiple_of":
        amount = number(as_json(constants.constant(expr)))
        if amount is None or shape.form not in ("integer", "number"):
            return {}
        if name == "multiple_of":
            return {"multipleOf": amount}
        return {_BOUNDS[name]: amount, f"exclusive{_BOUNDS[name].title()}": name[1] == "t"}
    side, _, what = name.partition("_")
    if side in ("min", "max") and what in ("length", "items") and shape.form in _COUNTED:
        is_unsure = shape.name == "set" and side == "max"
        size = number(as_json(constants.constant(expr)))
        return {} if is_unsure or size is None else {side + _COUNTED[shape.form]: size}
    return {}


def _unchecked(shape: Shape) -> Shape:
    """A field of a class that checks no types. Only the models in it are still of interest."""
    choices = tuple(each if each is _NULL else _unchecked(each) for each in shape.choices)
    element = shape.element and _unchecked(shape.element)
    return replace(shape, choices=choices, element=element, key=None, limits={}, is_unchecked=True)


def _of_kubernetes(schema: TypeSchema, name: str) -> Shape:
    """Only what is written is known of it."""
    if schema.properties:
        fields = [
            ModelField(x.key, _of_kubernetes(x.schema, name), (x.key,), x.key, x.required, None)
            for x in schema.properties
        ]
        return Shape("model", name=name, fields=fields, reads_unknown=True)
    element = _of_kubernetes(schema.element, name) if schema.element else None
    form = _FORMS.get(schema.type, "map" if schema.type else "string")
    return Shape(form, element=element, reads_unknown=True)
