"""An optional field that Go writes even when it is unset, with a value that the schema refuses."""

import json
from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.documents import Pointer
from schemas.extensions import RULES
from schemas.findings import Code, Proof
from schemas.json_types import JsonValue, mapping
from schemas.lint.changes import LintFix, MakePointer, SetJsonOptions
from schemas.lint.declared import Declared
from schemas.lint.go_fields import go_fields, is_under_rule, schema_errors
from schemas.lint.go_zeros import UnknownZero, omits_zero, zero_of
from schemas.lint.proofs import ABSENT, NoExample, Prover, Sample
from schemas.lint.reviewed import ReviewedVersion, is_required, name_of, path_of
from schemas.lint.runner import LintProblem
from schemas.problems import Problem

CODE = Code(
    "zero-value-refused",
    "warning",
    "omitempty never leaves out a struct, so Go writes an unset one with its fields' zero values. "
    "If the schema refuses those, a Go client cannot create an object without the field, nor, "
    "unless it has a default, update one. So it is with any optional field that lacks omitempty.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    optional = (x for x in version.fields if name_of(x) and not _is_always_set(version, x))
    for field, declared in go_fields(version, optional):
        if omits_zero(declared):
            continue
        try:
            zero = zero_of(declared.type)
        except UnknownZero:
            continue
        # The server drops a null before it validates.
        if zero is None:
            continue
        errors = schema_errors(version, field, zero)
        is_refused = any(_is_own_fault(version, field, each.pointer) for each in errors)
        # Only a proof can tell what a rule says, and other people's types get none.
        if is_refused or (not errors and declared.is_own and _meets_rule(version, field, zero)):
            message = (
                f"{declared.owner}.{declared.name} is optional, but Go writes it even when it is "
                "unset, and the server refuses that zero value."
            )
            prove = partial(_prove, version, field, zero, is_refused)
            fixes = _fixes(field, declared)
            yield version.field_problem(CODE, message, field, fixes=fixes, prove=prove)


def _is_always_set(version: ReviewedVersion, field: WrittenSchema) -> bool:
    """Kubebuilder's scaffold makes the spec optional, and a create's status is dropped."""
    exempt = ("spec", "status") if version.has_status else ("spec",)
    return is_required(field) or (field.parent is version.root and name_of(field) in exempt)


def _is_own_fault(version: ReviewedVersion, field: WrittenSchema, pointer: Pointer) -> bool:
    """False for an error in an optional field further in, which is reported itself."""
    for step in pointer:
        if (inner := version.child(field, str(step))) is None:
            break
        if not is_required(inner) and version.is_own(inner):
            return False
        field = inner
    return True


def _meets_rule(version: ReviewedVersion, field: WrittenSchema, zero: JsonValue) -> bool:
    inner = (version.child(field, name) for name in mapping(zero))
    return is_under_rule(field) or any(each and RULES in each.keywords for each in inner)


def _fixes(field: WrittenSchema, declared: Declared) -> list[LintFix]:
    omit = SetJsonOptions(field, add=("omitempty",))
    if declared.type.form != "struct":
        return [LintFix("Add omitempty", (omit,), is_safe=True)]
    omit_zero = SetJsonOptions(field, add=("omitzero",))
    pointer = (MakePointer(field), *(() if "omitempty" in declared.json_options else (omit,)))
    # An older Go ignores the option, so the warning would go and the harm stay.
    is_heeded = declared.go_release >= (1, 24)
    return [
        LintFix("Add omitzero, which needs Go 1.24", (omit_zero,), is_safe=is_heeded),
        # Not safe, as the code that reads the field must change with it.
        LintFix(f"Use *{declared.type.spelling}", pointer, is_safe=False),
    ]


def _prove(
    version: ReviewedVersion,
    field: WrittenSchema,
    zero: JsonValue,
    is_refused: bool,
    prover: Prover,
) -> Proof | None:
    try:
        holder = prover.sample(field.parent or version.root)
    except NoExample:
        if is_refused:
            raise
        return None
    sample = Sample(holder.object, (*holder.at, name_of(field)))
    # A rule may ask for the field, which is then not optional.
    if not prover.write(sample.with_value(ABSENT), at=sample.at).is_accepted:
        return None
    written = prover.write(sample.with_value(zero), at=sample.at)

    def is_its_fault(error: Problem) -> bool:
        is_inside = error.pointer[: len(sample.at)] == sample.at
        return not is_inside or _is_own_fault(version, field, error.pointer[len(sample.at) :])

    if not any(map(is_its_fault, written.errors)):
        return None
    return written.proof(f"Go writes an unset {path_of(field)} as {json.dumps(zero)}.")
