"""The schema of a class: a model, an enum, or a subclass of a library's type."""

import re
from contextlib import suppress
from dataclasses import replace

from schemas.extensions import PRESERVE
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.codes import RECURSION_CUT
from schemas.generators.declarations import Basic, FieldDecl, MarkerComment, Package, TypeDecl
from schemas.generators.python import classes, codes, constants, generated_schemas
from schemas.generators.python.annotations import GENERIC_NESTING, AnnotationReader, unknown_type
from schemas.generators.python.attributes import Attribute, attributes_of
from schemas.generators.python.classes import Generator, Serialiser, Style
from schemas.generators.python.comments import class_documentation
from schemas.generators.python.constraints import constrained
from schemas.generators.python.defaults import as_json
from schemas.generators.python.fields import FieldReader
from schemas.generators.python.library_types import VALUES
from schemas.generators.python.names import base_expressions, library_bases, name_of, subscripted
from schemas.generators.python.naming import serialised_name, tag_of
from schemas.generators.python.packages import Packages
from schemas.generators.python.scopes import Class, Expr
from schemas.generators.python.snake_case import report_snake_case
from schemas.generators.python.type_schema import ANY, ANY_OBJECT, STRING, Property, TypeSchema
from schemas.generators.python.unions import one_of_values, tuple_of
from schemas.generators.python.user_functions import Hooks

_INHERITED_MARKER = re.compile(r"\+(kubebuilder:(validation|pruning):|structType)")
_NO_SERIALISER = Serialiser()


class ClassReader:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self._annotations: dict[Serialiser, AnnotationReader] = {}
        self._schemas: dict[tuple[Class, Serialiser], TypeSchema] = {}
        self._open: list[Class] = []

    def declare(
        self,
        cls: Class,
        package: Package,
        name: str,
        outer: Serialiser = _NO_SERIALISER,
        is_kind: bool = False,
    ) -> tuple[str, TypeSchema]:
        """Declares a class that a CRD starts from. Gives the name that it got, and its schema."""
        serialiser = classes.serialiser_of(cls, outer)
        schema = self._read(cls, serialiser, is_kind)
        declaration = _declaration(cls, name, outer.generator)
        schema = self._packages.add(package, declaration, schema, is_kind)
        return schema.declared[0].name if schema.declared else name, schema

    def _schema(self, cls: Class, use: Expr, outer: Serialiser) -> TypeSchema:
        nodes = [each.node for each in self._open]
        if cls in self._open or nodes.count(cls.node) >= GENERIC_NESTING:
            chain = " -> ".join(node.name for node in [*nodes[nodes.index(cls.node) :], cls.node])
            message = f"{cls.node.name} holds itself ({chain}), so here it is stored unchecked."
            use.report(RECURSION_CUT, message)
            return ANY_OBJECT if _is_object(cls) else ANY
        key = cls, classes.serialiser_of(cls, outer)
        if key not in self._schemas:
            package = self._packages.package(cls.scope.source)
            schema, declaration = (
                self._read(*key),
                _declaration(cls, cls.node.name, outer.generator),
            )
            self._schemas[key] = self._packages.add(package, declaration, schema)
        return self._schemas[key]

    def _read(self, cls: Class, serialiser: Serialiser, is_kind: bool = False) -> TypeSchema:
        if constants.is_enum(cls):
            return generated_schemas.of_class(_enum(cls), cls, serialiser)
        cls.scope.project.note_use(cls.place)
        _report_unknowns(cls)
        fresh = AnnotationReader(serialiser, self._schema, self._packages)
        annotations = self._annotations.setdefault(serialiser, fresh)
        self._open.append(cls)
        schema = _wrapped(cls, annotations) or _model(cls, annotations, is_kind)
        self._open.pop()
        return generated_schemas.of_class(schema, cls, serialiser)


def _declaration(cls: Class, name: str, generator: Generator | None) -> TypeDecl:
    markers: list[MarkerComment] = []
    for each in reversed(classes.lineage(cls)):
        own = each.scope.comments.markers(each.node)
        markers += [x for x in own if each == cls or _INHERITED_MARKER.match(x.text)]
    doc = class_documentation(cls.node)[0] or cls.scope.comments.prose(cls.node)
    if generator:
        doc = generated_schemas.description_of(cls, generator)
    return TypeDecl(name, Basic("string"), doc=doc, markers=tuple(markers), span=cls.span)


