"""Turns the schema of a type or a field into the one that a library's CRD generator writes.

Where the generator fails, or the server would refuse what it writes, the schema stays as it is and
a finding says so.

Upstream: kube_custom_resource/schema.py, cloudcoil/crd.py, kubecrd's and kubecrds' schemabase.py
"""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from schemas.extensions import INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE, RULES
from schemas.generators.python import codes, library_types, names
from schemas.generators.python.attributes import Attribute
from schemas.generators.python.classes import Generator, Serialiser, lineage
from schemas.generators.python.constants import (
    NotConstant,
    arguments,
    constant,
    first_given,
    is_enum,
    known_text,
)
from schemas.generators.python.constraints import with_schema
from schemas.generators.python.defaults import as_json
from schemas.generators.python.keywords import Refused, with_keyword
from schemas.generators.python.scopes import Class, Expr, Project
from schemas.generators.python.source import as_text
from schemas.generators.python.type_schema import ANY, ANY_OBJECT, ONLY_NONE, STRING, TypeSchema
from schemas.json_types import JsonObject, JsonValue, mapping, text

_KCR_1, _CLOUDCOIL = Generator.KUBE_CUSTOM_RESOURCE_ON_PYDANTIC_1, Generator.CLOUDCOIL
_KCR = (Generator.KUBE_CUSTOM_RESOURCE, _KCR_1)
_BY_PYDANTIC = (*_KCR, _CLOUDCOIL)
_EXCLUSIVE = ("exclusiveMinimum", "exclusiveMaximum")
_NOT_IN_A_CHOICE = {"type", "title", "description", "default", "nullable", PRESERVE}
_URL: JsonObject = {"format": "uri", "minLength": 1}
# The strings for which pydantic's own schema is not the one that `SCALARS` has.
_STRINGS_OF_PYDANTIC: dict[str, JsonObject] = {
    **{x: _URL for x in library_types.SCALARS if x.endswith(("Url", "Dsn"))},
    **{x: {"format": "path"} for x in library_types.SCALARS if x.startswith("pathlib.")},
    **{f"pydantic.UUID{n}": {"format": f"uuid{n}"} for n in (1, 3, 4, 5, 6, 7, 8)},
    **{
        f"{home}.{name}": {"format": name.lower()}
        for home, prefixes in {"ipaddress": ("IPv4", "IPv6"), "pydantic": ("IPvAny",)}.items()
        for name in (prefix + part for prefix in prefixes for part in ("Network", "Interface"))
    },
    "pydantic.HttpUrl": _URL | {"maxLength": 2083},
    "pydantic.WebsocketUrl": _URL | {"maxLength": 2083},
    "pydantic.IPvAnyAddress": {"format": "ipvanyaddress"},
    "pydantic.NaiveDatetime": {"format": "date-time"},
    "pydantic.Base64Str": {"format": "base64"},
    "pydantic.Base64Bytes": {"format": "base64"},
    "builtins.bytes": {"format": "binary"},
    "datetime.time": {"format": "time"},
    "datetime.timedelta": {"format": "duration"},
    "typing.Pattern": {"format": "regex"},
}
_FORMATS_OF_APISCHEMA = {
    "datetime.time": "time",
    **{f"ipaddress.IPv{n}{part}": f"ipv{n}" for n in (4, 6) for part in ("Network", "Interface")},
}
# The arguments of apischema's `schema` for which it writes a keyword that a CRD cannot have.
_NOT_IN_A_CRD = {
    **{name: name for name in ("examples", "deprecated")},
    **{"media_type": "contentMediaType", "encoding": "contentEncoding"},
}
_APISCHEMA_KEYWORDS = {
    **{name: name for name in ("title", "description", "format", "pattern")},
    **{"min": "minimum", "max": "maximum", "mult_of": "multipleOf", "unique": "uniqueItems"},
    **{"exc_min": "exclusiveMinimum", "exc_max": "exclusiveMaximum"},
    **{"min_len": "minLength", "max_len": "maxLength"},
    **{"min_items": "minItems", "max_items": "maxItems"},
    **{"min_props": "minProperties", "max_props": "maxProperties"},
}
_PLAIN_TYPES = ("builtins.str", "builtins.int", "builtins.bool", "builtins.float")
COLUMN_ARGUMENTS = ("name", "json_path", "type", "description", "format", "priority")


