"""What a rule proves its finding with: small objects, and dry runs of them."""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Literal, NamedTuple, Protocol

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.documents import Pointer
from schemas.findings import Proof
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, value_at
from schemas.problems import Problem


class _Choice(Enum):
    ANY = "any valid value"
    ABSENT = "no value"


ANY = _Choice.ANY
ABSENT = _Choice.ABSENT
Wanted = JsonValue | _Choice


class NoExample(Exception):
    """No valid object was found to start from, so the finding is neither proved nor refuted."""


class Sample(NamedTuple):
    """An object, and the place in it of the field that it was built for."""

    object: JsonObject
    at: Pointer

    @property
    def value(self) -> JsonValue:
        return value_at(self.object, self.at)

    def with_value(self, value: Wanted) -> JsonObject:
        """A copy with another value at the field, or with none."""
        if value is ANY:
            return self.object
        for depth in reversed(range(len(self.at))):
            holder, step = value_at(self.object, self.at[:depth]), self.at[depth]
            kept = [] if isinstance(value, _Choice) else [value]
            if isinstance(step, int):
                value = [*sequence(holder)[:step], *kept, *sequence(holder)[step + 1 :]]
            elif kept:
                value = mapping(holder) | {step: kept[0]}
            else:
                value = {name: each for name, each in mapping(holder).items() if name != step}
        return mapping(value)


class Written(NamedTuple):
    """A request, and what the dry run made of it."""

    crd: str
    object: JsonObject
    old: JsonObject | None
    via: Literal["write", "status", "apply", "apply-status"]
    outcome: Literal["accepted", "refused", "conflict"]
    # What the server stores, or would if it accepted the request.
    stored: JsonObject
    errors: list[Problem]
    pruned: list[Pointer]

    @property
    def is_accepted(self) -> bool:
        return self.outcome == "accepted"

    def value_at(self, pointer: Pointer) -> JsonValue:
        return value_at(self.stored, pointer)

    def proof(self, summary: str) -> Proof:
        stored = self.stored if self.is_accepted else None
        errors = tuple(each.message for each in self.errors)
        return Proof(
            summary, self.crd, self.object, self.old, self.outcome, stored, errors, self.via
        )


class Prover(Protocol):
    """Builds and dry-runs objects of one version of a CRD."""

    def sample(self, field: WrittenSchema, value: Wanted = ANY) -> Sample:
        """The least valid object with the field, then given `value` there. Raises `NoExample`."""

    def values(self, field: WrittenSchema) -> Iterator[JsonValue]:
        """Some different values that a string's, number's or boolean's own keywords allow."""

    def pruning(self, field: WrittenSchema, fields: JsonObject) -> Proof:
        """An object is given `fields` at `field`, and loses some. Raises `NoExample` if not."""

    def refusal(self, field: WrittenSchema, value: Wanted = ANY) -> Proof:
        """An object is refused for what it has at `field`. Raises `NoExample` if not."""

    def write(self, value: JsonObject, old: JsonObject | None = None, at: Pointer = ()) -> Written:
        """A create or an update in `value`'s version, of the status if `at` needs that."""

    def apply(self, value: JsonObject, old: JsonObject, at: Pointer = ()) -> Written:
        """A server-side apply, after another manager's apply of `old`."""


# Gives None where the dry run refutes the finding, which is then dropped.
Prove = Callable[[Prover], Proof | None]
