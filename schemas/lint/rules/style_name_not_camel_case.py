"""A field whose name is not in camelCase."""

import re
from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, name_of
from schemas.lint.rules.style__fields import own_properties, renaming, words_of
from schemas.lint.runner import LintProblem

CODE = Code(
    "name-not-camel-case",
    "info",
    "People expect names in camelCase, and the server prunes any spelling but the one in the "
    "schema. CEL needs escapes for dashes and dots.",
)
_CAMEL_CASE = re.compile(r"[a-z][A-Za-z0-9]*")
_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)+")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_properties(version):
        name = name_of(field)
        # `preview` says so of snake_case in Go and Python.
        if _CAMEL_CASE.fullmatch(name) or (version.declared(field) and _SNAKE_CASE.fullmatch(name)):
            continue
        if words := words_of(name.lower() if name.isupper() else name):
            message = f"{name} is not in camelCase."
            yield version.field_problem(CODE, message, field, fixes=renaming(words))