def of_type(schema: TypeSchema, name: str, generator: Generator | None) -> TypeSchema:
    """For the type of a library that has the canonical `name`."""
    plain = library_types.STRUCTURAL_FORMS.get(name, name)
    is_structural = name.startswith("kube_custom_resource.")
    if name == "kube_custom_resource.Optional":
        return schema.with_keywords({"nullable": True})
    if generator is None:
        return schema
    if name == "typing.Optional":
        return of_union(schema, [schema, ONLY_NONE], generator)
    if name == library_types.INT_OR_STRING_NAME:
        choices: JsonObject = {"anyOf": [{"type": "integer"}, {"type": "string"}]}
        return TypeSchema({INT_OR_STRING: True} | (choices if generator is _KCR_1 else {}))
    if plain in library_types.MAPS:
        return _map(schema, is_structural, generator)
    if plain in library_types.ANYTHING and generator is _CLOUDCOIL:
        return schema.with_keywords({"nullable": True})
    if plain in library_types.ANYTHING and is_structural:
        # A copy, as `ANY` itself stands for a type that was left out.
        return replace(schema)
    if plain in library_types.ANYTHING:
        return _refused(schema, "a schema with no type", generator, "schema.Any")
    if plain in library_types.SETS:
        return _refused(schema, "uniqueItems", generator, "a list")
    if plain in library_types.TUPLES and "maxItems" in schema.keywords:
        return _refused(schema, "a schema for each item", generator, "a list")
    if plain in library_types.LISTS and schema.element is ANY:
        anything = of_type(ANY, "typing.Any", generator)
        return replace(schema, element=anything)
    if name.startswith("pydantic.") and not schema.keywords.keys().isdisjoint(_EXCLUSIVE):
        return with_bounds(schema, ANY, generator)
    if generator is Generator.KUBECRD:
        return _of_apischema_scalar(schema, plain)
    if generator not in _BY_PYDANTIC:
        return schema
    if plain == "decimal.Decimal":
        return _refused(schema, "a choice of number and string", generator, "a str")
    if plain.startswith("pydantic.Secret"):
        return _refused(schema, "writeOnly", generator, "a str")
    if plain in _STRINGS_OF_PYDANTIC:
        return replace(schema, keywords=STRING.keywords | _STRINGS_OF_PYDANTIC[plain])
    return schema


def _of_apischema_scalar(schema: TypeSchema, name: str) -> TypeSchema:
    if name == "decimal.Decimal":
        return TypeSchema({"type": "number"}, is_converted=True)
    if name == "datetime.timedelta":
        return replace(schema, refused="kubecrd makes no CRD, as it has no schema for a timedelta.")
    if name == "builtins.bytes":
        return _refused(schema, "contentEncoding", Generator.KUBECRD, "a str")
    if name in _FORMATS_OF_APISCHEMA:
        return schema.with_keywords({"format": _FORMATS_OF_APISCHEMA[name]})
    return schema


def with_keys(schema: TypeSchema, key: TypeSchema, generator: Generator | None) -> TypeSchema:
    """For a map whose keys have that schema."""
    if generator is Generator.KUBECRD and key.type != "string":
        return replace(schema, refused="kubecrd makes no CRD, as it needs `str` for a map's keys.")
    return schema


def _refused(schema: TypeSchema, what: str, generator: Generator, instead: str = "") -> TypeSchema:
    """`instead` is what to write. Only kube-custom-resource has a module named `schema`."""
    is_offered = instead and (generator in _KCR or not instead.startswith("schema."))
    advice = f" Use {instead}." if is_offered else ""
    if generator is _CLOUDCOIL:
        return replace(schema, refused=f"cloudcoil makes no CRD, as it would need {what}.{advice}")
    reason = f"{generator.value} writes {what}, which the server refuses.{advice}"
    return replace(schema, refused=reason)


def _map(schema: TypeSchema, is_structural: bool, generator: Generator) -> TypeSchema:
    kept: JsonObject = {PRESERVE: True} if is_structural else {}
    element = schema.element
    if element and (element.declared or element.keywords.keys() - {PRESERVE, "nullable"}):
        return schema.with_keywords(kept)
    if generator is _CLOUDCOIL:
        return ANY_OBJECT
    if generator not in _KCR:
        return TypeSchema({"type": "object"})
    if generator is _KCR_1 and (element is None or element is ANY or element.refused):
        return TypeSchema({"type": "object", **kept})
    if element and element is not ANY and not element.refused:
        return schema.with_keywords(kept)
    return TypeSchema({"type": "object", "additionalProperties": True, **kept})


