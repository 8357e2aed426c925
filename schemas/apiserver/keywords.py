"""The keywords that judge one value by itself. Each gives a code and a phrase, or nothing.

Upstream: k8s.io/kube-openapi/pkg/validation/validate (type.go, values.go)
"""

from collections.abc import Iterator, Sequence, Sized

from schemas.apiserver import codes
from schemas.apiserver.crd import formats
from schemas.apiserver.release import Feature, Release
from schemas.findings import Code
from schemas.formats import compile_pattern, example_of, is_matched, pattern_problem
from schemas.formats.table import Checker
from schemas.json_types import JsonValue
from schemas.problems import shown
from schemas.structural.node import Node
from schemas.structural.values import INT64, TYPE_NAMES, described, identity, with_article

Fault = tuple[Code, str]

_UNITS: dict[type, str] = {str: "character", list: "item", dict: "field"}
_SHOWN_CHOICES = 20
_EXACT_FLOATS = 2**53 - 1
_INT32 = 2**31
_TOLERANCE = 1e-9


def type_fault(value: JsonValue, node: Node, checker: Checker | None) -> Fault | None:
    types, name = node.types, TYPE_NAMES[type(value)]
    if name in types or (name == "integer" and "number" in types):
        return None
    if value is None:
        if node.takes_null or not types:
            return None
    elif type(value) is float and "integer" in types and _is_nearly_whole(value):
        return None
    elif node.is_crd and checker and name in ("string", "array"):
        # A format switches the server's test of the type off for these two.
        if "integer" not in types and "number" not in types:
            return None
    elif not types and not (node.is_crd and checker):
        return None
    return wrong_type(value, types or ("string",))


def wrong_type(value: JsonValue, types: Sequence[str]) -> Fault:
    """The fault of a value that has none of the types."""
    name = TYPE_NAMES[type(value)]
    expected = " or ".join(each if each == "null" else with_article(each) for each in types)
    phrase = f"must be {expected}, not {described(value)}"
    if value is None or name in ("object", "array"):
        return codes.WRONG_TYPE, phrase
    advice = ". Put it in quotes" if "string" in types else ""
    return codes.WRONG_TYPE, f"{phrase}: {shown(value)}{advice}"


def _is_nearly_whole(value: float) -> bool:
    """The server forgives a tiny excess over a positive whole number, but no shortfall."""
    if not abs(value) <= _EXACT_FLOATS:
        return False
    whole = int(value)
    return value == whole or (whole > 0 and (value - whole) / (value + whole) < _TOLERANCE)


def enum_fault(value: JsonValue, node: Node) -> Fault | None:
    if type(value) is str and value in node.enum:
        return None
    if any(_is_choice(value, choice, node.is_crd) for choice in node.enum):
        return None
    if value is None and not node.is_crd and node.takes_null:
        return None
    choices = ", ".join(map(shown, node.enum[:_SHOWN_CHOICES]))
    more = ", …" if len(node.enum) > _SHOWN_CHOICES else ""
    note = ". The server matches null to no enum, even one that lists it" if value is None else ""
    return codes.NOT_IN_ENUM, f"is {shown(value)}, and must be one of {choices}{more}{note}"


def _is_choice(value: JsonValue, choice: JsonValue, converts: bool) -> bool:
    """The server first converts the value to the choice's type, by Go's rules."""
    if converts and type(value) is float and type(choice) is int:
        return _int64(value) == choice
    if converts and type(value) is int and type(choice) is str:
        return len(choice) == 1 and ord(choice) == value
    return value is not None and identity(value) == identity(choice)


def has_size(value: Sized, node: Node) -> bool:
    least, most = node.sizes[type(value)]
    return (most is None or len(value) <= most) and (least is None or len(value) >= least)


def size_faults(value: Sized, node: Node) -> Iterator[Fault]:
    least, most = node.sizes[type(value)]
    size = len(value)
    counted = f"has {size} {_UNITS[type(value)]}{'' if size == 1 else 's'}"
    if most is not None and size > most:
        yield codes.TOO_LONG, f"{counted}, and may have at most {most}"
    if least is not None and size < least:
        yield codes.TOO_SHORT, f"{counted}, and must have at least {least}"


