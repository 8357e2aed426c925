"""A format that the server does not check. Each is reported once."""

from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver.crd.formats import NUMBER_FORMATS, checks_as_string, is_name_format
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.release import Feature, Release
from schemas.findings import Code
from schemas.formats import checker_for
from schemas.json_types import text
from schemas.lint.runner import CrdVersion, LintProblem

CODE = Code(
    "format-ignored",
    "info",
    "The server does not know this format for the type, and checks nothing. It is a warning where "
    "the server gives one: from 1.34 on a string, and from 1.36 on any type.",
)
VARIES_BY_RELEASE = True
_WARNED = replace(CODE, severity="warning")


def check(version: CrdVersion) -> Iterator[LintProblem]:
    by_format: dict[tuple[str, str], list[WrittenSchema]] = {}
    for field in version.nodes:
        if name := text(field.keywords.get("format")):
            by_format.setdefault((name, text(field.keywords.get("type"))), []).append(field)
    release = version.release
    for (name, type_name), (first, *others) in by_format.items():
        if name in NUMBER_FORMATS.get(type_name, ()) or checks_as_string(name, type_name, release):
            continue
        is_string = type_name == "string"
        warns = release.has(Feature.FORMAT_WARNING if is_string else Feature.TYPED_FORMATS)
        if warns or is_string:
            where = f", here and at {len(others):,} more" if others else ""
            verb = "ignores, and warns of," if warns else "ignores"
            message = f"The server {verb} the format `{name}`{where}. {_advice(name, type_name)}"
            yield version.field_problem(_WARNED if warns else CODE, message, first, "format")


def _advice(name: str, type_name: str) -> str:
    if type_name in NUMBER_FORMATS:
        return f"The formats of this type are {' and '.join(NUMBER_FORMATS[type_name])}."
    if type_name not in ("string", ""):
        return "Move it to a string, or remove it." if checker_for(name) else "Remove it."
    if is_name_format(name):
        return f"It is enforced from Kubernetes {Release(Feature.NAME_FORMATS.since)}."
    return "A pattern is enforced."
