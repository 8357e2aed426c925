"""The Python declaration of each named type, and how the schema that it gives must still change."""

import inspect
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.apiserver import lone_values
from schemas.apiserver.list_types import repeats
from schemas.extensions import LIST_TYPE, PRESERVE
from schemas.generators.builder.known_types import INT_OR_STRING_SCHEMA, KNOWN_TYPES, QUANTITY
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.models_from_crds import naming, patches
from schemas.models_from_crds.kubernetes_types import Imports
from schemas.models_from_crds.markers import Marked, MarkerWriter, Target
from schemas.models_from_crds.patches import Change, below
from schemas.models_from_crds.plan import NamedType, Package, Place, element_place
from schemas.models_from_crds.python import cloudcoil
from schemas.models_from_crds.python.constraints import field_arguments
from schemas.models_from_crds.python.source import (
    INDENT,
    Brackets,
    Code,
    around,
    attribute_lines,
    docstring_of,
    literal,
    member_lines,
    one_line,
    prose,
)
from schemas.models_from_crds.shapes import Shape, Use
from schemas.models_from_crds.words import claim, plainest_first, snake_case, spellings
from schemas.problems import LimitReached

_FREE_OBJECT: JsonObject = {"type": "object", PRESERVE: True}
_BASIC = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_WITH_FORMAT = {("integer", "int32"): "Int32", ("integer", "int64"): "Int64"}
_DEFAULTS = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
# An attribute of one of these names would hide a type, or something that every model has.
_RESERVED = re.compile(
    r"bool|datetime|dict|float|int|list|str|self|mro|register|construct|copy|from_orm|json|schema"
    r"|schema_json|parse_(file|obj|raw)|update_forward_refs|validate|(from|to)_manifest"
    r"|model_(computed_fields|config|construct|copy|dump|dump_json|extra|fields|fields_set"
    r"|json_schema|parametrized_name|post_init|rebuild|validate|validate_json|validate_strings)"
)
_PLAIN_SNAKE_CASE = re.compile(r"[a-z]+(_[a-z]+)*")


class _Type(NamedTuple):
    """An annotation, and what a preview makes of it."""

    code: Code
    keywords: JsonObject
    description: str | None = ""
    # For the `Field` in its `Annotated`.
    arguments: tuple[Code, ...] = ()
    markers: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


@dataclass
class Declaration:
    """A named type in Python: a class, or else an alias."""

    # A class's lines after its docstring, or what an alias stands for.
    body: list[str] = field(default_factory=list)
    alias: Code = ""
    markers: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # The names that it uses, other than those of named types.
    names: set[str] = field(default_factory=set)
    # An enum's members, by their values.
    members: dict[str, str] = field(default_factory=dict)