def of_union(
    schema: TypeSchema, members: list[TypeSchema], generator: Generator | None
) -> TypeSchema:
    """For `A | B` and its other spellings."""
    choices = tuple(each for each in members if each is not ONLY_NONE)
    if len(choices) > 1:
        schema = replace(schema, choices=choices)
    if generator is None:
        return schema
    if generator is _CLOUDCOIL:
        is_plain = all(each.keywords.keys() == {"type"} for each in choices)
        if len(choices) > 1 and not (is_plain and INT_OR_STRING in schema.keywords):
            return _refused(schema, "a choice of types", generator)
        return schema.with_keywords({"nullable": True}) if schema.allows_none else schema
    if generator is _KCR_1 and len(choices) == 1:
        # pydantic 1 leaves None out of a schema.
        return schema
    if len(choices) < len(members):
        schema = schema.with_keywords({"nullable": True})
        return _refused(schema, "null as a type", generator, "schema.Optional")
    instead = "schema.IntOrString" if INT_OR_STRING in schema.keywords else "schema.StructuralUnion"
    return _refused(schema, "a choice of types", generator, instead)


def with_bounds(schema: TypeSchema, before: TypeSchema, generator: Generator | None) -> TypeSchema:
    """For a schema that pydantic's `Field` or its like has just constrained."""
    if generator in _KCR and any(x in schema.keywords.keys() - before.keywords for x in _EXCLUSIVE):
        what, instead = "an exclusive bound as a number", "schema.conint or schema.confloat"
        return _refused(schema, what, generator, instead)
    return schema


def with_metadata(schema: TypeSchema, metadata: Expr) -> TypeSchema | None:
    """Applies an item of `Annotated[...]`, if it is one of these libraries'."""
    try:
        match names.callee(metadata) or names.name_of(metadata):
            case "kube_custom_resource.StructuralUnion":
                return _structural_union(schema, metadata.scope.project)
            case "kube_custom_resource.XKubernetesPreserveUnknownFields":
                return replace(schema.with_keywords({PRESERVE: True}), refused="")
            case "kube_custom_resource.Nullable":
                return replace(schema.with_keywords({"nullable": True}), refused="")
            case "cloudcoil.CEL":
                return with_keyword(
                    schema, RULES, [constant_arguments(metadata, "rule", "message")]
                )
            case "cloudcoil.ListType":
                given = constant_arguments(metadata, "type", "keys")
                keys = {LIST_KEYS: given["keys"]} if given.get("keys") else {}
                return schema.with_keywords({LIST_TYPE: given.get("type"), **keys})
            case "cloudcoil.PrinterColumn":
                return replace(schema, column=constant_arguments(metadata, *COLUMN_ARGUMENTS))
    except (NotConstant, Refused):
        metadata.report_needs_running("The effect of")
        return schema
    return with_apischema(schema, metadata)


def constant_arguments(call: Expr, *positional: str) -> JsonObject:
    """Those that are not None. Raises `NotConstant`."""
    given = {name: as_json(constant(each)) for name, each in arguments(call, positional).items()}
    return {name: value for name, value in given.items() if value is not None}


def with_apischema(schema: TypeSchema, metadata: Expr) -> TypeSchema | None:
    """Applies `schema(...) | alias(...)`, with which kubecrd's models are described."""
    calls = {names.callee(each): each for each in names.operands(metadata)}
    if not any(name.startswith("apischema.") for name in calls):
        return None
    for name in calls.keys() - {"apischema.schema", "apischema.alias"}:
        calls[name].report_needs_running("The effect of")
    for name, expr in arguments(calls.get("apischema.schema", metadata)).items():
        if name in _NOT_IN_A_CRD:
            schema = _refused(schema, _NOT_IN_A_CRD[name], Generator.KUBECRD)
            continue
        if not (key := _APISCHEMA_KEYWORDS.get(name)):
            expr.report_needs_running(f"The effect of {name},")
            continue
        try:
            value = as_json(constant(expr))
            limited = with_keyword(schema, key, value)
        except NotConstant:
            expr.report_needs_running(f"The {name}")
        except Refused as reason:
            expr.report(codes.CONSTRAINT_DROPPED, f"`{name}` is left out: {reason}.")
        else:
            schema = limited.with_keywords({key: False}) if value is False else limited
            if key in _EXCLUSIVE or value is True:
                what = key if value is True else "an exclusive bound as a number"
                schema = _refused(schema, what, Generator.KUBECRD)
    return schema


