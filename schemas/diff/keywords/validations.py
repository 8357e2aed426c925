"""Compares the keywords that validate one value: types, enums, bounds, patterns and formats."""

import math
from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver.crd.formats import fits, is_name_format
from schemas.apiserver.release import Feature, Release
from schemas.apiserver.validation import validate
from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.proofs.patterns import lost_string
from schemas.diff.schema_pair import SchemaPair
from schemas.diff.side_schema import SideSchema, type_label
from schemas.formats import checker_for
from schemas.json_types import JsonValue, number, text
from schemas.problems import shown
from schemas.structural.node import Node
from schemas.structural.values import INT64, identity
from schemas.words import first_few

_SIZES = {"Length": "string", "Items": "array", "Properties": "object"}
_VALUES_SHOWN = 6
_LONGEST_NAME = 253
_BOOLEANS = {identity(True), identity(False)}
_WIDER_FORMATS = {"uuid3": "uuid", "uuid4": "uuid", "uuid5": "uuid"}
_WIDER_FORMATS |= {"isbn10": "isbn", "isbn13": "isbn"}
_NARROWER_NUMBERS = (("int64", "int32"), ("double", "float"))
_NARROW_NUMBERS = (("integer", "int32"), ("number", "float"))


def type_deltas(pair: SchemaPair) -> Iterator[Delta]:
    old, new = pair.old.json_types, pair.new.json_types
    if old != new and not pair.is_root:
        before, after = type_label(old), type_label(new)
        code = codes.TYPE_WIDENED if old < new else codes.TYPE_CHANGED
        yield pair.delta(code, f"The type changes from {before} to {after}", before, after)


def value_deltas(pair: SchemaPair) -> Iterator[Delta]:
    types = pair.old.json_types & pair.new.json_types
    yield from _nullable(pair)
    yield from _enum(pair)
    for keyword, is_tighter in _limits(pair, types):
        yield _compared(pair, keyword, codes.BOUND_TIGHTENED if is_tighter else codes.CHECK_RELAXED)
    if "string" in types:
        before, after = pair.old.pattern, pair.new.pattern
        if before != after:
            tighter = codes.PATTERN_CHANGED if before else codes.PATTERN_ADDED
            yield _compared(pair, "pattern", tighter if after else codes.CHECK_RELAXED)
    yield from _format(pair, types)


def _nullable(pair: SchemaPair) -> Iterator[Delta]:
    old, new = pair.old, pair.new
    # Go reads a null as a zero value, whatever the schema says.
    if old.nullable == new.nullable or pair.is_builtin or not old.is_declared:
        return
    if old.nullable:
        yield pair.delta(codes.NULLABLE_REMOVED, "It is no longer nullable", True, False)
    else:
        yield pair.delta(codes.CHECK_RELAXED, "It is now nullable", False, True, at=("nullable",))


def _enum(pair: SchemaPair) -> Iterator[Delta]:
    before, after = pair.old.enum, pair.new.enum
    old, new = set(map(identity, before)), set(map(identity, after))
    # Only some of Kubernetes' documents list the values that its own code takes.
    if old == new or (pair.is_builtin and not (old and new)):
        return
    lost = [each for each in before if identity(each) not in new]
    gained = [each for each in after if identity(each) not in old]
    is_boolean = pair.old.json_types == {"boolean"} and not pair.old.nullable
    if not new:
        code, what = codes.ENUM_WIDENED, "The enum is gone"
    elif not old and is_boolean and new >= _BOOLEANS:
        code, what = codes.CHECK_RELAXED, "An enum of both booleans is new"
    elif not old:
        code, what = codes.ENUM_NARROWED, f"It is now limited to {_listed(gained)}"
    elif lost:
        also = f" and gains {_listed(gained)}" if gained else ""
        code, what = codes.ENUM_NARROWED, f"The enum loses {_listed(lost)}{also}"
    else:
        code, what = codes.ENUM_WIDENED, f"The enum gains {_listed(gained)}"
    yield pair.delta(code, what, before or None, after or None, at=("enum",))


def _listed(values: list[JsonValue]) -> str:
    return first_few(map(shown, values), _VALUES_SHOWN)


def _limits(pair: SchemaPair, types: frozenset[str]) -> Iterator[tuple[str, bool]]:
    """Yields each limit that differs in effect, and whether it now refuses more."""
    for word, type_name in _SIZES.items():
        for end, sign, unset in (("min", 1, 0), ("max", -1, math.inf)) * (type_name in types):
            old, new = (unset if v is None else v for v in map(number, pair.values(end + word)))
            if old != new:
                yield end + word, sign * new > sign * old
    if "array" in types:
        old, new = (each is True for each in pair.values("uniqueItems"))
        yield from [("uniqueItems", new)] * (old != new)
    if "integer" not in types:
        return
    for end, sign in (("minimum", 1), ("maximum", -1)):
        before, after = (_effective_bounds(each, end, sign) for each in (pair.old, pair.new))
        compared = 2 if "number" in types else 1
        if before[:compared] != after[:compared]:
            was, now = pair.values(end)
            keyword = end if was != now else f"exclusive{end.title()}"
            yield keyword, any(after[index] > before[index] for index in range(compared))
    if (factor := pair.new.multiple_of) != pair.old.multiple_of:
        # The server cuts a factor down to an integer, so nothing follows from fractions.
        known = pair.old.multiple_of or ("number" not in types and 1)
        divides = factor is None or (min(factor, known) >= 1 and not (factor % 1 or known % factor))
        yield "multipleOf", not divides


