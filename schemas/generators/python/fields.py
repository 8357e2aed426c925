"""Reads one attribute of a class as a property of an object."""

import ast
from dataclasses import dataclass, replace

from schemas.generators.declarations import Basic, FieldDecl, MarkerComment
from schemas.generators.python import codes, constraints, defaults, generated_schemas
from schemas.generators.python.annotations import AnnotationReader, unknown_type
from schemas.generators.python.attributes import Attribute
from schemas.generators.python.classes import Generator, Style
from schemas.generators.python.constants import UNREADABLE, entries, first_given
from schemas.generators.python.constraints import constrained
from schemas.generators.python.library_types import ABSENT, LISTS, MAPS, NO_DEFAULT, SETS, TUPLES
from schemas.generators.python.names import as_call, callee, name_of, resolve, subscripted
from schemas.generators.python.scopes import Class, Expr, Function
from schemas.generators.python.type_schema import ANY, Property, TypeSchema, only_prose

_EMPTY = LISTS | MAPS | SETS | TUPLES | {"builtins.str", "builtins.int"}


@dataclass(frozen=True, slots=True)
class FieldReader:
    """Reads the fields of one class."""

    style: Style
    annotations: AnnotationReader

    def read(self, each: Attribute, key: str, written_by: Function | None) -> Property:
        source, statement = each.owner.scope.source, each.statement
        comments = each.owner.scope.comments
        markers = comments.markers(statement)
        schema = defaults.with_marker_keywords(self._schema(each, written_by), markers, "field")
        generator = self.annotations.serialiser.generator
        if each.condition:
            message = (
                f"Whether {each.name} is declared so depends on `{each.condition}`, which cannot "
                "be known without running the code. It is shown as optional."
            )
            each.place.report(codes.NEEDS_RUNNING, message)
        default, is_factory = default_of(each)
        if default and generated_schemas.writes_default(self.annotations.serialiser, is_factory):
            with_default = _with_factory if is_factory else _with_constant
            schema = with_default(schema, default, each)
        is_described = "description" in each.options and "description" in schema.keywords
        is_omitted = each.may_be_absent or "exclude_if" in each.options or schema.allows_none
        if generator:
            schema = generated_schemas.of_field(schema, each, key, default, generator)
            is_described = "description" in schema.keywords
            is_omitted = each.may_be_absent or generator is Generator.KUBECRDS
        elif not is_described and (text := each.doc or comments.prose(statement)):
            schema, is_described = schema.described(text), True
        each.owner.scope.project.report(*comments.trailing_markers(statement))
        declaration = FieldDecl(
            each.name,
            Basic("string"),
            key,
            doc=str(schema.keywords["description"]) if is_described else "",
            markers=markers,
            span=source.span(statement),
            type_span=source.span(each.annotation.node) if each.annotation else None,
        )
        if not source.is_given:
            # A base class of a dependency has no place in the user's source.
            placeless = tuple(MarkerComment(marker.text) for marker in markers)
            declaration = declaration._replace(markers=placeless, span=None, type_span=None)
        return Property(declaration, schema, required=not (default or is_omitted))

    def _schema(self, each: Attribute, written_by: Function | None) -> TypeSchema:
        if written_by:
            return self._written(each, written_by)
        schema = self.annotations.schema(each.annotation) if each.annotation else ANY
        if self.style is Style.ATTRS and "validator" in each.assigned:
            schema = constraints.with_validator(schema, each.assigned["validator"])
        if each.uses_pydantic:
            constraints.report_misspelt_arguments(schema, each.assigned)
        if metadata := each.assigned.get("metadata"):
            schema = self._with_metadata(schema, metadata)
        limited = constrained(schema, constraints.not_yet_stated(schema, each.assigned))
        return generated_schemas.with_bounds(limited, schema, self.annotations.serialiser.generator)

    def _written(self, each: Attribute, serialiser: Function) -> TypeSchema:
        if serialiser.node.returns:
            schema = self.annotations.schema(Expr(serialiser.node.returns, serialiser.scope))
        else:
            reason = f"writes {each.name} and has no return annotation"
            schema = unknown_type(serialiser.place, reason)
        return replace(constrained(schema, only_prose(each.options)), is_converted=True)

    def _with_metadata(self, schema: TypeSchema, metadata: Expr) -> TypeSchema:
        """pydantic reads a dataclass field's metadata as `Field` arguments. Others ignore it."""
        if callee(metadata) == "dataclasses_json.config":
            return schema
        if annotated := generated_schemas.with_apischema(schema, metadata):
            return annotated
        given = entries(metadata)
        if self.annotations.serialiser.generator is Generator.KUBECRD:
            return schema
        if self.annotations.serialiser.is_pydantic:
            return constrained(schema, given)
        if UNREADABLE in given or given.keys() & {"alias", "data_key", "name"}:
            metadata.report_needs_running("The effect of")
        return constrained(schema, only_prose(given))


def default_of(each: Attribute) -> tuple[Expr | None, bool]:
    """The default or what makes it, and whether it is the latter."""
    if factory := first_given(each.options, "default_factory", "factory"):
        return factory, True
    default = each.options.get("default")
    if default is None or str(default) == "..." or name_of(default) in NO_DEFAULT:
        return None, False
    if callee(default) == "attrs.Factory" and (call := as_call(default)) and call.positional:
        return call.positional[0], True
    return default, False


def may_make_field(default: Expr) -> bool:
    """Whether a call is to a wrapper around `Field`, and not to something that makes a value."""
    if not (call := as_call(default)) or isinstance(function := resolve(call.function), Class):
        return False
    spelt = ast.walk(function.node if isinstance(function, Function | Expr) else call.function.node)
    names = (getattr(node, "id", None) or getattr(node, "attr", "") for node in spelt)
    return any(name.lower().endswith("field") for name in names)


def _with_constant(schema: TypeSchema, default: Expr, each: Attribute) -> TypeSchema:
    if name_of(default) in ABSENT:
        return schema
    if may_make_field(default):
        default.report_needs_running("The name, default and constraints from")
        return schema
    schema = defaults.with_default(schema, default)
    is_nullable = schema.json_schema.get("nullable")
    if schema.allows_none and "default" in schema.keywords and not is_nullable:
        message = f"A stored {each.name} of None comes back as {default}."
        default.report(codes.NONE_IS_DEFAULTED, message)
    return schema


def _with_factory(schema: TypeSchema, factory: Expr, _: Attribute) -> TypeSchema:
    match resolve(factory):
        case Expr(ast.Lambda(ast.arguments(args=[]), body), scope):
            return defaults.with_default(schema, Expr(body, scope))
    origin = subscripted(factory)[0]
    if not (isinstance(origin, Class) or name_of(origin) in _EMPTY):
        defaults.report_computed_default(factory)
    return schema
