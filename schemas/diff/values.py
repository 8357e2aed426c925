"""Changes to the keywords that judge one value: types, enums, bounds, patterns and formats."""

import math
from collections.abc import Iterator
from typing import Any

from schemas.apiserver.validation import validate
from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.patterns import lost_string
from schemas.diff.shapes import Shape, type_label
from schemas.diff.sites import Site, worded
from schemas.formats import checker_for
from schemas.model import sequence, text
from schemas.problems import shown
from schemas.structural.node import Node, number
from schemas.structural.values import INT64, identity, received

_SIZES = {"Length": "string", "Items": "array", "Properties": "object"}
_VALUES_SHOWN = 6
_LONGEST_NAME = 253
_BOOLEANS = {identity(True), identity(False)}
_WIDER_FORMATS = {"uuid3": "uuid", "uuid4": "uuid", "uuid5": "uuid"}
_WIDER_FORMATS |= {"isbn10": "isbn", "isbn13": "isbn"}
# Release 1.34 ignores these two, and later ones check them.
_NEWER_FORMATS = ("k8sshortname", "k8slongname")
_NARROWER_NUMBERS = (("int64", "int32"), ("double", "float"))


def type_deltas(site: Site) -> Iterator[Delta]:
    old, new = site.old.types, site.new.types
    if old != new and not site.is_root:
        before, after = type_label(old), type_label(new)
        code = codes.TYPE_WIDENED if old < new else codes.TYPE_CHANGED
        yield site.delta(code, f"The type changes from {before} to {after}", before, after)


def value_deltas(site: Site) -> Iterator[Delta]:
    types = site.old.types & site.new.types
    yield from _nullable(site)
    yield from _enum(site)
    for keyword, is_tighter in _limits(site, types):
        yield _judged(site, keyword, codes.BOUND_TIGHTENED if is_tighter else codes.CHECK_RELAXED)
    if "string" in types:
        before, after = map(text, site.values("pattern"))
        if before != after:
            tighter = codes.PATTERN_CHANGED if before else codes.PATTERN_ADDED
            yield _judged(site, "pattern", tighter if after else codes.CHECK_RELAXED)
    yield from _format(site, types)


def _nullable(site: Site) -> Iterator[Delta]:
    old, new = site.old, site.new
    # Go reads a null as a zero value, whatever the schema says.
    if old.nullable == new.nullable or site.is_builtin or not old.is_declared:
        return
    if old.nullable:
        yield site.delta(codes.NULLABLE_REMOVED, "It is no longer nullable", True, False)
    else:
        yield site.delta(codes.CHECK_RELAXED, "It is now nullable", False, True, at=("nullable",))


def enum_of(shape: Shape) -> list[Any]:
    keywords = shape.keywords
    listed = [keywords["const"]] if "const" in keywords else sequence(keywords.get("enum"))
    return list(map(received, listed))


def _enum(site: Site) -> Iterator[Delta]:
    before, after = enum_of(site.old), enum_of(site.new)
    old, new = set(map(identity, before)), set(map(identity, after))
    # Only some of Kubernetes' documents list the values that its own code takes.
    if old == new or (site.is_builtin and not (old and new)):
        return
    lost = [each for each in before if identity(each) not in new]
    gained = [each for each in after if identity(each) not in old]
    if not new:
        code, what = codes.ENUM_WIDENED, "The enum is gone"
    elif not old and site.old.types == {"boolean"} and not site.old.nullable and new >= _BOOLEANS:
        code, what = codes.CHECK_RELAXED, "An enum of both booleans is new"
    elif not old:
        code, what = codes.ENUM_NARROWED, f"It is now limited to {_listed(gained)}"
    elif lost:
        also = f" and gains {_listed(gained)}" if gained else ""
        code, what = codes.ENUM_NARROWED, f"The enum loses {_listed(lost)}{also}"
    else:
        code, what = codes.ENUM_WIDENED, f"The enum gains {_listed(gained)}"
    yield site.delta(code, what, before or None, after or None, at=("enum",))


def _listed(values: list[Any]) -> str:
    more = len(values) - _VALUES_SHOWN
    return ", ".join(map(shown, values[:_VALUES_SHOWN])) + (f" and {more} more" * (more > 0))


def _limits(site: Site, types: frozenset[str]) -> Iterator[tuple[str, bool]]:
    """Each limit that differs in effect, and whether it refuses something that was taken."""
    for word, type_name in _SIZES.items():
        for end, sign, unset in (("min", 1, 0), ("max", -1, math.inf)) * (type_name in types):
            old, new = (unset if number(v) is None else v for v in site.values(end + word))
            if old != new:
                yield end + word, sign * new > sign * old
    if "array" in types:
        old, new = (each is True for each in site.values("uniqueItems"))
        yield from [("uniqueItems", new)] * (old != new)
    if "integer" not in types:
        return
    for end, sign in (("minimum", 1), ("maximum", -1)):
        before, after = _floors(site.old, end, sign), _floors(site.new, end, sign)
        compared = 2 if "number" in types else 1
        if before[:compared] != after[:compared]:
            old, new = site.values(end)
            keyword = end if old != new else f"exclusive{end.title()}"
            yield keyword, any(after[index] > before[index] for index in range(compared))
    old, new = map(number, site.values("multipleOf"))
    if old != new:
        # The server cuts a factor down to an integer, so nothing follows from fractions.
        known = old or ("number" not in types and 1)
        divides = new is None or (new >= 1 and known >= 1 and not (new % 1 or known % new))
        yield "multipleOf", not divides


