"""An integer whose schema takes numbers outside the range of its Go type."""

from collections.abc import Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code
from schemas.json_types import number, sequence
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.go_decoding import undecodable
from schemas.lint.go_fields import go_fields, schema_errors
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem

CODE = Code(
    "integer-undecodable",
    "warning",
    "controller-gen gives a small or unsigned integer no bounds, and before 1.36 the server does "
    "not enforce `format: int32`. In Go, a list with one number out of range fails as a whole.",
)
# The oldest of several releases takes the most numbers.
IS_FOR_OLDEST = True
# The least and the most of each type. The server itself takes nothing beyond int64.
_RANGES: dict[str, tuple[int, int | None]] = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32)},
    **dict.fromkeys(("uint", "uint64", "uintptr"), (0, None)),
}
_RANGES |= {"byte": _RANGES["uint8"], "rune": _RANGES["int32"]}


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field, declared in go_fields(version, version.of_type("integer")):
        go_type = declared.type
        if go_type.basic not in _RANGES or go_type.has_method("UnmarshalJSON"):
            continue
        least, most = _RANGES[go_type.basic]
        values, changes = [], []
        for keyword, bound, direction in (("minimum", least, -1), ("maximum", most, 1)):
            if bound is None:
                continue
            outside = _beyond(field, bound, direction)
            if taken := [each for each in outside if not schema_errors(version, field, each)]:
                # From 1.36 a bound outside the format's range makes every value invalid.
                is_narrow = field.keywords.get("format") == "int32"
                changes.append(
                    SetKeyword(field, keyword, min(bound, 2**31 - 1) if is_narrow else bound)
                )
                values += taken
        bounds = " and ".join(f"a {each.keyword} of {each.value}" for each in changes)
        fix = LintFix(f"Set {bounds}", tuple(changes), is_safe=False)
        yield from undecodable(version, CODE, field, go_type.basic, values, fix)


def _beyond(field: WrittenSchema, bound: int, direction: int) -> list[int]:
    """The numbers past a bound that the schema is likeliest to take."""
    step = max(int(number(field.keywords.get("multipleOf")) or 1), 1)
    nearest = (bound * direction // step + 1) * step * direction
    listed = (each for each in sequence(field.keywords.get("enum")) if isinstance(each, int))
    return [nearest, *(each for each in listed if (each - bound) * direction > 0)]
