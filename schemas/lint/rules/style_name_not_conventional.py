"""A name with a word that Kubernetes spells shorter."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, name_of
from schemas.lint.rules.style__fields import own_properties, renaming, words_of
from schemas.lint.runner import LintProblem

CODE = Code(
    "name-not-conventional",
    "info",
    "Kubernetes' conventions end the name of a moment in Time, and that of a reference in Ref or "
    "Refs.",
)
_USUAL = {"timestamp": "Time", "timestamps": "Times", "reference": "Ref", "references": "Refs"}


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_properties(version):
        words = words_of(name_of(field))
        if long := next((each for each in words if each.lower() in _USUAL), None):
            message = f"Kubernetes' names say {_USUAL[long.lower()]} for {long.capitalize()}."
            fixes = renaming([_USUAL.get(each.lower(), each) for each in words])
            yield version.field_problem(CODE, message, field, fixes=fixes)
