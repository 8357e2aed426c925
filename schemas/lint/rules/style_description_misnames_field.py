"""A description that starts with another spelling of the field's name."""

import re
from collections.abc import Iterator

from schemas.findings import Code
from schemas.json_types import text
from schemas.lint.changes import LintFix, SetFirstWord
from schemas.lint.reviewed import ReviewedVersion, name_of
from schemas.lint.rules.style__fields import own_properties
from schemas.lint.runner import LintProblem

CODE = Code(
    "description-misnames-field",
    "info",
    "People read a description beside a manifest, where the name in Go or Python is pruned.",
)
_SUBJECT = re.compile(r"\w+(?![\w'-])")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_properties(version):
        name, declared = name_of(field), version.declared(field)
        found = _SUBJECT.match(
            declared.doc if declared else text(field.keywords.get("description"))
        )
        if not found or (word := found[0]) == name:
            continue
        if word.lower() == name.lower() or (declared and word == declared.name):
            message = f"The description says {word}, and a manifest must say {name}."
            fix = LintFix(f"Start it with {name}", (SetFirstWord(field, word, name),), is_safe=True)
            yield version.field_problem(CODE, message, field, fixes=[fix])
