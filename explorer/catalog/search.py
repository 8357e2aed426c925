"""Searches stored releases for fields, with the results and order of `find_fields`."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from explorer.catalog.index.columns import Numbers
from explorer.catalog.index.labels import Label
from explorer.catalog.index.matching import Matches
from explorer.catalog.index.part import Part
from explorer.catalog.index.stored import PARTS
from explorer.catalog.kinds import engine_kinds, kinds_of, releases_in
from explorer.models import Release
from schemas.codes import NOT_FOUND
from schemas.findings import NotFound
from schemas.index.query import FieldQuery, find_declarations
from schemas.index.suggestions import Suggestion, respelt, suggestions
from schemas.json_types import JsonObject

_FACETS = ("marker", "implied", "key", "type", "source", "kind", "merge", "immutable")
_FACET_SIZE = 12
_ROWS_AT_ONCE = 2000
_ATTEMPTS = 3


class _Found(NamedTuple):
    release: Release
    matches: Matches


class FieldSearch:
    """The fields that match a query, as a sequence that a paginator can count and slice.

    It keeps to the releases that it began with, whatever is imported or removed meanwhile.
    """

    def __init__(
        self,
        query: FieldQuery,
        references: Sequence[str] = (),
        *,
        auxiliary: bool = True,
        current_only: bool = False,
        descriptions: bool = False,
    ) -> None:
        self.query, self.references = query, references
        self._auxiliary, self._descriptions = auxiliary, descriptions
        self._parts = _parts_in(references, current_only)

    @cached_property
    def _found(self) -> list[_Found]:
        found = [
            _Found(release, Matches(part, self.query, self._auxiliary))
            for release, part in self._parts
        ]
        return [each for each in found if len(each.matches.rows)]

    def count(self) -> int:
        return sum(len(each.matches.rows) for each in self._found)

    __len__ = count

    def __getitem__(self, part: slice) -> list[JsonObject]:
        start, stop, _ = part.indices(self.count())
        owners, rows = self._first(stop)
        return self._json(owners[start:], rows[start:])

    def __iter__(self) -> Iterator[JsonObject]:
        owners, rows = self._first(self.count())
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            chunk = slice(start, start + _ROWS_AT_ONCE)
            yield from self._json(owners[chunk], rows[chunk])

    def _first(self, count: int) -> tuple[Numbers, Numbers]:
        """The first results, each as a place in `_found` and a row there."""
        if not count:
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        rows, tiers = zip(*(each.matches.first(count) for each in self._found), strict=True)
        owners = np.repeat(np.arange(len(rows)), [len(each) for each in rows])
        if len(rows) == 1:
            return owners, rows[0]
        order = np.lexsort((self._kind_places(rows), np.concatenate(tiers)))[:count]
        return owners[order], np.concatenate(rows)[order]

    def _kind_places(self, rows: Sequence[Numbers]) -> Numbers:
        """For each row of each part, the place of its kind among those of all the parts."""
        keys: list[str] = []
        entries = []
        for (_, matches), own in zip(self._found, rows, strict=True):
            kinds, entry = np.unique(matches.part.kinds_of(own), return_inverse=True)
            entries.append(entry + len(keys))
            keys += [matches.part.kinds[kind].sort_key for kind in kinds.tolist()]
        # The sort is stable, so the releases' order settles ties.
        places = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
        return places[np.concatenate(entries)]

    def _json(self, owners: Numbers, rows: Numbers) -> list[JsonObject]:
        fields = {}
        for owner in set(owners.tolist()):
            release, matches = self._found[owner]
            origin = {"source": str(release.source), "release": release.name}
            own = matches.part.fields_json(rows[owners == owner], self._descriptions)
            fields[owner] = iter([field | origin for field in own])
        return [next(fields[owner]) for owner in owners.tolist()]

    def declarations(self) -> list[JsonObject]:
        query = self.query
        return [
            row | {"source": str(release.source), "release": release.name}
            for release in sorted(
                releases_in(self.references), key=lambda x: (str(x.source), x.name)
            )
            if (kinds := engine_kinds(kinds_of([release], query.kind, query.api_version)))
            for row in find_declarations(kinds, query)
        ]

    def count_of(self, query: FieldQuery) -> int:
        """How many fields another query finds in the same releases."""
        return sum(len(Matches(part, query, self._auxiliary).rows) for _, part in self._parts)

    def kind_aliases(self) -> Iterator[tuple[str, Collection[str]]]:
        parts = self._parts if self.query.kind else ()
        return ((kind.name, kind.aliases) for _, part in parts for kind in part.kinds)

    def respelt(self) -> Suggestion | None:
        return respelt(self.query, self.count_of, self._names())

    def suggestions(self) -> list[Suggestion]:
        return suggestions(self.query, self.count_of, self._names())

    def _names(self) -> Iterator[str]:
        for _, part in self._parts:
            yield from (kind.name for kind in part.kinds)
            yield from part.tree.names()

    def facets(self) -> dict[str, list[JsonObject]]:
        """For each parameter, the values that would narrow the search, and to how many fields."""
        labels: Counter[Label] = Counter()
        kinds: Counter[str] = Counter()
        for release, matches in self._found:
            labels.update(matches.part.facet_counts(matches.rows))
            labels["source", str(release)] += len(matches.rows)
            kinds.update(matches.part.kind_counts(matches.rows))
        labels.update({("kind", name): count for name, count in _leading(kinds).items()})
        facets: dict[str, list[JsonObject]] = {name: [] for name in _FACETS}
        # A marker alone comes before any with a value.
        for label in sorted(labels, key=lambda label: (len(label), -labels[label], label)):
            facets[label[0]].append({"value": "=".join(label[1:]), "count": labels[label]})
        return facets | {name: facets[name][:_FACET_SIZE] for name in ("key", "kind")}


def _leading(counts: Mapping[str, int]) -> dict[str, int]:
    least = min(nlargest(_FACET_SIZE, counts.values()), default=0)
    return {name: count for name, count in counts.items() if count >= least}


def _parts_in(references: Sequence[str], current_only: bool) -> list[tuple[Release, Part]]:
    for _ in range(_ATTEMPTS):
        releases = [each for each in releases_in(references) if each.current or not current_only]
        parts = PARTS.of(releases)
        # Otherwise one was deleted just now, and what has taken its place must be looked up.
        if len(parts) == len(releases):
            return [(release, part) for release in releases for part in parts[release]]
    raise NotFound(NOT_FOUND.at("The releases are being replaced faster than they can be read."))
