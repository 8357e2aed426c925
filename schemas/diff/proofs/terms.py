"""Conditions as logical terms, and whether one follows from others."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.diff.side_schema import SideSchema

# The sort of term, and then its parts, whose types depend on the sort. Order does not count in
# an `and` or an `or`.
Term = tuple[Any, ...]
# Terms of which at least one holds.
Clause = frozenset[Term]
Item = TypeVar("Item", bound=Hashable)


def constant(value: object) -> Term:
    return "constant", type(value), value


TRUE, FALSE = constant(True), constant(False)
FACTS_TRIED = 32
_ORDERS = ("_<_", "_<=_")


def _joined(name: str, terms: Iterable[Term], neutral: Term, deciding: Term) -> Term:
    members = {each for term in terms for each in members_of(term, name)} - {neutral}
    if deciding in members:
        return deciding
    return (name, frozenset(members)) if len(members) > 1 else next(iter(members), neutral)


def members_of(term: Term, name: str) -> Collection[Term]:
    return frozenset(term[1]) if term[0] == name else (term,)


def all_of(terms: Iterable[Term]) -> Term:
    return _joined("and", terms, TRUE, FALSE)


def any_of(terms: Iterable[Term]) -> Term:
    return _joined("or", terms, FALSE, TRUE)


def negated(term: Term) -> Term:
    if term in (TRUE, FALSE):
        return constant(term == FALSE)
    if term[0] in ("and", "or"):
        return (any_of if term[0] == "and" else all_of)(map(negated, term[1]))
    return term[1] if term[0] == "negated" else ("negated", term)


def clauses(term: Term) -> list[Clause]:
    parts = () if term == TRUE else members_of(term, "and")
    return [frozenset(members_of(part, "or")) for part in parts]


def follows(wanted: Iterable[Clause], facts: Collection[Clause]) -> bool:
    """Whether each wanted clause is implied by one of the facts."""
    return all(
        any(fact <= clause for fact in facts)
        or any(_implies(("or", fact), ("or", clause)) for fact in facts)
        for clause in wanted
    )


class SimilarityIndex(Generic[Item]):
    """Finds the few items most like a given one, so that each need not be tried with all."""

    def __init__(self, words_by_item: dict[Item, list[str]]) -> None:
        self.items = words_by_item
        self._by_word: dict[str, dict[Item, None]] = {}
        for item, words in words_by_item.items():
            for word in words:
                self._by_word.setdefault(word, {})[item] = None

    def nearest(self, words: Iterable[str], most: int) -> list[Item]:
        """Every item if there are few, and otherwise those that share the rarest words."""
        if len(self.items) <= most:
            return list(self.items)
        sharing = sorted((self._by_word.get(word, {}) for word in sorted(set(words))), key=len)
        # The first `most` of each group are enough, as fewer than that can be repeats.
        return list(dict.fromkeys(item for each in sharing for item in islice(each, most)))[:most]

    def remove(self, item: Item) -> None:
        for word in self.items.pop(item):
            self._by_word[word].pop(item, None)


class Facts:
    """Any number of clauses that hold. A goal is tried against those that are most like it."""

    def __init__(self, facts: Iterable[Clause]) -> None:
        self._index = SimilarityIndex({fact: list(_words(fact)) for fact in facts})

    def imply(self, wanted: Iterable[Clause]) -> bool:
        return all(
            clause in self._index.items
            or follows([clause], self._index.nearest(_words(clause), FACTS_TRIED))
            for clause in wanted
        )


def _words(term: object) -> Iterator[str]:
    if isinstance(term, tuple | frozenset):
        for part in term:
            yield from _words(part)
    else:
        yield str(term)


def _implies(fact: Term, goal: Term) -> bool:
    """Whether the goal is true, and gives no error, wherever the fact is true."""
    if fact in (goal, FALSE) or goal == TRUE:
        return True
    if fact[0] == "or":
        return all(_implies(each, goal) for each in fact[1])
    if goal[0] == "and":
        return all(_implies(fact, each) for each in goal[1])
    if goal[0] == "or" and (fact in goal[1] or any(_implies(fact, each) for each in goal[1])):
        return True
    if fact[0] == "and":
        # Alternatives of the goal were tried above, each against the whole fact.
        return any(_implies(each, goal) for each in fact[1] if goal[0] != "or" or each[0] == "or")
    if fact[0] in _ORDERS and goal[0] in _ORDERS:
        return _is_within(fact, goal)
    if fact[0] != goal[0]:
        return False
    if fact[0] == "fold":
        # all() and exists() hold more often as their test does.
        is_quantifier = fact[2] in (TRUE, FALSE) and fact[:3] + fact[4:] == goal[:3] + goal[4:]
        return is_quantifier and _implies(fact[3], goal[3])
    if fact[0] == "choice":
        return fact[1] == goal[1] and all(map(_implies, fact[2:4], goal[2:4]))
    if fact[0] == "property":
        return fact[1] == goal[1] and _implies(fact[2], goal[2])
    return fact[0] == "enum" and bool(fact[1]) and fact[1] <= goal[1]


def _is_within(fact: Term, goal: Term) -> bool:
    """For two bounds on one value. The lesser side of each is written first."""
    for value, bound, sign in ((1, 2, 1), (2, 1, -1)):
        old, new = fact[bound], goal[bound]
        is_numeric = old[:2] == new[:2] and old[:2] in (("constant", int), ("constant", float))
        if fact[value] == goal[value] and is_numeric:
            return bool((sign * old[2], fact[0] == "_<=_") <= (sign * new[2], goal[0] == "_<=_"))
    return False


class StoredPart(NamedTuple):
    """A part of an object that was stored by the old schema, and is read by the new one."""

    old: SideSchema
    new: SideSchema

    def has(self, name: str) -> Term | None:
        """TRUE if every such object has the field, FALSE if none has, and otherwise None."""
        old, new = self.old.field(name), self.new.field(name)
        if old and name in self.old.required and not old.nullable:
            return TRUE
        is_filled = new is not None and new.default is not None
        # At the top of a resource these are kept without being declared.
        is_absent = old is None and not is_filled and name not in RESOURCE_FIELDS
        return FALSE if is_absent else None

    def below(self, step: str) -> StoredPart | None:
        old, new = self.old.below(step), self.new.below(step)
        return StoredPart(old, new) if old and new else None