def _structural_union(schema: TypeSchema, project: Project) -> TypeSchema:
    if not (schema.choices and all(each.properties for each in schema.choices)):
        return schema
    members = {
        x.key: replace(x, required=False) for y in schema.choices for x in y.properties or ()
    }
    choices = [_as_choice(each.json_schema, project) for each in schema.choices]
    return TypeSchema({"type": "object", "anyOf": choices}, properties=tuple(members.values()))


def _as_choice(schema: JsonObject, project: Project) -> JsonObject:
    project.step()
    kept = {key: value for key, value in schema.items() if key not in _NOT_IN_A_CHOICE}
    kept.pop("additionalProperties", None)
    if not kept.get("required"):
        kept.pop("required", None)
    if "items" in kept:
        kept["items"] = _as_choice(mapping(kept["items"]), project)
    if properties := mapping(kept.get("properties")):
        kept["properties"] = {
            key: _as_choice(mapping(each), project) for key, each in properties.items()
        }
    return kept


def description_of(cls: Class, generator: Generator) -> str:
    return as_text(ast.get_docstring(cls.node) or "") if generator in _BY_PYDANTIC else ""


def of_class(schema: TypeSchema, cls: Class, serialiser: Serialiser) -> TypeSchema:
    if (generator := serialiser.generator) is None:
        return schema
    keywords: JsonObject = {}
    if description := description_of(cls, generator):
        keywords["description"] = description
    if generator is _CLOUDCOIL and "title" not in schema.keywords:
        keywords["title"] = cls.node.name
    if generator is _KCR_1 and any(x.node.name == "CustomResource" for x in lineage(cls)[1:]):
        keywords[PRESERVE] = True
    members = schema.properties or ()
    required = [each.key for each in members if each.required]
    # These libraries keep the order of the fields. Markers are left to decide where there are any.
    if required != sorted(required) and not any(each.declaration.markers for each in members):
        keywords["required"] = required
    extra = serialiser.get("extra")
    if schema.model and extra and known_text(extra) == "forbid" and generator in _BY_PYDANTIC:
        refusal = _refused(schema, "additionalProperties: false", generator).refused
        cls.place.report(codes.LIBRARY_REFUSED, f"As {cls.node.name} forbids extras, {refusal}")
    return schema.with_keywords(keywords)


def has_field(each: Attribute, generator: Generator | None) -> bool:
    """kubecrd describes what a class is made from."""
    init = each.assigned.get("init")
    return not (generator is Generator.KUBECRD and init and str(init) == "False")


def writes_default(serialiser: Serialiser, is_factory: bool) -> bool:
    return not (serialiser.omits_defaults or (is_factory and serialiser.generator in _BY_PYDANTIC))


def of_field(
    schema: TypeSchema, each: Attribute, key: str, default: Expr | None, generator: Generator
) -> TypeSchema:
    if generator is Generator.KUBECRDS:
        return _of_kubecrds(schema, each)
    annotation = each.annotation or each.place
    is_literal = names.name_of(names.subscripted(annotation)[0]) == "typing.Literal"
    if is_literal and generator not in (_CLOUDCOIL, _KCR_1) and len(schema.enum) == 1:
        schema = _refused(schema, "const", generator, "an Enum")
    for reason in dict.fromkeys(_refusals(schema)):
        annotation.report(codes.LIBRARY_REFUSED, f"For {each.name}, {reason}")
    if generator is Generator.KUBECRD:
        return _with_apischema_default(schema, default)
    description = first_given(each.options, "description")
    if description and (written := known_text(description)):
        schema = schema.described(as_text(written))
    own = schema.declared[1].keywords if schema.declared else {}
    if generator in _KCR:
        # It puts a class's schema in place of a reference, over what the field says.
        schema = schema.with_keywords({x: own[x] for x in ("description",) if x in own})
        return schema.without("title")
    if "title" not in schema.keywords and not schema.declared:
        schema = schema.with_keywords({"title": key.title().replace("_", " ").strip()})
    return _with_inner_defaults(schema, default)


