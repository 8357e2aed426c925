"""Dry runs of a version of a CRD, on objects that its model takes but for one field."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.documents import Pointer
from schemas.findings import Proof
from schemas.generators.python.shapes import Refusal, Shape, refusals
from schemas.json_types import JsonObject, JsonValue, mapping, value_at
from schemas.lint.proofs import Sample, Written
from schemas.lint.reviewed import ReviewedVersion
from schemas.linting.prover import DryRunProver
from schemas.problems import LimitReached, object_path
from schemas.review.agreement.values import completed, with_known_parts

# For one version of a kind.
DRY_RUNS = 5_000


class Refused(NamedTuple):
    """A stored object that the model refuses."""

    refusal: Refusal
    # What was put at the field.
    value: JsonValue
    proof: Proof

    @property
    def path(self) -> str:
        return object_path(self.refusal.pointer)


class Trials:
    """Each method raises `NoExample` where no valid object has the field."""

    def __init__(
        self, shape: Shape, version: ReviewedVersion, samples: Sequence[JsonObject]
    ) -> None:
        taken = (each for each in samples if not any(refusals(shape, each)))
        # The project's own objects, which its validators presumably take. The shortest first.
        self._known = sorted(taken, key=lambda each: len(str(each)))
        self._shape, self._prover = shape, DryRunProver(version)
        self._samples: dict[WrittenSchema, Sample] = {}
        self._dry_runs = 0

    def sample(self, field: WrittenSchema) -> Sample:
        """The least valid object with the field and, if it can be, one that the model takes."""
        if field not in self._samples:
            least = self._samples[field] = self._prover.sample(field)
            for whole in self._completions(least.object, least.at, (True, False)):
                if whole == least.object:
                    break
                written = self._write(whole, least.at)
                has_field = value_at(whole, least.at) is not None
                if written.is_accepted and not written.pruned and has_field:
                    self._samples[field] = Sample(whole, least.at)
                    break
        return self._samples[field]

    def _completions(
        self, value: JsonObject, at: Pointer, mending: Iterable[bool]
    ) -> Iterator[JsonObject]:
        """The object with what the model requires, the likeliest to be taken first."""
        for mends in mending:
            whole = completed(self._shape, value, mends)
            known = with_known_parts(self._shape, whole, self._known, at)
            yield from map(mapping, (known, whole) if known != whole else (whole,))

    def holding(self, field: WrittenSchema, key: str, value: JsonValue) -> JsonObject:
        """The sample's object at the field, with one more key."""
        return mapping(self.sample(field).value) | {key: value}

    def refused(
        self, field: WrittenSchema, values: Iterable[JsonValue], key: str = ""
    ) -> Refused | None:
        """The first value at the field that is stored, and refused for itself or for its `key`."""
        for value in values:
            sample = self.sample(field)
            target = (*sample.at, key) if key else sample.at
            # An object without a status is no write of its status.
            at = target if key in mapping(value) else sample.at
            written = self._write(sample.with_value(value), at)
            if not written.is_accepted or written.pruned:
                continue
            before = set(refusals(self._shape, sample.object))
            for each in refusals(self._shape, written.stored):
                # A union is refused as a whole, for whatever is wrong inside it.
                is_above = each not in before and target[: len(each.pointer)] == each.pointer
                if each.pointer == target or is_above:
                    summary = f"It is stored, and the model refuses {object_path(each.pointer)}."
                    return Refused(each, value, written.proof(summary))
        return None

    def pruned(
        self, field: WrittenSchema, holder: Shape, key: str, value: JsonValue
    ) -> Proof | None:
        """Shows that the object at the field, which is a `holder`, loses `key` or a part of it."""
        sample, held = self.sample(field), self.holding(field, key, value)
        target, plain = (*sample.at, key), sample.with_value(held)
        # In a union, only this says which member the object is.
        as_holder = sample.with_value(completed(holder, held, mends=True))
        # The model may require other fields that the server prunes.
        for each in (*self._completions(as_holder, target, (True,)), plain):
            written = self._write(each, target)
            lost = [x for x in written.pruned if x[: len(target)] == target]
            if written.is_accepted and lost:
                return written.proof(f"The server prunes {object_path(lost[0])}.")
        return None

    def _write(self, value: JsonObject, at: Pointer) -> Written:
        self._dry_runs += 1
        if self._dry_runs > DRY_RUNS:
            raise LimitReached(f"It takes more than {DRY_RUNS:,} dry runs.")
        return self._prover.write(value, at=at)
