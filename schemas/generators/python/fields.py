"""One attribute of a class as a member of an object."""

import ast
from dataclasses import dataclass, replace

from schemas.generators.declarations import Basic, FieldDecl
from schemas.generators.python import codes
from schemas.generators.python.annotations import Annotations, unknown_type
from schemas.generators.python.attributes import Attribute
from schemas.generators.python.calls import UNREADABLE, entries
from schemas.generators.python.classes import Serialiser, Style
from schemas.generators.python.constants import is_none
from schemas.generators.python.constraints import constrained, not_yet_stated, with_validator
from schemas.generators.python.declared import Declared
from schemas.generators.python.defaults import computed_default, with_default, with_marked_limits
from schemas.generators.python.known_types import ABSENT, LISTS, MAPS, SETS, TUPLES
from schemas.generators.python.near_misses import report_near_misses
from schemas.generators.python.project import as_call, callee, name_of, resolve, subscripted
from schemas.generators.python.scopes import Class, Expr, Function
from schemas.generators.python.shapes import ANY, Member, Shape

_NO_DEFAULT = (
    "dataclasses.MISSING",
    "attrs.NOTHING",
    "msgspec.NODEFAULT",
    "pydantic.PydanticUndefined",
)
_WORDS = frozenset({"description", "title"})
_EMPTY = LISTS | MAPS | SETS | TUPLES | {"builtins.str", "builtins.int"}


@dataclass(frozen=True, slots=True)
class Fields:
    """Reads the fields of one class."""

    style: Style
    serialiser: Serialiser
    annotations: Annotations
    declared: Declared

    def member(self, each: Attribute, key: str, written_by: Function | None) -> Member:
        source, statement = each.owner.scope.source, each.statement
        comments = self.declared.comments[source]
        markers = self.declared.markers(source, statement)
        shape = with_marked_limits(self._shape(each, written_by), markers, "field")
        if each.condition:
            message = (
                f"Whether {each.name} is declared so depends on `{each.condition}`, which cannot "
                "be known without running the code. It is shown as optional."
            )
            each.place.report(codes.NEEDS_RUNNING, message)
        default, is_factory = _default(each)
        if default and not is_factory:
            shape = _with_constant(shape, default, each)
        elif default:
            shape = _with_factory(shape, default)
        is_described = "description" in each.options and "description" in shape.keywords
        if not is_described and (text := each.doc or comments.prose(statement)):
            shape, is_described = shape.described(text), True
        if comments.may_have_markers:
            each.owner.scope.project.report(*comments.trailing_markers(statement))
        declaration = FieldDecl(
            each.name,
            Basic("string"),
            key,
            doc=str(shape.keywords["description"]) if is_described else "",
            markers=markers,
            span=source.span(statement),
            type_span=source.span(each.annotation.node) if each.annotation else None,
        )
        required = not (
            default or each.may_be_absent or "exclude_if" in each.options or shape.allows_none
        )
        return Member(declaration, shape, required)

    def _shape(self, each: Attribute, written_by: Function | None) -> Shape:
        if written_by:
            return self._written(each, written_by)
        shape = self.annotations.shape(each.annotation) if each.annotation else ANY
        if self.style is Style.ATTRS and "validator" in each.assigned:
            shape = with_validator(shape, each.assigned["validator"])
        if each.uses_pydantic:
            report_near_misses(shape, each.assigned)
        if metadata := each.assigned.get("metadata"):
            shape = self._with_metadata(shape, metadata)
        return constrained(shape, not_yet_stated(shape, each.assigned))

    def _written(self, each: Attribute, serialiser: Function) -> Shape:
        if serialiser.node.returns:
            shape = self.annotations.shape(Expr(serialiser.node.returns, serialiser.scope))
        else:
            reason = f"writes {each.name} and has no return annotation"
            shape = unknown_type(serialiser.place, reason)
        words = {key: each.options[key] for key in each.options if key in _WORDS}
        return replace(constrained(shape, words), is_converted=True)

    def _with_metadata(self, shape: Shape, metadata: Expr) -> Shape:
        """pydantic reads a dataclass field's metadata as `Field` arguments. Others ignore it."""
        if callee(metadata) == "dataclasses_json.config":
            return shape
        given = entries(metadata)
        if self.serialiser.is_pydantic:
            return constrained(shape, given)
        if UNREADABLE in given or given.keys() & {"alias", "data_key", "name"}:
            metadata.report_needs_running("The effect of")
        words = {key: given[key] for key in given if key in _WORDS}
        return constrained(shape, words)


def _default(each: Attribute) -> tuple[Expr | None, bool]:
    """The default or what makes it, and whether it is the latter."""
    for name in ("default_factory", "factory"):
        if name in each.options and not is_none(each.options[name]):
            return each.options[name], True
    default = each.options.get("default")
    if default is None or str(default) == "..." or name_of(default) in _NO_DEFAULT:
        return None, False
    if callee(default) == "attrs.Factory" and (call := as_call(default)) and call[0].args:
        return call[1].at(call[0].args[0]), True
    return default, False


def _may_make_field(default: Expr) -> bool:
    """Whether a call is to a wrapper around `Field`, and not to something that makes a value."""
    if not (call := as_call(default)):
        return False
    function = resolve(call[1].at(call[0].func))
    if isinstance(function, Class):
        return False
    spelt = ast.walk(function.node if isinstance(function, Function | Expr) else call[0].func)
    names = (getattr(node, "id", None) or getattr(node, "attr", "") for node in spelt)
    return any(name.lower().endswith("field") for name in names)


def _with_constant(shape: Shape, default: Expr, each: Attribute) -> Shape:
    if name_of(default) in ABSENT:
        return shape
    if _may_make_field(default):
        default.report_needs_running("The name, default and constraints from")
        return shape
    shape = with_default(shape, default)
    is_nullable = shape.json_schema.get("nullable")
    if shape.allows_none and "default" in shape.keywords and not is_nullable:
        message = f"A stored {each.name} of None comes back as {default}."
        default.report(codes.NONE_IS_DEFAULTED, message)
    return shape


def _with_factory(shape: Shape, factory: Expr) -> Shape:
    found = resolve(factory)
    match found:
        case Expr(ast.Lambda(ast.arguments(args=[]), body)):
            return with_default(shape, found.at(body))
    origin = subscripted(factory)[0]
    if not (isinstance(origin, Class) or name_of(origin) in _EMPTY):
        computed_default(factory)
    return shape