def _refusals(schema: TypeSchema) -> Iterator[str]:
    """Those of a class's own fields were reported at them."""
    if schema.refused:
        yield schema.refused
    if schema.element and not schema.declared:
        yield from _refusals(schema.element)


def _with_apischema_default(schema: TypeSchema, default: Expr | None) -> TypeSchema:
    """apischema calls a factory, and leaves out a default that is not of the field's very type."""
    if default is None:
        return schema
    if schema.type == "number" and type(schema.keywords.get("default")) is int:
        return schema.without("default")
    made = names.name_of(default)
    if made in library_types.LISTS | library_types.SETS:
        return schema.with_keywords({"default": []})
    if made in library_types.MAPS or isinstance(names.resolve(default), Class):
        schema = schema.with_keywords({"default": {}})
    return _with_inner_defaults(schema, default)


def _with_inner_defaults(schema: TypeSchema, default: Expr | None) -> TypeSchema:
    """A default that is a model is written with the defaults of its own fields."""
    if default is None or not isinstance(value := schema.keywords.get("default"), dict):
        return schema
    inner = {x.key: x.schema.keywords.get("default") for x in schema.properties or ()}
    given = {key: each for key, each in inner.items() if each is not None}
    return schema.with_keywords({"default": given | value})


def _of_kubecrds(schema: TypeSchema, each: Attribute) -> TypeSchema:
    """This fork knows four types, lists and its own classes. All else is an object to it."""
    origin, given = names.subscripted(each.annotation or each.place)
    name, result = names.name_of(origin), TypeSchema({"type": "object"})
    if name in _PLAIN_TYPES:
        result = TypeSchema(library_types.SCALARS[name])
    elif name in ("builtins.list", "typing.List") and given:
        is_text = names.name_of(given[0]) == "builtins.str"
        result = TypeSchema({"type": "array"}, STRING if is_text else result)
    elif isinstance(origin, Class) and not is_enum(origin):
        result = schema if descends_from(origin, "kubecrds", "KubeResourceBase") else result
    metadata = each.assigned.get("metadata")
    with suppress(NotConstant):
        if metadata and isinstance(keywords := as_json(constant(metadata)), dict):
            return result.with_keywords(keywords)
    return with_schema(result, metadata) if metadata else result


def descends_from(cls: Class, library: str, name: str) -> bool:
    """Whether a class has that class of a stand-in among its ancestors."""
    return any((x.scope.source.file, x.node.name) == (library, name) for x in lineage(cls))


def report_references(spec: TypeSchema, cls: Class) -> None:
    """apischema writes `$ref` for a class that a schema has twice."""
    uses, pending = Counter[str](), [spec]
    while pending:
        holder = pending.pop()
        for each in (holder.element, *(member.schema for member in holder.properties or ())):
            if each and each.declared:
                uses[each.declared[0].name] += 1
            if each and not (each.declared and uses[each.declared[0].name] > 1):
                pending.append(each)
    for name in (name for name, count in uses.items() if count > 1):
        refusal = _refused(spec, "$ref", Generator.KUBECRD).refused
        cls.place.report(codes.LIBRARY_REFUSED, f"As {name} is used twice, {refusal}")


def annotated_columns(schema: TypeSchema, project: Project, path: str = "") -> Iterator[JsonObject]:
    """cloudcoil's columns for the fields with a `PrinterColumn`, in the order of the fields."""
    project.step()
    if (given := schema.column) is not None:
        kind = "date" if schema.keywords.get("format") == "date-time" else schema.type
        yield as_column({"json_path": path, "type": kind} | given)
    for each in schema.properties or ():
        step = "".join(x if x.isalnum() or x in "_-" else f"\\{x}" for x in each.key)
        yield from annotated_columns(each.schema, project, f"{path}.{step}")
    if schema.element:
        yield from annotated_columns(schema.element, project, f"{path}[*]")


def as_column(given: JsonObject) -> JsonObject:
    column: dict[str, JsonValue] = {"priority": 0, "type": "string", **given}
    column["jsonPath"] = text(column.pop("json_path", None))
    return column