class Declarations:
    """Declares the types of one package."""

    def __init__(self, package: Package, markers: MarkerWriter, imported: Imports) -> None:
        self._imported = imported
        self._package = package
        self._markers = markers
        self._kinds = {model.type for model in package.models}
        self._declared: dict[NamedType, Declaration] = {}

    def of(self, named: NamedType) -> Declaration:
        if named not in self._declared:
            shape, declared = named.shape, Declaration()
            if shape.form == "struct":
                self._add_fields(shape, named in self._kinds, declared)
                base = _Type("", _FREE_OBJECT if shape.is_open else {"type": "object"})
            elif shape.form == "enum":
                _add_members(named, declared)
                base = _Type("", {"type": "string", "enum": list(declared.members)})
            else:
                base = self._unnamed(shape, "type", declared.names)
                declared.alias = _annotated(_described(base, named.description), declared.names)
            declared.markers, changes = self._marked(base, shape.keywords, "type")
            declared.changes += changes
            self._declared[named] = declared
        return self._declared[named]

    def _add_fields(self, shape: Shape, is_kind: bool, model: Declaration) -> None:
        attributes = _attribute_names(list(shape.fields), is_kind)
        is_spaced = any(use.description for use in shape.fields.values())
        for name in shape.fields:
            lines, changes = self._field(attributes[name], name, shape, model.names)
            model.body += [*[""] * bool(is_spaced and model.body), *lines]
            if not name:
                # A preview takes an empty alias for none.
                model.changes.append(Change("remove", ("properties", attributes[name])))
                changes = [Change("add", (), mapping(shape.written["properties"])[name])]
            model.changes += below(("properties", name), changes)
        required = {name or attributes[name] for name in shape.required if name in shape.fields}
        model.changes += patches.of_fields(shape, required, is_kind or bool(shape.undeclared))

    def _field(
        self, attribute: str, name: str, owner: Shape, names: set[str]
    ) -> tuple[list[str], list[Change]]:
        use, is_required = owner.fields[name], name in owner.required
        base, wanted = self._type(use, "field", names), use.shape.keywords | use.keywords
        default = self._default(use, names) if _has_valid_default(use) else None
        if default and not _has_null(wanted["default"]):
            base = base._replace(keywords=base.keywords | {"default": wanted["default"]})
        if wanted.get("nullable") or not (is_required or default):
            base = base._replace(code=_or_none(base.code, True))
            default = default or (None if is_required else "None")
        if _camel_case(attribute) != name:
            base = base._replace(arguments=(f"alias={literal(name)}", *base.arguments))
        markers, changes = self._marked(base, wanted, "field")
        markers[:0] = ["+required"] if is_required and (default or "nullable" in wanted) else []
        doc = docstring_of(use.description)
        changes += patches.redescribed(
            doc.given if use.description else base.description, use.description
        )
        statement = attribute_lines(attribute, _annotated(base, names), default)
        return [*(f"{INDENT}# {each}" for each in markers), *statement, *doc.lines], changes

    def _default(self, use: Use, names: set[str]) -> Code:
        value, named = use.keywords["default"], self._package.by_use.get((use, "field"))
        if named and isinstance(value, str) and (member := self.of(named).members.get(value)):
            return f"{named.name}.{member}"
        is_plain = use.shape.keywords.get("format") != "date-time"
        if is_plain and type(value) in _DEFAULTS.get(use.shape.form, ()):
            return literal(value)
        names.add("Field")
        return Brackets(
            "Field(", [around("default=", literal(value)), "validate_default=True"], ")"
        )

    def _type(self, use: Use, place: Place, names: set[str]) -> _Type:
        copy = self._package.imports.get(use.shape)
        if copy and (found := self._imported.of(use.shape, copy)):
            names.add(module := cloudcoil.module_of(copy))
            code = f"{module}.{copy.type.name}"
            return _Type(code, found.keywords, found.description, changes=found.changes)
        if not (named := self._package.by_use.get((use, place))):
            return self._unnamed(use.shape, place, names)
        declared, description = self.of(named), named.description or ""
        given = docstring_of(description, True).given
        if declared.alias:
            given = _described(_Type("", {}), description).description
        return _Type(named.name, use.shape.keywords, given, changes=(*declared.changes,))

    def _element(
        self, use: Use, place: Place, names: set[str]
    ) -> tuple[Code, list[str], list[Change]]:
        base, wanted = self._type(use, place, names), use.shape.keywords | use.keywords
        is_described = use.shape in self._package.imports and base.description == use.description
        if not (is_described or (use, place) in self._package.by_use):
            base = _described(base, use.description)
        if wanted.get("nullable"):
            base = base._replace(
                code=_or_none(base.code), keywords=base.keywords | {"nullable": True}
            )
            if "enum" in wanted:
                # A preview gives such items a pattern in place of their enum.
                whole = wanted | ({"description": use.description} if use.description else {})
                return _annotated(base, names), [], [Change("add", (), whole)]
        markers, changes = self._marked(base, wanted, place)
        changes += patches.redescribed(base.description, use.description)
        return _annotated(base, names), markers, changes

    def _unnamed(self, shape: Shape, place: Place | Target, names: set[str]) -> _Type:
        if not shape.element:
            name, code, given = _leaf(shape, place == "inside")
            names.update(re.findall(r"Any\w*|Int\d+|Literal|Quantity|datetime", one_line(code)))
            base = _Type(code, given)
        else:
            inner = element_place(shape, place in ("field", "type"))
            code, markers, changes = self._element(shape.element, inner, names)
            name, items = ("list", [code]) if shape.form == "list" else ("dict", ["str", code])
            changes = below((shape.element_keyword,), changes)
            given = {"type": shape.keywords["type"]}
            base = _Type(Brackets(f"{name}[", items, "]"), given, "", (), (*markers,), (*changes,))
        arguments, checked = field_arguments(name, shape.keywords)
        return base._replace(keywords=base.keywords | checked, arguments=(*arguments,))

    def _marked(
        self, base: _Type, wanted: JsonObject, place: Place | Target
    ) -> tuple[list[str], list[Change]]:
        marked = Marked([], patches.differing(base.keywords, wanted))
        if place != "inside" and marked.unsaid:
            seen = dict(base.keywords)
            if one_line(base.code).startswith("dict["):
                seen["additionalProperties"] = True
            marked = self._markers.write(marked.unsaid, place, seen)
        changes = [*base.changes, *patches.corrections(base.keywords, wanted, marked.unsaid)]
        return [*marked.lines, *base.markers], changes