def _model(cls: Class, annotations: AnnotationReader, is_kind: bool) -> TypeSchema:
    style, attributes = classes.style_of(cls), attributes_of(cls)
    settings, hooks = classes.settings_of(cls), Hooks(cls)
    if hooks.whole:
        return unknown_type(hooks.whole, "decides what the class is written as")
    if style is Style.PLAIN and cls.methods and not attributes:
        return unknown_type(cls.place, "is a class with no annotated fields")
    fields = FieldReader(style, annotations)
    is_root_model = "pydantic.RootModel" in library_bases(cls)
    for each in attributes:
        if each.name == "__root__" or (each.name == "root" and is_root_model):
            return fields.read(each, each.name, None).schema.without("default")
    members = _members(cls, attributes, fields, hooks, is_kind)
    if style is Style.NAMED_TUPLE or constants.is_true(settings.get("array_like")):
        schema = tuple_of([each.schema for each in members], cls.place)
        return schema.with_keywords({"minItems": sum(each.required for each in members)})
    report_snake_case(cls, attributes, {member.key for member in members})
    schema = TypeSchema({"type": "object"}, properties=tuple(members), model=cls.node)
    if _is_open(cls, annotations.serialiser):
        schema = schema.with_keywords({PRESERVE: True})
    words = ("title", "json_schema_extra", "schema_extra")
    return constrained(schema, {x: settings[x] for x in words if x in settings})


def _members(
    cls: Class, attributes: list[Attribute], fields: FieldReader, hooks: Hooks, is_kind: bool
) -> list[Property]:
    members: dict[str, Property] = {}
    if fields.style is Style.MSGSPEC and (tag := tag_of(cls)):
        key, value = tag
        schema = STRING if value is None else one_of_values([value], cls.place)
        declaration = FieldDecl(key, Basic("string"), key, span=cls.span)
        members[key] = Property(declaration, schema, True)
    for each in attributes:
        if not generated_schemas.has_field(each, fields.annotations.serialiser.generator):
            continue
        key = serialised_name(each, fields.style, fields.annotations.serialiser)
        if key in members:
            message = f"{each.name} and {members[key].declaration.name} are both named {key}."
            each.place.report(codes.DUPLICATE_NAME, message)
        if not (is_kind and key in STANDARD_FIELDS):
            writer = hooks.writers.get(each.name) or hooks.writers.get("*")
            members[key] = fields.read(each, key, writer)
    return list(members.values())


def _is_open(cls: Class, serialiser: Serialiser) -> bool:
    """Whether objects may have fields that the class does not declare."""
    if any(classes.unknown_bases(cls)) or "extra_items" in classes.settings_of(cls):
        return True
    if not (extra := serialiser.get("extra")):
        return False
    if (choice := constants.known_text(extra)) is not None:
        return choice == "allow"
    return name_of(extra) not in ("pydantic.forbid", "pydantic.ignore")


def _is_object(cls: Class) -> bool:
    is_array = constants.is_true(classes.settings_of(cls).get("array_like"))
    wraps = library_bases(cls) & {"pydantic.RootModel", "typing.NamedTuple", *VALUES}
    return not (is_array or wraps)


def _enum(cls: Class) -> TypeSchema:
    if library_bases(cls) & {"enum.Flag", "enum.IntFlag"}:
        return TypeSchema({"type": "integer"})
    with suppress(constants.NotConstant):
        if values := [as_json(member) for member in constants.enum_members(cls).values()]:
            return one_of_values(values, cls.place)
    return unknown_type(cls.place, "has values that only running the code would give")


def _wrapped(cls: Class, annotations: AnnotationReader) -> TypeSchema | None:
    """The schema of `class Names(RootModel[list[str]])` or `class Name(str)`."""
    for each in classes.lineage(cls):
        for base in base_expressions(each):
            origin, given = subscripted(base)
            name = name_of(origin)
            if name == "pydantic.RootModel" and given:
                if all(attribute.name != "root" for attribute in attributes_of(cls)):
                    return annotations.schema(given[0])
            elif name in VALUES and (schema := annotations.library_type(name, given, base)):
                return replace(schema, declared=None)
    return None


def _report_unknowns(cls: Class) -> None:
    if configuration := classes.settings_of(cls).get(constants.UNREADABLE):
        configuration.report_needs_running("The configuration in")
    if renamed := classes.settings_of(cls).get("fields"):
        renamed.report_needs_running("The effect of pydantic 1's `fields`,")
    for decorator in classes.unknown_decorators(cls):
        decorator.report_needs_running("The effect of the decorator")
    for base in classes.unknown_bases(cls):
        message = (
            f"The base class `{base}` was not found. What it adds is kept "
            "unchecked, and any names that it changes are not known."
        )
        base.report(codes.UNKNOWN_TYPE, message)