def is_sound_text(value: str, node: Node) -> bool:
    """Whether a string has its node's length and pattern, which shows sooner than its faults."""
    if str in node.sizes and not has_size(value, node):
        return False
    if not node.pattern:
        return True
    pattern = compile_pattern(node.pattern)
    return pattern is not None and is_matched(pattern, value)


def is_sound_integer(value: int, node: Node) -> bool:
    """Whether an integer is surely within its node's bounds, as every release reads them."""
    least, most = node.minimum, node.maximum
    if least is not None and not (type(least) is int and -_INT32 <= least < value):
        return False
    if most is not None and not (type(most) is int and value < most < _INT32):
        return False
    return -_INT32 <= value < _INT32 and node.multiple_of is None


def string_faults(value: str, node: Node, checker: Checker | None) -> Iterator[Fault]:
    # Of the two lengths and the pattern, the server reports only the first that fails.
    if str in node.sizes and (fault := next(size_faults(value, node), None)):
        yield fault
    elif node.pattern:
        if (pattern := compile_pattern(node.pattern)) is None:
            reason = f"it is not RE2 ({pattern_problem(node.pattern)}), so no CRD may have it"
            yield codes.NOT_CHECKED, f"was not checked against its pattern: {reason}"
        elif not is_matched(pattern, value):
            yield codes.PATTERN_MISMATCH, f"is {shown(value)}, and must match {node.pattern}"
    if checker and not checker(value):
        example = example_of(node.format)
        like = f", like {shown(example)}" if example else ""
        yield codes.WRONG_FORMAT, f"is {shown(value)}, and must have the format {node.format}{like}"


def range_faults(value: int | float, node: Node, release: Release) -> Iterator[Fault]:
    """Where the value, or a bound that it is held to, does not fit the type and its format."""
    if _misfits(value, node, release):
        wanted = formats.range_in_words(node.declared_type, node.format)
        yield codes.OUT_OF_RANGE, f"is {value}, and must be {wanted}"
    bounds = ("minimum", node.minimum), ("maximum", node.maximum), ("multipleOf", node.multiple_of)
    for keyword, bound in bounds:
        if bound is not None and _misfits(float(bound), node, release):
            wanted = formats.range_in_words(node.declared_type, node.format)
            phrase = f"can have no value until the CRD's {keyword}, {bound}, is {wanted}"
            yield codes.OUT_OF_RANGE, phrase


def _misfits(value: float, node: Node, release: Release) -> bool:
    if formats.fits(value, node.declared_type, node.format) or node.int_or_string:
        return False
    return node.is_crd and release.has(Feature.TYPED_FORMATS)


def number_faults(value: int | float, node: Node, release: Release) -> Iterator[Fault]:
    def as_used(written: float) -> float:
        """The server cuts a bound or a factor down to an integer when the value is one."""
        cuts = node.is_crd and type(value) is int and not _misfits(float(written), node, release)
        return _int64(float(written)) if cuts else float(written)

    for written, is_exclusive, sign, words in (
        (node.minimum, node.above_minimum, -1, ("at least", "over")),
        (node.maximum, node.below_maximum, 1, ("at most", "under")),
    ):
        if written is None:
            continue
        bound = as_used(written)
        if sign * value > sign * bound or (is_exclusive and value == bound):
            phrase = f"is {value}, and must be {words[is_exclusive]} {written}"
            yield codes.OUT_OF_RANGE, phrase + _cut_note(written, bound)
    if (written := node.multiple_of) is not None:
        factor = as_used(written)
        if factor <= 0 or not _is_multiple(value, factor):
            phrase = f"is {value}, and must be a multiple of {written}"
            yield codes.OUT_OF_RANGE, phrase + _cut_note(written, factor)


def _cut_note(written: float, used: float) -> str:
    return "" if used == written else f", which the server reads as {used} for an integer"


def _is_multiple(value: float, factor: float) -> bool:
    if type(factor) is int:
        return value % factor == 0
    return _is_nearly_whole(1 / factor * value if factor < 1 else value / factor)


def _int64(value: float) -> int:
    """Go's conversion on amd64, where all that is out of range becomes the least integer."""
    return int(value) if abs(value) < INT64 else -INT64
