"""Searches that are close to one that was made, and that would find something."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from schemas.findings import Finding
from schemas.index.codes import OTHER_SEARCH
from schemas.index.fields import index_kind
from schemas.index.query import FieldQuery, Term
from schemas.model import Kind
from schemas.spelling import nearest

# How many fields a query finds.
Count = Callable[[FieldQuery], int]

_MOST_WORDS = 4
_MOST_STEPS = 12


class Suggestion(NamedTuple):
    query: FieldQuery
    found: int
    message: str

    def finding(self) -> Finding:
        return OTHER_SEARCH.at(self.message)


def as_implied(query: FieldQuery, count: Count) -> Suggestion | None:
    """The fields that inherit the query's markers or have them by default."""
    if not query.markers:
        return None
    other = replace(query, markers=(), implied=(*query.implied, *query.markers))
    if not (found := count(other)):
        return None
    fields = "1 field has" if found == 1 else f"{found:,} fields have"
    message = f"{fields} it by default or inherited. Ask for it as `implied`, and not as `marker`."
    return Suggestion(other, found, message)


def respelt(query: FieldQuery, count: Count, names: Iterable[str]) -> Suggestion | None:
    """The search with the nearest of `names` in place of each word that matches nothing."""
    terms = query.terms
    if not 0 < len(terms) <= _MOST_WORDS:
        return None
    by_lower = {name.lower(): name for name in names}

    def corrected(word: str) -> str:
        alike = (name for name in by_lower if abs(len(name) - len(word)) <= 2)
        close = word.lower() not in by_lower and nearest(word, alike, 0.8)
        return by_lower[close] if close else word

    def mended(term: Term) -> str:
        if count(FieldQuery(search=term.text)):
            return term.text
        return ".".join(map(corrected, term.plain.split(".", _MOST_STEPS)))

    other = replace(query, search=" ".join(map(mended, terms)))
    if other.terms == terms or not (found := count(other)):
        return None
    return Suggestion(other, found, f"Did you mean `{other.search}`?")


def suggestions(query: FieldQuery, count: Count, names: Iterable[str]) -> list[Suggestion]:
    """For a query that found nothing."""
    return [each for each in (as_implied(query, count), respelt(query, count, names)) if each]


def suggestions_in(kinds: Iterable[Kind], query: FieldQuery) -> list[Suggestion]:
    """The same, for kinds that are in memory."""
    if not query.markers and not query.terms:
        return []
    fields = [field for kind in filter(query.matches_kind, kinds) for field in index_kind(kind)[0]]

    def count(other: FieldQuery) -> int:
        terms = other.terms
        return sum(
            other.matches(field) and all(term.rank(field) is not None for term in terms)
            for field in fields
        )

    names = (name for field in fields for name in (field.kind.name, field.search_name))
    return suggestions(query, count, names)
