"""A required field whose zero value is valid, but is left out by Go."""

import json
from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.json_types import JsonValue
from schemas.lint.changes import LintFix, SetJsonOptions
from schemas.lint.declared import Declared
from schemas.lint.go_fields import go_fields, is_under_rule, schema_errors
from schemas.lint.go_zeros import has_own_json, omitted_scalar
from schemas.lint.proofs import ABSENT, NoExample, Prover
from schemas.lint.reviewed import ReviewedVersion, is_required, path_of
from schemas.lint.runner import LintProblem

CODE = Code(
    "required-field-omitted",
    "warning",
    "omitempty leaves out false, 0 and what is empty. If the schema takes that value and requires "
    "the field, Go can neither create such an object nor update one, even to add a finalizer.",
)
_EMPTY: dict[str, JsonValue] = {"array": [], "object": {}}


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    required = (x for x in version.fields if "default" not in x.keywords and is_required(x))
    for field, declared in go_fields(version, required):
        zero = _omitted(field, declared)
        if zero is not None and not schema_errors(version, field, zero):
            message = (
                f"{declared.owner}.{declared.name} is required and may be {json.dumps(zero)}, but "
                "Go then leaves it out, so the server refuses a Go client's create or update."
            )
            options = tuple(x for x in ("omitempty", "omitzero") if x in declared.json_options)
            change = SetJsonOptions(field, remove=options)
            # Without the option, a client that forgets a string sends "" and is no longer refused.
            fix = LintFix(f"Remove {' and '.join(options)}", (change,), is_safe=zero != "")
            prove = partial(_prove, field, zero)
            yield version.field_problem(CODE, message, field, fixes=[fix], prove=prove)


def _omitted(field: WrittenSchema, declared: Declared) -> JsonValue:
    """The value that Go leaves out, or None."""
    go_type = declared.type
    if go_type.form not in ("list", "map"):
        return omitted_scalar(declared)
    if go_type.is_pointer or "omitempty" not in declared.json_options or has_own_json(go_type):
        return None
    return _EMPTY.get(str(field.keywords.get("type")))


def _prove(field: WrittenSchema, zero: JsonValue, prover: Prover) -> Proof | None:
    try:
        sample = prover.sample(field, zero)
    except NoExample:
        if is_under_rule(field):
            return None
        raise
    if not prover.write(sample.object, at=sample.at).is_accepted:
        return None
    written = prover.write(sample.with_value(ABSENT), sample.object, sample.at)
    if written.is_accepted:
        return None
    return written.proof(
        f"Go reads {json.dumps(zero)} at {path_of(field)} and writes the object back without it, "
        "which is refused."
    )
