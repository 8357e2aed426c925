"""An enum of words that are not in PascalCase."""

import re
from collections.abc import Iterator

from schemas.findings import Code
from schemas.json_types import names
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem
from schemas.words import first_few

CODE = Code(
    "enum-not-pascal-case",
    "info",
    "Kubernetes' constants are in PascalCase, such as IfNotPresent. A proper name, such as "
    "iptables, keeps its own spelling.",
)
# A value with a digit, dot or slash is a version or the name of something else.
_OTHER_CASE = re.compile(r"[a-z][A-Za-z]*|[A-Za-z]+([-_][A-Za-z]+)+")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "string"):
        values = names(field.keywords.get("enum"))
        if odd := [each for each in values if _OTHER_CASE.fullmatch(each)]:
            message = f"The enum has {first_few(odd)}, where PascalCase is usual."
            fixes = by_hand("Write the values in PascalCase, before they are released")
            yield version.field_problem(CODE, message, field, "enum", fixes=fixes)