def _floors(shape: Shape, end: str, sign: int) -> tuple[tuple[float, bool], ...]:
    """The bound for integers, and then for fractions. Whatever the end, greater is tighter."""
    flag = shape.keywords.get(f"exclusive{end.title()}")
    written = [(number(shape.keywords.get(end)), flag is True), (number(flag), True)]
    bounds = [(sign * bound, is_open) for bound, is_open in written if bound is not None]
    if not bounds:
        return (-math.inf, False), (-math.inf, False)
    bound, is_open = max(bounds)
    if not shape.reading.is_crd:
        whole = math.floor(bound) + 1 if is_open else math.ceil(bound)
    else:
        # The server cuts a bound down to an integer, which overflows as it does in Go.
        whole = (int(bound) if abs(float(bound)) < INT64 else -sign * INT64) + is_open
    return (whole, False), (bound, is_open)


def _format(site: Site, types: frozenset[str]) -> Iterator[Delta]:
    old, new = (text(each).replace("-", "") for each in site.values("format"))
    if old == new or "intorstring" in (old, new):
        return
    is_checked = checker_for(new) is not None and new not in ("password", _WIDER_FORMATS.get(old))
    if (old, new) in _NARROWER_NUMBERS:
        effect = "clients built from the new schema cannot read the larger values"
        yield site.keyword_delta(codes.FORMAT_TIGHTENED, "format", effect)
    elif "string" in types and new in _NEWER_FORMATS:
        effect = "servers newer than 1.34 refuse names that do not have the format"
        yield site.keyword_delta(codes.FORMAT_TIGHTENED, "format", effect)
    elif "string" in types and is_checked:
        yield _judged(site, "format", codes.FORMAT_TIGHTENED)
    else:
        was_checked = checker_for(old) is not None or old in _NEWER_FORMATS
        code = codes.CHECK_RELAXED if was_checked else codes.FORMAT_INERT
        yield site.keyword_delta(code, "format")


def _judged(site: Site, keyword: str, code: codes.ChangeCode) -> Delta:
    """An old enum lists every value that a tighter check could refuse, so they can be tried."""
    choices = enum_of(site.old)
    if code.breaking and choices and all(type(each) in (str, int) for each in choices):
        node = Node({name: site.new.keywords.get(name) for name in _companions(keyword)})
        is_exact = "number" not in site.old.types and site.new.reading.is_crd
        if is_exact and not any(validate(each, node) for each in choices):
            before, after = site.values(keyword)
            what = f"{worded(keyword, before, after)}, and every value of the old enum passes"
            return site.delta(codes.CHECK_RELAXED, what, before, after, at=(keyword,))
    if code.breaking and _already_held(site, keyword):
        return site.keyword_delta(codes.CHECK_RELAXED, keyword)
    return site.keyword_delta(code, keyword, _lost_example(site) * (code is codes.PATTERN_CHANGED))


def _already_held(site: Site, keyword: str) -> bool:
    """Whether the old schema's other keywords asked as much."""
    pattern, asked = text(site.old.keywords.get("pattern")), site.new.keywords.get(keyword)
    if keyword == "pattern":
        return lost_string(pattern, text(asked)) is None
    if type(asked) is not int:
        return False
    if keyword == "minProperties":
        return len(set(site.old.required)) >= asked
    if keyword == "maxLength" and site.steps == ("metadata", "name") and site.old.reading.is_crd:
        return asked >= _LONGEST_NAME
    counts = {"minLength": f"{asked},", "maxLength": f"0,{asked}"}.get(keyword)
    return bool(pattern and counts) and lost_string(pattern, rf"^[\s\S]{{{counts}}}$") is None


def _lost_example(site: Site) -> str:
    lost = lost_string(*map(text, site.values("pattern")))
    checks = ("minLength", "maxLength", "format", "enum", "pattern")
    node = Node({name: site.old.keywords.get(name) for name in checks})
    is_lost = isinstance(lost, str) and not validate(lost, node)
    return f"some strings that matched are refused, such as {shown(lost)}" if is_lost else ""


def _companions(keyword: str) -> list[str]:
    end = keyword.removeprefix("exclusive").lower()
    return [end, f"exclusive{end.title()}"] if end in ("minimum", "maximum") else [keyword]
