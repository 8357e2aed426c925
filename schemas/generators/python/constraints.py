"""What `Field(...)`, `Meta(...)`, `Annotated` metadata and attrs validators say of a value."""

import ast
import inspect
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from schemas.generators.python import codes, constants
from schemas.generators.python.defaults import as_json, with_default
from schemas.generators.python.keywords import Refused, in_dependency_order, with_keyword
from schemas.generators.python.misspelt_arguments import report_misspelt_arguments
from schemas.generators.python.names import as_call, callee, name_of, resolve
from schemas.generators.python.patterns import (
    differences,
    for_case,
    is_ascii,
    misread_part,
    pattern_of,
)
from schemas.generators.python.scopes import Expr
from schemas.generators.python.type_schema import ANY, TypeSchema
from schemas.json_types import JsonValue, text

_ANNOTATIONS = ("description", "title", "example", "examples")
_KEYWORDS = {
    **{name: name for name in (*_ANNOTATIONS, "pattern", "max_digits", "decimal_places")},
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
    "min_items": "minItems",
    "max_items": "maxItems",
    "unique_items": "uniqueItems",
    "regex": "pattern",
    "min_length": "minLength",
    "max_length": "maxLength",
    "options": "enum",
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
_BYTES_IN_A_CHARACTER = 4


def constrained(schema: TypeSchema, options: Mapping[str, Expr]) -> TypeSchema:
    """Applies the arguments of a `Field(...)` or its like. Others are passed over."""
    if constants.UNREADABLE in options:
        options[constants.UNREADABLE].report_needs_running("The arguments in")
    for name, expr in options.items():
        if not (key := _keyword(name, schema)) or constants.is_none(expr):
            continue
        try:
            value = pattern_of(expr) if key == "pattern" else as_json(constants.constant(expr))
        except constants.NotConstant:
            expr.report_needs_running(f"The {name}")
            continue
        if key == "description" and isinstance(value, str):
            value = inspect.cleandoc(value)
        if key == "pattern":
            schema = _with_pattern(schema, str(value), expr, None, f"{name}={expr}")
        else:
            schema = _with_limit(schema, key, value, expr, f"{name}={expr}")
    schema = _in_case(schema, options)
    for name in _EXTRAS:
        if name in options and not constants.is_none(options[name]):
            schema = with_schema(schema, options[name])
    return schema


def not_yet_stated(schema: TypeSchema, options: Mapping[str, Expr]) -> dict[str, Expr]:
    """pydantic lets an annotation's constraint beat the same one in the assigned `Field`."""
    if schema.allows_none or schema.declared:
        return dict(options)
    stated = set(schema.keywords) - {"description", "title", "example"}
    stated -= {side for side in ("minimum", "maximum") if f"exclusive{side.title()}" in stated}
    return {name: expr for name, expr in options.items() if _keyword(name, schema) not in stated}


def _keyword(name: str, schema: TypeSchema) -> str:
    return _KEYWORDS.get(name, "").replace("Length", _COUNTED.get(schema.type, "Length"))


def with_schema(schema: TypeSchema, keywords: Expr) -> TypeSchema:
    """Applies a dictionary of JSON Schema keywords."""
    given = constants.entries(keywords)
    if constants.UNREADABLE in given:
        given.pop(constants.UNREADABLE).report_needs_running("The schema in")
    default = given.pop("default", None)
    for key, expr in in_dependency_order(given):
        try:
            with _unless_refused(expr, key):
                schema = with_keyword(schema, key, as_json(constants.constant(expr)))
        except constants.NotConstant:
            expr.report_needs_running(f"The {key}")
    return with_default(schema, default) if default else schema


def with_metadata(schema: TypeSchema, metadata: Expr) -> TypeSchema:
    """Applies one item of an `Annotated[...]`."""
    name = callee(metadata) or name_of(metadata)
    found = resolve(metadata)
    if name == "pydantic.Field":
        report_misspelt_arguments(schema, constants.arguments(metadata))
    if name in _CARRIERS:
        return constrained(schema, constants.arguments(metadata, _CARRIERS[name]))
    if name == "pydantic.WithJsonSchema":
        given = constants.arguments(metadata, ("json_schema",)).get("json_schema", metadata)
        return with_schema(ANY if "type" in constants.entries(given) else schema, given)
    if name in _VALIDATORS:
        report_not_enforced(metadata)
    elif name not in _WITHOUT_EFFECT and not isinstance(getattr(found, "node", None), ast.Constant):
        metadata.report_needs_running("The effect of")
    return schema


def with_validator(schema: TypeSchema, validator: Expr) -> TypeSchema:
    """Applies the `validator=` of an attrs field."""
    name, found, call = callee(validator), resolve(validator), as_call(validator)
    parts: list[Expr] = []
    if isinstance(found, Expr) and isinstance(found.node, ast.List | ast.Tuple):
        parts = [found.at(each) for each in found.node.elts]
    elif call and name in ("attrs.and_", "attrs.optional"):
        parts = call.positional
    elif name == "attrs.matches_re":
        return _matching(schema, validator)
    elif name in ("attrs.deep_iterable", "attrs.deep_mapping") and schema.element:
        return _deeply(schema, schema.element, validator)
    elif name in _CARRIERS or name in _WITHOUT_EFFECT:
        return with_metadata(schema, validator)
    elif not constants.is_none(validator):
        report_not_enforced(validator)
    for part in parts:
        schema = with_validator(schema, part)
    return schema


def report_not_enforced(validator: Expr) -> None:
    message = f"The server does not run `{validator}`. A CEL rule can make the same check there."
    validator.report(codes.VALIDATOR_NOT_ENFORCED, message)


def _matching(schema: TypeSchema, validator: Expr) -> TypeSchema:
    given = constants.arguments(validator, ("regex", "flags", "func"))
    function = given.get("func")
    matcher = name_of(function) if function and not constants.is_none(function) else "re.fullmatch"
    try:
        pattern = pattern_of(given["regex"], given.get("flags"), _ANCHORING[matcher])
    except (constants.NotConstant, KeyError):
        validator.report_needs_running("The pattern of")
        return schema
    return _with_pattern(schema, pattern, given["regex"], given.get("flags"), str(validator))


def _deeply(schema: TypeSchema, element: TypeSchema, validator: Expr) -> TypeSchema:
    parts = ("member", "iterable") if schema.type == "array" else ("key", "value", "mapping")
    given = constants.arguments(validator, [f"{part}_validator" for part in parts])
    for name, part in given.items():
        if name in ("member_validator", "value_validator"):
            element = with_validator(element, part)
            schema = replace(schema, element=element, declared=None)
        elif name != "key_validator":
            schema = with_validator(schema, part)
        elif callee(part) not in _WITHOUT_EFFECT:
            report_not_enforced(part)
    return schema


def _with_pattern(
    schema: TypeSchema, pattern: str, where: Expr, flags: Expr | None, spelling: str
) -> TypeSchema:
    uses_rust = schema.text.uses_rust and callee(where) != "re.compile"
    if part := misread_part(pattern, uses_rust):
        message = f"`{spelling}` is left out: the server's RE2 reads `{part}` otherwise."
        where.report(codes.CONSTRAINT_DROPPED, message)
        return schema
    laid = _with_limit(schema, "pattern", pattern, where, spelling)
    # The pattern as written, without the anchors that a full match adds.
    if laid is not schema and (
        parts := differences(pattern_of(where, flags), uses_rust, is_ascii(where, flags))
    ):
        message = f"`{spelling}` is read by the server's RE2, in which {parts}."
        where.report(codes.CONSTRAINT_DIFFERS, message)
    return laid


def _in_case(schema: TypeSchema, options: Mapping[str, Expr]) -> TypeSchema:
    for case in ("upper", "lower"):
        if constants.is_true(options.get(f"to_{case}")):
            schema = replace(schema, text=schema.text._replace(case=case))
    places = (options[x] for x in ("pattern", "regex", "to_upper", "to_lower") if x in options)
    if where := next(places, None):
        schema, outcome = _with_pattern_for_case(schema)
        if outcome:
            message = (
                f"The pattern {outcome}: pydantic matches it and then writes the text in "
                f"{schema.text.case} case, which the model itself may then refuse to read."
            )
            where.report(codes.CONSTRAINT_DROPPED, message)
    return schema


def _with_limit(
    schema: TypeSchema, key: str, value: JsonValue, where: Expr, spelling: str
) -> TypeSchema:
    """Applies one of the library's own constraints, which is on the value and not on its JSON."""
    with _unless_refused(where, spelling):
        key, value, slack = _limit_on_json(schema, key, value)
        if slack:
            message = f"The server is looser than `{spelling}`: {slack}."
            where.report(codes.CONSTRAINT_DIFFERS, message)
        return with_keyword(schema, key, value)
    return schema


@contextmanager
def _unless_refused(where: Expr, spelling: str) -> Iterator[None]:
    try:
        yield
    except Refused as reason:
        where.report(codes.CONSTRAINT_DROPPED, f"`{spelling}` is left out: {reason}.")


class _JsonLimit(NamedTuple):
    """A keyword that accepts all that the library writes."""

    key: str
    value: JsonValue
    # What the server then accepts and the library does not, if anything.
    slack: str = ""


def _limit_on_json(schema: TypeSchema, key: str, value: JsonValue) -> _JsonLimit:
    """Raises `Refused` where no keyword would accept all that the library writes."""
    if schema.is_converted and key not in _ANNOTATIONS:
        raise Refused("it limits the value, and a serialiser decides how that is written")
    if key in ("minLength", "maxLength") and schema.text.encoding and type(value) is int:
        return _length(key, value, schema.text.encoding)
    if schema.type == "number" and type(value) is float and math.isfinite(value) and value % 1:
        return _fraction(key, value)
    return _JsonLimit(key, value)


def _with_pattern_for_case(schema: TypeSchema) -> tuple[TypeSchema, str]:
    """pydantic matches a pattern and then changes the case. Gives what became of the pattern."""
    pattern, case = text(schema.keywords.get("pattern")), schema.text.case
    if not (pattern and case) or (adapted := for_case(pattern, case)) == pattern:
        return schema, ""
    if adapted is None:
        return schema.without("pattern"), "is left out"
    return schema.with_keywords({"pattern": adapted}), "takes either case in the CRD"


def _length(key: str, count: int, encoding: str) -> _JsonLimit:
    is_most = key == "maxLength"
    if encoding == "hex":
        return _JsonLimit(key, count * 2)
    if encoding == "base64":
        groups = -(-count // 3)
        bound = groups * 3 if is_most else max(groups * 3 - 2, 0)
        slack = f"it counts characters of base64, and so accepts {bound} bytes"
        return _JsonLimit(key, groups * 4, slack if bound != count else "")
    slack = "it counts characters, and one may be several bytes" if count > (not is_most) else ""
    return _JsonLimit(key, count if is_most else -(-count // _BYTES_IN_A_CHARACTER), slack)


def _fraction(key: str, value: float) -> _JsonLimit:
    """To judge a whole number, the server cuts the fraction off a bound or a factor."""
    if key == "multipleOf":
        raise Refused(
            f"the server reads it as {int(value)} for a whole number, and would refuse such "
            "multiples. A CEL rule can check it"
        )
    side = key.removeprefix("exclusive").lower()
    if side not in ("minimum", "maximum"):
        return _JsonLimit(key, value)
    is_cut_inward = (side == "maximum") == (value > 0)
    if is_cut_inward and key != side:
        # Under 0.5 would be read as under 0. At most the next float down says the same.
        return _JsonLimit(side, math.nextafter(value, 0))
    is_slack = key == side and not is_cut_inward
    slack = f"it reads the bound as {int(value)} for a whole number, and so accepts {int(value)}"
    return _JsonLimit(key, value, slack if is_slack else "")