def _leaf(shape: Shape, is_inside: bool) -> tuple[str, Code, JsonObject]:
    """The name by which it takes constraints, its annotation, and the keywords that this gives."""
    form, keywords = shape.form, shape.keywords
    if form in ("free-object", "metadata"):
        return "dict", "dict[str, Any]", _FREE_OBJECT
    if form == "any":
        # `dict[str, Any]` is any object, and not a map of any values.
        return "", "AnyValue" if is_inside else "Any", {PRESERVE: True}
    if form == "int-or-string":
        if keywords.get("pattern") == KNOWN_TYPES[QUANTITY]["pattern"]:
            return "", "Quantity", KNOWN_TYPES[QUANTITY]
        return "", "int | str", INT_OR_STRING_SCHEMA
    given: JsonObject = {"type": form}
    values = sequence(keywords.get("enum"))
    if form == "integer" and values and all(type(each) is int for each in values):
        values = list(dict.fromkeys(values))
        return "", Brackets("Literal[", list(map(repr, values)), "]"), given | {"enum": values}
    if keywords == {"type": "string", "format": "date-time"}:
        return "", "datetime", keywords
    if name := _WITH_FORMAT.get((form, str(keywords.get("format")))):
        return name, name, given | {"format": keywords["format"]}
    return _BASIC[form], _BASIC[form], given


def _described(base: _Type, description: str | None) -> _Type:
    if not description:
        return base
    given = description if inspect.cleandoc(description) == description else None
    arguments = (*base.arguments, around("description=", prose(description)))
    return base._replace(description=given, arguments=arguments)


def _annotated(base: _Type, names: set[str]) -> Code:
    if not base.arguments:
        return base.code
    names.update(("Annotated", "Field"))
    return Brackets("Annotated[", [base.code, Brackets("Field(", base.arguments, ")")], "]")


def _or_none(code: Code, is_of_field: bool = False) -> Code:
    return code if code == "Any" and is_of_field else around("", code, " | None")


def _has_valid_default(use: Use) -> bool:
    """The server does not check a default in a map's values, and pydantic would."""
    if "default" not in use.keywords:
        return False
    value, schema = use.keywords["default"], use.shape.written
    if schema.get(LIST_TYPE) == "set" and any(repeats(sequence(value), "is", ())):
        return False
    checks = (
        lone_values.unknown_fields,
        lone_values.schema_problems,
        lone_values.metadata_problems,
    )
    try:
        return not any(check(value, schema) for check in checks)
    except LimitReached:
        return False


def _has_null(value: JsonValue) -> bool:
    inner = value.values() if isinstance(value, dict) else sequence(value)
    return value is None or any(map(_has_null, inner))


def _camel_case(attribute: str) -> str | None:
    """What `to_camel` makes of it. None where pydantic's releases differ."""
    first, *others = attribute.split("_")
    return (
        first + "".join(map(str.title, others)) if _PLAIN_SNAKE_CASE.fullmatch(attribute) else None
    )


def _attribute_names(properties: list[str], is_kind: bool) -> dict[str, str]:
    """Models are read by either name, so no attribute has the JSON name of another field."""
    keys = set(properties)

    def candidates(name: str) -> Iterator[str]:
        for words in spellings(name):
            plain = snake_case(words if words[:1] and words[0][0].isalpha() else ("field", *words))
            if not (
                keyword.iskeyword(plain) or plain in cloudcoil.IMPORTS or _RESERVED.fullmatch(plain)
            ):
                yield from [plain] if plain == name or plain not in keys else []
            yield from [f"{plain}_"] if f"{plain}_" == name or f"{plain}_" not in keys else []
        yield "field_"

    taken = {"api_version", "kind", "metadata"} if is_kind else set()
    return {name: claim(candidates(name), taken) for name in plainest_first(properties)}


def _add_members(named: NamedType, enum: Declaration) -> None:
    taken, names = {"I", "O"}, {}
    for value, choices in naming.enum_words(named).items():
        spelt = (snake_case(words).upper() for words in choices)
        names[value] = claim((x if x[0].isalpha() else f"VALUE_{x}" for x in spelt), taken, "_")
    enum.members = {value: names[value] for value in naming.enum_values(named)}
    enum.body = [x for value, name in enum.members.items() for x in member_lines(name, value)]
    enum.names.add("StrEnum")
