"""An immutable value that Go changes just by reading it and writing it back."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import RULES
from schemas.findings import Code, Proof
from schemas.json_types import mappings, text
from schemas.lint.changes import LintFix, MakePointer, SetJsonOptions
from schemas.lint.declared import Declared
from schemas.lint.go_fields import DURATION, go_fields
from schemas.lint.go_zeros import UnknownZero, omits_zero, omitted_scalar, zero_of
from schemas.lint.proofs import ABSENT, NoExample, Prover, Wanted
from schemas.lint.reviewed import ReviewedVersion, is_in_status, is_required, name_of, path_of
from schemas.lint.runner import LintProblem

CODE = Code(
    "round-trip-refused",
    "warning",
    "Go leaves out false and 0 under omitempty, writes an unset struct, and writes the duration 1h "
    "as 1h0m0s. A rule that compares with oldSelf takes that for a change, so Go cannot update "
    "such an object, even to add a finalizer.",
)


class _RoundTrip(NamedTuple):
    """A stored value, what Go writes for it, and how to keep the two the same."""

    stored: Wanted
    written: Wanted
    fix: LintFix

    def __str__(self) -> str:
        stored, written = (
            "nothing" if each is ABSENT else json.dumps(each)
            for each in (self.stored, self.written)
        )
        return f"reads {stored} and writes back {written}"


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field, declared in go_fields(version, _compared(version)):
        for trip in _round_trips(field, declared):
            message = (
                f"At {declared.owner}.{declared.name}, Go {trip}. A rule refuses that, so a Go "
                "client cannot update the object."
            )
            prove = partial(_prove, field, trip)
            yield version.field_problem(CODE, message, field, fixes=[trip.fix], prove=prove)


def _round_trips(field: WrittenSchema, declared: Declared) -> Iterator[_RoundTrip]:
    if DURATION in declared.type.names[:1]:
        fix = LintFix("Compare duration(self) with duration(oldSelf)", (), is_safe=False)
        yield _RoundTrip("1h", "1h0m0s", fix)
    # Other rules speak of a required field and of a default.
    if is_required(field) or "default" in field.keywords or declared.type.is_pointer:
        return
    changes = MakePointer(field), SetJsonOptions(field, add=("omitempty",))
    fix = LintFix(f"Use *{declared.type.spelling}", changes, is_safe=False)
    # That is false too. Nobody writes an empty string to choose it.
    if (zero := omitted_scalar(declared)) == 0:
        yield _RoundTrip(zero, ABSENT, fix)
    elif not omits_zero(declared):
        with suppress(UnknownZero):
            if (zero := zero_of(declared.type)) is not None:
                yield _RoundTrip(ABSENT, zero, fix)


def _compared(version: ReviewedVersion) -> Iterator[WrittenSchema]:
    """The author's fields that a rule on them, or above them, may compare with their old values."""
    compared: set[WrittenSchema | None] = set()
    for field in version.fields:
        rules = mappings(field.keywords[RULES]) if RULES in field.keywords else ()
        if field.parent in compared or any("oldSelf" in text(each.get("rule")) for each in rules):
            compared.add(field)
            is_inner = name_of(field) and field.parent is not version.root
            if is_inner and version.is_own(field) and not is_in_status(field):
                yield field


def _prove(field: WrittenSchema, trip: _RoundTrip, prover: Prover) -> Proof | None:
    try:
        sample = prover.sample(field)
    except NoExample:
        # Only a dry run can tell whether a rule minds.
        return None
    old, new = sample.with_value(trip.stored), sample.with_value(trip.written)
    created = prover.write(old)
    if not (created.is_accepted and prover.write(old, created.stored).is_accepted):
        return None
    # A zero value that is invalid in itself is `zero-value-refused`.
    if trip.stored is ABSENT and not prover.write(new).is_accepted:
        return None
    update = prover.write(new, old)
    return None if update.is_accepted else update.proof(f"At {path_of(field)}, Go {trip}.")
