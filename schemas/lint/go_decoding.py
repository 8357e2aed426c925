"""Finds and proves a value that the server stores and a field's Go type cannot decode."""

import json
from collections.abc import Iterable, Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.json_types import JsonValue
from schemas.lint.changes import LintFix
from schemas.lint.go_fields import go_fields, is_under_rule, schema_errors
from schemas.lint.proofs import NoExample, Prover
from schemas.lint.reviewed import ReviewedVersion, is_in_status, path_of
from schemas.lint.runner import LintProblem


def fields_of_type(
    version: ReviewedVersion, fields: Iterable[WrittenSchema], name: str
) -> Iterator[WrittenSchema]:
    """Those of the fields that the named Go type decodes."""
    for field, declared in go_fields(version, fields):
        if name in declared.type.names[:1]:
            yield field


def undecodable(
    version: ReviewedVersion,
    code: Code,
    field: WrittenSchema,
    go_type: str,
    values: Iterable[JsonValue],
    fix: LintFix,
) -> Iterator[LintProblem]:
    """A problem if the schema takes any of the values, none of which the type can hold."""
    # A status is written by the controller, from the same type.
    if is_in_status(field):
        return
    if taken := [each for each in values if not schema_errors(version, field, each)]:
        message = (
            f"The server stores values that Go's {go_type} cannot decode. One such object stops "
            "the controller from listing any."
        )
        prove = partial(_prove, field, go_type, taken)
        yield version.field_problem(code, message, field, fixes=[fix], prove=prove)


def _prove(
    field: WrittenSchema, go_type: str, values: list[JsonValue], prover: Prover
) -> Proof | None:
    try:
        sample = prover.sample(field)
    except NoExample:
        if is_under_rule(field):
            return None
        raise
    for value in values:
        if (written := prover.write(sample.with_value(value))).is_accepted:
            return written.proof(
                f"The server stores {json.dumps(value)} at {path_of(field)}, which is no {go_type}."
            )
    return None
