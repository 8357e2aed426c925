"""A printer column of another type than its field, or whose path goes astray in a list."""

from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.json_types import mappings, text
from schemas.lint.object_paths import follow
from schemas.lint.proofs import Prove, Prover
from schemas.lint.reviewed import ReviewedVersion, path_of
from schemas.lint.runner import LintProblem, Replacement, by_pruning
from schemas.problems import shown

CODE = Code(
    "column-always-empty",
    "warning",
    "The server leaves a printer column's cell empty if the value is of another type than the "
    "column, or if the path names a field that a list or its items do not have.",
)
# The types of field that each type of column shows. A string column shows any.
_SHOWN = {
    "integer": ("integer", "number"),
    "number": ("integer", "number"),
    "boolean": ("boolean",),
    "date": ("string",),
}


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for index, column in enumerate(mappings(version.entry.get("additionalPrinterColumns"))):
        if (end := follow(version, text(column.get("jsonPath")))) is None:
            continue
        start = f"The column {column.get('name')} is always empty:"
        at, path = ("additionalPrinterColumns", index), path_of(end.field)
        wanted, found = text(column.get("type")), text(end.field.keywords.get("type"))
        if end.missing and found == "array":
            message = f"{start} {path} is a list, and needs an index or a filter."
            item = follow(version, end.meant)
            # Not safe, as only the author knows whether the first item is the one to show.
            fix = Replacement(end.meant, is_safe=False) if item and not item.missing else None
            prove: Prove = partial(_prove, end.field)
            yield version.problem(CODE, message, *at, "jsonPath", fix=fix, prove=prove)
        # A missing field outside any list is `column-path-unknown`.
        elif end.missing and found == "object" and "[]" in path:
            message = f"{start} {path} has no {end.missing}."
            fix = Replacement(end.meant, is_safe=True) if end.meant else None
            prove = by_pruning(end.field, {end.missing: "example"})
            yield version.problem(CODE, message, *at, "jsonPath", fix=fix, prove=prove)
        elif found and not end.missing and found not in _SHOWN.get(wanted, (found,)):
            message = f"{start} its type is {wanted}, and that of {path} is {found}."
            fix = Replacement(found if found in _SHOWN else "string", is_safe=True)
            prove = partial(_prove, end.field)
            yield version.problem(CODE, message, *at, "type", fix=fix, prove=prove)


def _prove(field: WrittenSchema, prover: Prover) -> Proof:
    sample = prover.sample(field)
    summary = f"{path_of(field)} is stored as {shown(sample.value)}, which the column cannot show."
    return prover.write(sample.object, at=sample.at).proof(summary)
