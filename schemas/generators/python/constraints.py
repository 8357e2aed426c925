"""What `Field(...)`, `Meta(...)`, `Annotated` metadata and attrs validators say of a value."""

import ast
import inspect
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from schemas.findings import Edit, Fix
from schemas.generators.python import codes, constants, patterns
from schemas.generators.python.defaults import as_json, with_default
from schemas.generators.python.keywords import APPLIED_FIRST, Refused, with_keyword
from schemas.generators.python.names import as_call, callee, name_of, resolve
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
CARRIERS: dict[str, tuple[str, ...]] = {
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
WITHOUT_EFFECT = frozenset(
    {"pydantic.Strict", "pydantic.AllowInfNan", "pydantic.Discriminator", "pydantic.Tag"}
    | {"pydantic.FailFast", "pydantic.SkipValidation", "pydantic.SerializeAsAny"}
    | {"annotated_types.Timezone", "annotated_types.Unit", "attrs.instance_of"}
    | {"typing.deprecated", "warnings.deprecated", "pydantic.UrlConstraints"}
)
_ANCHORING = {"re.search": "{}", "re.match": "^(?:{})", "re.fullmatch": "^(?:{})$"}
_BYTES_IN_A_CHARACTER = 4
# By a name in lower case without underscores, what is meant on a number and on what has a length.
_MEANT = {
    spelling: meant
    for spellings, meant in {
        "min minimum minvalue gte": ("ge", "min_length"),
        "max maximum maxvalue lte": ("le", "max_length"),
        "minlen minlength minsize minitems": ("", "min_length"),
        "maxlen maxlength maxsize maxitems": ("", "max_length"),
        "exclusiveminimum greaterthan": ("gt", ""),
        "exclusivemaximum lessthan": ("lt", ""),
        "multipleof step": ("multiple_of", ""),
        "regexp match matches": ("", "pattern"),
        "choices enum oneof allowed": ("", ""),
    }.items()
    for spelling in spellings.split()
}


def constrained(schema: TypeSchema, options: Mapping[str, Expr]) -> TypeSchema:
    """Applies the arguments of a `Field(...)` or its like. Others are passed over."""
    if constants.UNREADABLE in options:
        options[constants.UNREADABLE].report_needs_running("The arguments in")
    for name, expr in options.items():
        if not (key := _keyword(name, schema)) or constants.is_none(expr):
            continue
        try:
            if key == "pattern":
                schema = _with_pattern(schema, expr, f"{name}={expr}")
                continue
            value = as_json(constants.constant(expr))
            if key == "description" and isinstance(value, str):
                value = inspect.cleandoc(value)
            schema = _with_limit(schema, key, value, expr, f"{name}={expr}")
        except constants.NotConstant:
            expr.report_needs_running(f"The {name}")
    schema = _in_case(schema, options)
    for name in _EXTRAS:
        if extra := constants.first_given(options, name):
            schema = with_schema(schema, extra)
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
    for key, expr in ({x: given[x] for x in APPLIED_FIRST if x in given} | given).items():
        try:
            schema = with_keyword(schema, key, as_json(constants.constant(expr)))
        except Refused as reason:
            expr.report(codes.CONSTRAINT_DROPPED, f"`{key}` is left out: {reason}.")
        except constants.NotConstant:
            expr.report_needs_running(f"The {key}")
    return with_default(schema, default) if default else schema


def with_metadata(schema: TypeSchema, metadata: Expr) -> TypeSchema:
    """Applies one item of an `Annotated[...]`."""
    name = callee(metadata) or name_of(metadata)
    found = resolve(metadata)
    if name == "pydantic.Field":
        report_misspelt_arguments(schema, constants.arguments(metadata))
    if name in CARRIERS:
        return constrained(schema, constants.arguments(metadata, CARRIERS[name]))
    if name == "pydantic.WithJsonSchema":
        given = constants.arguments(metadata, ("json_schema",)).get("json_schema", metadata)
        return with_schema(ANY if "type" in constants.entries(given) else schema, given)
    if name in _VALIDATORS:
        report_not_enforced(metadata)
    elif name not in WITHOUT_EFFECT and not isinstance(getattr(found, "node", None), ast.Constant):
        metadata.report_needs_running("The effect of")
    return schema


def with_validator(schema: TypeSchema, validator: Expr) -> TypeSchema:
    """Applies the `validator=` of an attrs field."""
    name, found, call = callee(validator), resolve(validator), as_call(validator)
    if isinstance(found, Expr) and isinstance(found.node, ast.List | ast.Tuple):
        return reduce(with_validator, map(found.at, found.node.elts), schema)
    if call and name in ("attrs.and_", "attrs.optional"):
        return reduce(with_validator, call.positional, schema)
    if name == "attrs.matches_re":
        return _matching(schema, validator)
    if name in ("attrs.deep_iterable", "attrs.deep_mapping") and schema.element:
        return _deeply(schema, schema.element, validator)
    if name in CARRIERS or name in WITHOUT_EFFECT:
        return with_metadata(schema, validator)
    if not constants.is_none(validator):
        report_not_enforced(validator)
    return schema


def report_misspelt_arguments(schema: TypeSchema, options: Mapping[str, Expr]) -> None:
    """Reports the arguments that look like constraints, and that pydantic's `Field` ignores."""
    for name, value in options.items():
        if name in _KEYWORDS or not (both := _MEANT.get(name.lower().replace("_", ""))):
            continue
        meant, fixes = both[schema.type not in ("integer", "number")], []
        file, line, column, _, _ = value.scope.source.span(value.node)
        written = re.search(rf"\b{name}\s*=\s*$", value.scope.source.lines[line - 1][: column - 1])
        if meant and meant not in options and written:
            edit = Edit(file, line, start := written.start() + 1, line, start + len(name), meant)
            fixes = [Fix(f"Write {meant}={value}", (edit,))]
        message = f"pydantic has no argument `{name}`, so neither it nor the server checks this."
        advice = f" Write `{meant}`." if meant else ""
        value.report(codes.UNKNOWN_ARGUMENT, message + advice, *fixes)


def report_not_enforced(validator: Expr) -> None:
    message = f"The server does not run `{validator}`. A CEL rule can make the same check there."
    validator.report(codes.VALIDATOR_NOT_ENFORCED, message)


def _matching(schema: TypeSchema, validator: Expr) -> TypeSchema:
    given = constants.arguments(validator, ("regex", "flags", "func"))
    function = constants.first_given(given, "func")
    matcher = name_of(function) if function else "re.fullmatch"
    try:
        regex, anchoring = given["regex"], _ANCHORING[matcher]
        return _with_pattern(schema, regex, str(validator), given.get("flags"), anchoring)
    except (constants.NotConstant, KeyError):
        validator.report_needs_running("The pattern of")
        return schema


def _deeply(schema: TypeSchema, element: TypeSchema, validator: Expr) -> TypeSchema:
    parts = ("member", "iterable") if schema.type == "array" else ("key", "value", "mapping")
    given = constants.arguments(validator, [f"{part}_validator" for part in parts])
    for name, part in given.items():
        if name in ("member_validator", "value_validator"):
            element = with_validator(element, part)
            schema = replace(schema, element=element, declared=None)
        elif name != "key_validator":
            schema = with_validator(schema, part)
        elif callee(part) not in WITHOUT_EFFECT:
            report_not_enforced(part)
    return schema


def _with_pattern(
    schema: TypeSchema, where: Expr, spelling: str, flags: Expr | None = None, anchoring: str = "{}"
) -> TypeSchema:
    """Raises `NotConstant`."""
    pattern = patterns.pattern_of(where, flags, anchoring)
    uses_rust = schema.text.uses_rust and callee(where) != "re.compile"
    if part := patterns.misread_part(pattern, uses_rust):
        message = f"`{spelling}` is left out: the server's RE2 reads `{part}` otherwise."
        where.report(codes.CONSTRAINT_DROPPED, message)
        return schema
    limited = _with_limit(schema, "pattern", pattern, where, spelling)
    if limited is not schema and (parts := patterns.differences(where, flags, uses_rust)):
        message = f"`{spelling}` is read by the server's RE2, in which {parts}."
        where.report(codes.CONSTRAINT_DIFFERS, message)
    return limited


def _in_case(schema: TypeSchema, options: Mapping[str, Expr]) -> TypeSchema:
    """pydantic matches a pattern and then changes the case, so the pattern must allow for that."""
    for case in ("upper", "lower"):
        if constants.is_true(options.get(f"to_{case}")):
            schema = replace(schema, text=schema.text._replace(case=case))
    places = [options[x] for x in ("pattern", "regex", "to_upper", "to_lower") if x in options]
    pattern, case = text(schema.keywords.get("pattern")), schema.text.case
    if not (places and pattern and case) or (wider := patterns.for_case(pattern, case)) == pattern:
        return schema
    outcome = "takes either case in the CRD" if wider else "is left out"
    message = (
        f"The pattern {outcome}: pydantic matches it and then writes the text in "
        f"{case} case, which the model itself may then refuse to read."
    )
    places[0].report(codes.CONSTRAINT_DROPPED, message)
    return schema.with_keywords({"pattern": wider}) if wider else schema.without("pattern")


def _with_limit(
    schema: TypeSchema, key: str, value: JsonValue, where: Expr, spelling: str
) -> TypeSchema:
    """Applies one of the library's own constraints, which is on the value and not on its JSON."""
    slack = ""
    try:
        if schema.is_converted and key not in _ANNOTATIONS:
            raise Refused("it limits the value, and a serialiser decides how that is written")
        if key in ("minLength", "maxLength") and schema.text.encoding and type(value) is int:
            key, value, slack = _length(key, value, schema.text.encoding)
        elif schema.type == "number" and type(value) is float and value % 1:
            key, value, slack = _fraction(key, value)
        if slack:
            message = f"The server is looser than `{spelling}`: {slack}."
            where.report(codes.CONSTRAINT_DIFFERS, message)
        return with_keyword(schema, key, value)
    except Refused as reason:
        where.report(codes.CONSTRAINT_DROPPED, f"`{spelling}` is left out: {reason}.")
        return schema


# A keyword and value that accept all that the library writes, and a clause that says what the
# server then accepts and the library does not, if anything.
_JsonLimit = tuple[str, JsonValue, str]


def _length(key: str, count: int, encoding: str) -> _JsonLimit:
    is_most = key == "maxLength"
    if encoding == "hex":
        return key, count * 2, ""
    if encoding == "base64":
        groups = -(-count // 3)
        bound = groups * 3 if is_most else max(groups * 3 - 2, 0)
        slack = f"it counts characters of base64, and so accepts {bound} bytes"
        return key, groups * 4, slack if bound != count else ""
    slack = "it counts characters, and one may be several bytes" if count > (not is_most) else ""
    return key, count if is_most else -(-count // _BYTES_IN_A_CHARACTER), slack


def _fraction(key: str, value: float) -> _JsonLimit:
    """To judge a whole number, the server cuts the fraction off a bound or a factor."""
    if key == "multipleOf":
        raise Refused(
            f"the server reads it as {int(value)} for a whole number, and would refuse such "
            "multiples. A CEL rule can check it"
        )
    side = key.removeprefix("exclusive").lower()
    if side not in ("minimum", "maximum"):
        return key, value, ""
    is_cut_inward = (side == "maximum") == (value > 0)
    if is_cut_inward and key != side:
        # Under 0.5 would be read as under 0. At most the next float down says the same.
        return side, math.nextafter(value, 0), ""
    is_slack = key == side and not is_cut_inward
    slack = f"it reads the bound as {int(value)} for a whole number, and so accepts {int(value)}"
    return key, value, slack if is_slack else ""