def _effective_bounds(schema: SideSchema, end: str, sign: int) -> tuple[tuple[float, bool], ...]:
    """The bound for integers, and then for fractions. Whatever the end, greater is tighter."""
    flag = schema.keywords.get(f"exclusive{end.title()}")
    written = [(number(schema.keywords.get(end)), flag is True), (number(flag), True)]
    bounds = [(sign * bound, is_open) for bound, is_open in written if bound is not None]
    if not bounds:
        return (-math.inf, False), (-math.inf, False)
    bound, is_open = max(bounds)
    if not schema.is_crd:
        whole = math.floor(bound) + 1 if is_open else math.ceil(bound)
    else:
        # The server cuts a bound down to an integer, which overflows as it does in Go.
        whole = (int(bound) if abs(float(bound)) < INT64 else -sign * INT64) + is_open
    return (whole, False), (bound, is_open)


def _format(pair: SchemaPair, types: frozenset[str]) -> Iterator[Delta]:
    old, new = (text(each).replace("-", "") for each in pair.values("format"))
    if old == new or "intorstring" in (old, new):
        return
    is_checked = checker_for(new) is not None and new not in ("password", _WIDER_FORMATS.get(old))
    if (old, new) in _NARROWER_NUMBERS:
        effect = "clients built from the new schema cannot read the larger values"
        yield pair.keyword_delta(codes.FORMAT_TIGHTENED, "format", effect)
    elif pair.new.is_crd and (pair.new.declared_type, new) in _NARROW_NUMBERS:
        since = Release(Feature.TYPED_FORMATS.since)
        effect = f"servers from {since} on refuse numbers that are outside its range"
        if not _is_bounded_within(pair.old, pair.new.declared_type, new):
            yield pair.keyword_delta(codes.FORMAT_TIGHTENED, "format", effect)
        else:
            yield pair.keyword_delta(codes.FORMAT_INERT, "format")
    elif "string" in types and is_name_format(new):
        since = Release(Feature.NAME_FORMATS.since)
        effect = f"servers from {since} on refuse names that do not have the format"
        yield pair.keyword_delta(codes.FORMAT_TIGHTENED, "format", effect)
    elif "string" in types and is_checked:
        yield _compared(pair, "format", codes.FORMAT_TIGHTENED)
    else:
        was_checked = checker_for(old) is not None
        code = codes.CHECK_RELAXED if was_checked else codes.FORMAT_INERT
        yield pair.keyword_delta(code, "format")


def _is_bounded_within(schema: Node, type_name: str, name: str) -> bool:
    ends = map(number, schema.enum) if schema.enum else (schema.minimum, schema.maximum)
    return all(each is not None and fits(each, type_name, name) for each in ends)


def _compared(pair: SchemaPair, keyword: str, code: codes.ChangeCode) -> Delta:
    """The delta for a keyword. A tighter one is harmless if all that was valid still passes."""
    choices = pair.old.enum
    if code.breaking and choices and all(type(each) in (str, int) for each in choices):
        end = keyword.removeprefix("exclusive").lower()
        names = [end, f"exclusive{end.title()}"] if end in ("minimum", "maximum") else [keyword]
        node = Node({name: pair.new.keywords.get(name) for name in names})
        is_exact = "number" not in pair.old.json_types and pair.new.is_crd
        if is_exact and not any(validate(each, node) for each in choices):
            delta = pair.keyword_delta(codes.CHECK_RELAXED, keyword)
            return replace(delta, what=f"{delta.what}, and every value of the old enum passes")
    if code.breaking and _already_held(pair, keyword):
        return pair.keyword_delta(codes.CHECK_RELAXED, keyword)
    return pair.keyword_delta(code, keyword, _lost_example(pair) * (code is codes.PATTERN_CHANGED))


def _already_held(pair: SchemaPair, keyword: str) -> bool:
    """Whether the old schema's other keywords already required as much."""
    pattern, asked = pair.old.pattern, pair.new.keywords.get(keyword)
    if keyword == "pattern":
        return lost_string(pattern, text(asked)) is None
    if type(asked) is not int:
        return False
    if keyword == "minProperties":
        return len(set(pair.old.required)) >= asked
    if keyword == "maxLength" and pair.steps == ("metadata", "name") and pair.old.is_crd:
        return asked >= _LONGEST_NAME
    counts = {"minLength": f"{asked},", "maxLength": f"0,{asked}"}.get(keyword)
    return bool(pattern and counts) and lost_string(pattern, rf"^[\s\S]{{{counts}}}$") is None


def _lost_example(pair: SchemaPair) -> str:
    lost = lost_string(pair.old.pattern, pair.new.pattern)
    checks = ("minLength", "maxLength", "format", "enum", "pattern")
    node = Node({name: pair.old.keywords.get(name) for name in checks})
    is_lost = isinstance(lost, str) and not validate(lost, node)
    return f"some strings that matched are refused, such as {shown(lost)}" if is_lost else ""
