"""A field whose zero value is valid, but is left out by Go and so replaced by the default."""

import json
from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Proof
from schemas.json_types import JsonValue
from schemas.lint.changes import LintFix, MakePointer
from schemas.lint.go_codes import ZERO_DEFAULTED
from schemas.lint.go_fields import go_fields, schema_errors
from schemas.lint.go_zeros import omitted_scalar
from schemas.lint.proofs import ABSENT, Prover
from schemas.lint.reviewed import ReviewedVersion, path_of
from schemas.lint.runner import LintProblem

CODE = ZERO_DEFAULTED


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    defaulted = (each for each in version.fields if each.keywords.get("default"))
    for field, declared in go_fields(version, defaulted):
        zero = omitted_scalar(declared)
        # An empty string stands for no choice, unless an enum lists it as one.
        is_choice = zero is not None and (zero != "" or "enum" in field.keywords)
        if is_choice and not schema_errors(version, field, zero):
            message = (
                f"Go leaves {declared.owner}.{declared.name} out when it is {json.dumps(zero)}, so "
                "a Go client's create or update sets it to its default, "
                f"{json.dumps(field.keywords['default'])}."
            )
            # Not safe, as the code that reads the field must change with it.
            fix = LintFix(f"Use *{declared.type.spelling}", (MakePointer(field),), is_safe=False)
            prove = partial(_prove, field, zero)
            yield version.field_problem(CODE, message, field, fixes=[fix], prove=prove)


def _prove(field: WrittenSchema, zero: JsonValue, prover: Prover) -> Proof | None:
    sample = prover.sample(field, zero)
    if not prover.write(sample.object, at=sample.at).is_accepted:
        return None
    written = prover.write(sample.with_value(ABSENT), sample.object, sample.at)
    if not written.is_accepted:
        return None
    return written.proof(
        f"Go reads {json.dumps(zero)} at {path_of(field)} and writes the object back without it. "
        f"The server stores {json.dumps(written.value_at(sample.at))}."
    )
