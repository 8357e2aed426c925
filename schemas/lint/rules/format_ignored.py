"""A string format that the server does not check. Each is reported once."""

from collections.abc import Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code
from schemas.formats import checker_for
from schemas.json_types import text
from schemas.lint.runner import CrdVersion, LintProblem

CODE = Code(
    "format-ignored", "info", "The server does not know this string format, and checks nothing."
)


def check(version: CrdVersion) -> Iterator[LintProblem]:
    by_format: dict[str, list[WrittenSchema]] = {}
    for field in version.of_type("string"):
        if "format" in field.keywords:
            by_format.setdefault(text(field.keywords["format"]), []).append(field)
    for name, (first, *others) in by_format.items():
        if checker_for(name) is None:
            where = f", here and at {len(others):,} more" if others else ""
            message = f"The server ignores the format `{name}`{where}. A pattern is enforced."
            yield version.field_problem(CODE, message, first, "format")
