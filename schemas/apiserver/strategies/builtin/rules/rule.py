"""One thing that the server does at a field, and the conditions under which it does it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from schemas.apiserver.strategies.builtin.rules.value import Scalar, Value, steps_of
from schemas.json_types import JsonValue
from schemas.problems import Problem

# The first four run in this order. The last three mark a field for the walker.
Stage = Literal["default", "prepare", "validate", "warn", "unchecked", "unwarned", "renamed"]
Operation = Literal["create", "update"]
Action = Callable[[Value], Iterable[Problem] | None]

NEWEST = 99


@dataclass(frozen=True)
class Condition:
    """A test of the struct on which a rule is declared, and the words that follow "when"."""

    phrase: str
    holds: Callable[[Value], object]
    # The words for its opposite.
    opposite: str = ""
    # Fields without any one of which it cannot hold.
    needs: tuple[str, ...] = ()

    def __invert__(self) -> Condition:
        phrase = self.opposite or f"it is not so that {self.phrase}"
        return Condition(phrase, lambda owner: not self.holds(owner), self.phrase)

    def __and__(self, other: Condition) -> Condition:
        return Condition(
            f"{self.phrase} and {other.phrase}",
            lambda owner: self.holds(owner) and other.holds(owner),
            f"{(~self).phrase} or {(~other).phrase}",
            self.needs + other.needs,
        )

    def __or__(self, other: Condition) -> Condition:
        return ~(~self & ~other)


def has(path: str) -> Condition:
    """The field is set, even if to a pointer's `false` or 0."""
    first = steps_of(path)[:1]
    return Condition(
        f"{path} is set", lambda owner: owner[path].is_set, f"{path} is not set", first
    )


def equals(path: str, *values: Scalar) -> Condition:
    """The field has one of these values. An absent field equals "", 0 and false."""
    words = either(str(each).lower() if type(each) is bool else str(each) for each in values)
    allowed = (*values, None) if not all(values) else values
    return Condition(
        f"{path} is {words}",
        lambda owner: owner[path].json in allowed,
        f"{path} is not {words}",
        steps_of(path)[:1] if all(values) else (),
    )


def unchanged(path: str) -> Condition:
    """This is an update that leaves the field as it was."""
    return Condition(
        f"an update leaves {path} as it was",
        lambda owner: owner.is_update and not owner[path].changed,
        f"{path} is new or changed",
    )


def either(words: Iterable[str]) -> str:
    """As "a, b or c"."""
    *others, last = (each or '""' for each in words)
    return f"{', '.join(others)} or {last}" if others else last


@dataclass(frozen=True, eq=False)
class Rule:
    """What is done at a field, and a sentence that says so. Each method gives a narrower copy."""

    sentence: str
    stage: Stage
    action: Action
    # Whether it also runs where the field is absent.
    runs_on_absent: bool = False
    # Whether it has nothing to do for a scalar that is there.
    is_for_absent: bool = False
    releases: range = range(NEWEST)
    kinds: tuple[str, ...] = ()
    other_kinds: tuple[str, ...] = ()
    operation: Operation | None = None
    condition: Condition | None = None
    # From the field to the place that the server's error names.
    move: str = ""
    # For a move that depends on the value.
    move_of: Callable[[Value], str] | None = None
    is_lenient: bool = False
    is_function: bool = False
    # A quick test of a field's JSON, which is true only where `action` would find nothing.
    takes: Callable[[JsonValue], object] | None = None
    # A constant default.
    value: JsonValue = None
    # For a rule that forbids changes, the paths below it that may change all the same.
    mutable: tuple[str, ...] | None = None

    def since(self, minor: int) -> Rule:
        """From this release on."""
        return replace(self, releases=range(minor, self.releases.stop))

    def until(self, minor: int) -> Rule:
        """Up to and including this release."""
        return replace(self, releases=range(self.releases.start, minor + 1))

    def only_in(self, *kinds: str) -> Rule:
        """Only in objects of these kinds."""
        return replace(self, kinds=kinds)

    def not_in(self, *kinds: str) -> Rule:
        """Only in objects of other kinds than these."""
        return replace(self, other_kinds=kinds)

    def on(self, operation: Operation) -> Rule:
        """Only on a create, or only on an update."""
        return replace(self, operation=operation)

    def when(self, condition: Condition) -> Rule:
        """Only where the condition holds."""
        return replace(self, condition=self.condition & condition if self.condition else condition)

    def at(self, move: str) -> Rule:
        """With another server path than the field's: `^` goes up, and `.name` down."""
        return replace(self, move=move)

    def even_if_absent(self) -> Rule:
        """Also on the zero value."""
        return replace(self, runs_on_absent=True)

    def lenient(self) -> Rule:
        """Not on an update of an object that breaks this rule already, anywhere."""
        return replace(self, is_lenient=True)

    def taking(self, test: Callable[[JsonValue], object]) -> Rule:
        """With a quick test for the common values that it has nothing against."""
        return replace(self, takes=test)

    def as_warning(self) -> Rule:
        """With a warning in place of each error."""
        return replace(self, stage="warn", sentence=f"{self.sentence[:-1]}, or the server warns.")

    def holds_for(self, kind: str, minor: int) -> bool:
        """Whether the rule is one of this kind's in this release."""
        is_of_kind = kind in self.kinds if self.kinds else kind not in self.other_kinds
        return is_of_kind and minor in self.releases

    @property
    def full_sentence(self) -> str:
        """The sentence with its condition."""
        if not self.condition:
            return self.sentence
        return f"When {self.condition.phrase}: {self.sentence[0].lower()}{self.sentence[1:]}"
