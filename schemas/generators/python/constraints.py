"""What `Field(...)`, `Meta(...)`, `Annotated` metadata and attrs validators say of a value."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from schemas.generators.python import codes
from schemas.generators.python.calls import UNREADABLE, arguments, entries
from schemas.generators.python.constants import NotConstant, constant, is_none, is_true
from schemas.generators.python.defaults import as_json, with_default
from schemas.generators.python.keywords import Refused, in_working_order, with_keyword
from schemas.generators.python.near_misses import report_near_misses
from schemas.generators.python.patterns import disagreement, is_ascii, misreading, pattern_of
from schemas.generators.python.project import as_call, callee, name_of, resolve
from schemas.generators.python.scopes import Expr
from schemas.generators.python.shapes import ANY, Shape
from schemas.generators.python.written import as_written, in_written_case
from schemas.json_types import JsonValue

_KEYWORDS = {
    "description": "description",
    "title": "title",
    "examples": "examples",
    "example": "example",
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
    "min_items": "minItems",
    "max_items": "maxItems",
    "unique_items": "uniqueItems",
    "pattern": "pattern",
    "regex": "pattern",
    "min_length": "minLength",
    "max_length": "maxLength",
    "options": "enum",
    "max_digits": "max_digits",
    "decimal_places": "decimal_places",
}
_COUNTED = {"array": "Items", "object": "Properties"}
_EXTRAS = ("json_schema_extra", "extra_json_schema", "schema_extra")

# Calls whose arguments are constraints, with the names of the positional ones.
_CARRIERS: dict[str, tuple[str, ...]] = {
    "pydantic.Field": ("default",),
    "pydantic.StringConstraints": (),
    "msgspec.Meta": (),
    "typing.Doc": ("description",),
    "annotated_types.Interval": (),
    "annotated_types.Len": ("min_length", "max_length"),
    "annotated_types.MinLen": ("min_length",),
    "annotated_types.MaxLen": ("max_length",),
    "annotated_types.MultipleOf": ("multiple_of",),
    "attrs.min_len": ("min_length",),
    "attrs.max_len": ("max_length",),
    "attrs.in_": ("options",),
    **{f"annotated_types.{bound.title()}": (bound,) for bound in ("ge", "gt", "le", "lt")},
    **{f"attrs.{bound}": (bound,) for bound in ("ge", "gt", "le", "lt")},
}
_VALIDATORS = frozenset(
    {f"pydantic.{when}Validator" for when in ("After", "Before", "Plain", "Wrap")}
    | {"annotated_types.Predicate"}
)
_WITHOUT_EFFECT = frozenset(
    {"pydantic.Strict", "pydantic.AllowInfNan", "pydantic.Discriminator", "pydantic.Tag"}
    | {"pydantic.FailFast", "pydantic.SkipValidation", "pydantic.SerializeAsAny"}
    | {"annotated_types.Timezone", "annotated_types.Unit", "attrs.instance_of"}
    | {"typing.deprecated", "warnings.deprecated", "pydantic.UrlConstraints"}
)
_ANCHORING = {"re.search": "{}", "re.match": "^(?:{})", "re.fullmatch": "^(?:{})$"}


def constrained(shape: Shape, options: Mapping[str, Expr]) -> Shape:
    """Applies the arguments of a `Field(...)` or its like. Others are passed over."""
    if UNREADABLE in options:
        options[UNREADABLE].report_needs_running("The arguments in")
    for name, expr in options.items():
        if not (key := _keyword(name, shape)) or is_none(expr):
            continue
        try:
            value = pattern_of(expr) if key == "pattern" else as_json(constant(expr))
        except NotConstant:
            expr.report_needs_running(f"The {name}")
            continue
        if key == "description" and isinstance(value, str):
            value = inspect.cleandoc(value)
        if key == "pattern":
            shape = _with_pattern(shape, str(value), expr, None, f"{name}={expr}")
        else:
            shape = _with_limit(shape, key, value, expr, f"{name}={expr}")
    shape = _in_case(shape, options)
    for name in _EXTRAS:
        if name in options and not is_none(options[name]):
            shape = with_schema(shape, options[name])
    return shape


def not_yet_stated(shape: Shape, options: Mapping[str, Expr]) -> dict[str, Expr]:
    """pydantic lets an annotation's constraint beat the same one in the assigned `Field`."""
    if shape.allows_none or shape.declared:
        return dict(options)
    stated = set(shape.keywords) - {"description", "title", "example"}
    stated -= {side for side in ("minimum", "maximum") if f"exclusive{side.title()}" in stated}
    return {name: expr for name, expr in options.items() if _keyword(name, shape) not in stated}


def _keyword(name: str, shape: Shape) -> str:
    return _KEYWORDS.get(name, "").replace("Length", _COUNTED.get(shape.type, "Length"))


def with_schema(shape: Shape, keywords: Expr) -> Shape:
    """Applies a dictionary of JSON Schema keywords."""
    given = entries(keywords)
    if UNREADABLE in given:
        given.pop(UNREADABLE).report_needs_running("The schema in")
    default = given.pop("default", None)
    for key, expr in in_working_order(given):
        try:
            with _unless_refused(expr, key):
                shape = with_keyword(shape, key, as_json(constant(expr)))
        except NotConstant:
            expr.report_needs_running(f"The {key}")
    return with_default(shape, default) if default else shape


def with_metadata(shape: Shape, metadata: Expr) -> Shape:
    """Applies one item of an `Annotated[...]`."""
    name = callee(metadata) or name_of(metadata)
    found = resolve(metadata)
    if name == "pydantic.Field":
        report_near_misses(shape, arguments(metadata))
    if name in _CARRIERS:
        return constrained(shape, arguments(metadata, _CARRIERS[name]))
    if name == "pydantic.WithJsonSchema":
        given = arguments(metadata, ("json_schema",)).get("json_schema", metadata)
        return with_schema(ANY if "type" in entries(given) else shape, given)
    if name in _VALIDATORS:
        not_enforced(metadata)
    elif name not in _WITHOUT_EFFECT and not isinstance(getattr(found, "node", None), ast.Constant):
        metadata.report_needs_running("The effect of")
    return shape


def with_validator(shape: Shape, validator: Expr) -> Shape:
    """Applies the `validator=` of an attrs field."""
    name, found, call = callee(validator), resolve(validator), as_call(validator)
    parts: list[Expr] = []
    if isinstance(found, Expr) and isinstance(found.node, ast.List | ast.Tuple):
        parts = [found.at(each) for each in found.node.elts]
    elif call and name in ("attrs.and_", "attrs.optional"):
        parts = [call[1].at(each) for each in call[0].args]
    elif name == "attrs.matches_re":
        return _matching(shape, validator)
    elif name in ("attrs.deep_iterable", "attrs.deep_mapping") and shape.element:
        return _deeply(shape, shape.element, validator)
    elif name in _CARRIERS or name in _WITHOUT_EFFECT:
        return with_metadata(shape, validator)
    elif not is_none(validator):
        not_enforced(validator)
    for part in parts:
        shape = with_validator(shape, part)
    return shape


def not_enforced(validator: Expr) -> None:
    message = f"The server does not run `{validator}`. A CEL rule can make the same check there."
    validator.report(codes.VALIDATOR_NOT_ENFORCED, message)


def _matching(shape: Shape, validator: Expr) -> Shape:
    given = arguments(validator, ("regex", "flags", "func"))
    function = given.get("func")
    matcher = name_of(function) if function and not is_none(function) else "re.fullmatch"
    try:
        pattern = pattern_of(given["regex"], given.get("flags"), _ANCHORING[matcher])
    except (NotConstant, KeyError):
        validator.report_needs_running("The pattern of")
        return shape
    return _with_pattern(shape, pattern, given["regex"], given.get("flags"), str(validator))


def _deeply(shape: Shape, element: Shape, validator: Expr) -> Shape:
    parts = ("member", "iterable") if shape.type == "array" else ("key", "value", "mapping")
    given = arguments(validator, [f"{part}_validator" for part in parts])
    for name, part in given.items():
        if name in ("member_validator", "value_validator"):
            element = with_validator(element, part)
            shape = replace(shape, element=element, declared=None)
        elif name != "key_validator":
            shape = with_validator(shape, part)
        elif callee(part) not in _WITHOUT_EFFECT:
            not_enforced(part)
    return shape


def _with_pattern(
    shape: Shape, pattern: str, where: Expr, flags: Expr | None, spelling: str
) -> Shape:
    uses_rust = shape.text.uses_rust and callee(where) != "re.compile"
    if part := misreading(pattern, uses_rust):
        message = f"`{spelling}` is left out: the server's RE2 reads `{part}` otherwise."
        where.report(codes.CONSTRAINT_DROPPED, message)
        return shape
    laid = _with_limit(shape, "pattern", pattern, where, spelling)
    # The pattern as written, without the anchors that a full match adds.
    if laid is not shape and (
        parts := disagreement(pattern_of(where, flags), uses_rust, is_ascii(where, flags))
    ):
        message = f"`{spelling}` is read by the server's RE2, in which {parts}."
        where.report(codes.CONSTRAINT_DIFFERS, message)
    return laid


def _in_case(shape: Shape, options: Mapping[str, Expr]) -> Shape:
    for case in ("upper", "lower"):
        if is_true(options.get(f"to_{case}")):
            shape = replace(shape, text=shape.text._replace(case=case))
    places = (options[x] for x in ("pattern", "regex", "to_upper", "to_lower") if x in options)
    if where := next(places, None):
        shape, outcome = in_written_case(shape)
        if outcome:
            message = (
                f"The pattern {outcome}: pydantic matches it and then writes the text in "
                f"{shape.text.case} case, which the model itself may then refuse to read."
            )
            where.report(codes.CONSTRAINT_DROPPED, message)
    return shape


def _with_limit(shape: Shape, key: str, value: JsonValue, where: Expr, spelling: str) -> Shape:
    """Applies one of the library's own constraints, which is on the value and not on its JSON."""
    with _unless_refused(where, spelling):
        key, value, slack = as_written(shape, key, value)
        if slack:
            message = f"The server is looser than `{spelling}`: {slack}."
            where.report(codes.CONSTRAINT_DIFFERS, message)
        return with_keyword(shape, key, value)
    return shape


@contextmanager
def _unless_refused(where: Expr, spelling: str) -> Iterator[None]:
    try:
        yield
    except Refused as reason:
        where.report(codes.CONSTRAINT_DROPPED, f"`{spelling}` is left out: {reason}.")
