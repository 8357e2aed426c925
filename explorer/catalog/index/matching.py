"""A `FieldQuery` over a part's columns. It finds and ranks what the engine's `find_fields` does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.catalog.index.columns import Flags, Numbers, flags_at, spans
from explorer.catalog.index.labels import labels_wanted
from explorer.catalog.index.part import REMOTENESS_BITS, Part
from explorer.catalog.index.tree import NO_RANK, Ranks, ranks_where
from schemas.index.query import FieldQuery, Rank, Term

# While more than one row in this many is left, whole columns are quicker than chosen rows.
_SPARSE = 4


class Matches:
    """The rows that match, in the part's order, and the sum of each one's ranks."""

    def __init__(self, part: Part, query: FieldQuery, auxiliary: bool) -> None:
        self.part, self._is_ranked = part, bool(query.terms)
        # None stands for every row.
        self._rows = _rows_of_kinds(part, query)
        size = len(part if self._rows is None else self._rows)
        self._left = np.ones(size, bool) if auxiliary else self._of(part.field_is_ordinary).copy()
        self._scores = np.zeros(size, np.min_scalar_type(NO_RANK * len(query.terms)))
        if size and (labels := labels_wanted(query)):
            self._keep(part.profiles_with(labels).take(self._of(part.field_profiles)))
        if size and query.path:
            nodes = flags_at(part.tree.nodes_of(query.path), len(part.tree))
            self._keep(nodes.take(self._of(part.field_nodes)))
        # A long word is likelier to be rare, and to leave less for the others to do.
        for term in sorted(query.terms, key=lambda term: -len(term.text)):
            if len(self._left):
                ranks = self._ranks(term)
                self._scores += ranks
                self._keep(ranks < NO_RANK)
        self.rows = self._compact()

    def _of(self, column: NDArray[Any]) -> NDArray[Any]:
        return column if self._rows is None else column.take(self._rows)

    def _keep(self, flags: Flags) -> None:
        self._left &= flags
        if np.count_nonzero(self._left) * _SPARSE < len(self._left):
            self._compact()

    def _compact(self) -> Numbers:
        kept = self._left.nonzero()[0]
        self._rows = kept if self._rows is None else self._rows.take(kept)
        self._scores, self._left = self._scores.take(kept), np.ones(len(kept), bool)
        return self._rows

    def _ranks(self, term: Term) -> Ranks:
        """`Term.rank` for each row. The best of the ways in which a field matches is its rank."""
        part, wanted = self.part, term.plain.lower()
        ranks = np.full(len(self._left), NO_RANK, np.uint8)
        if (of_node := part.tree.ranks(wanted, by_name=True)) is not None:
            ranks = of_node.take(self._of(part.field_nodes))
        if (described := part.descriptions_with(term.text.lower(), self._rows)) is not None:
            of_description = ranks_where(described, Rank.IN_DESCRIPTION)
            np.minimum(ranks, of_description.take(self._of(part.field_descriptions)), out=ranks)
        if (typed := part.profiles_with([("named-type", wanted)])).any():
            of_profile = ranks_where(typed, Rank.IN_NAME)
            np.minimum(ranks, of_profile.take(self._of(part.field_profiles)), out=ranks)
        alias, path = term.kind_and_path or ("", "")
        kinds = part.kinds_by_alias.get(alias)
        if kinds and (of_node := part.tree.ranks(path.lower(), by_name=False)) is not None:
            nodes = self._of(part.field_nodes)
            for span in map(self._span, kinds):
                ranks[span] = np.minimum(ranks[span], of_node.take(nodes[span]))
        named = (*part.kinds_by_alias.get(wanted, ()), *part.kinds_by_api.get(wanted, ()))
        for span in map(self._span, named):
            ranks[span] = np.minimum(ranks[span], np.uint8(Rank.KIND_ALIAS))
        for kind in part.kinds_by_alias.get(term.text.lower(), ()):
            if part.kinds[kind].name == term.text:
                ranks[self._span(kind)] = Rank.KIND_AS_SPELT
        return ranks

    def _span(self, kind: int) -> slice:
        """Where a kind's fields are among the rows that are left."""
        bounds = self.part.kind_starts[kind : kind + 2]
        return slice(*(bounds if self._rows is None else self._rows.searchsorted(bounds)))

    def first(self, count: int) -> tuple[Numbers, Numbers]:
        """The first rows in the order of the results, and each one's tier: lower comes first."""
        if not self._is_ranked or not count:
            return self.rows[:count], np.zeros(min(count, len(self.rows)), np.intp)
        rows, scores = _lowest(self._scores, count, self.rows, self._scores)
        tiers = scores.astype(np.intp) << REMOTENESS_BITS | self.part.field_remoteness.take(rows)
        rows, tiers = _lowest(tiers, count, rows, tiers)
        order = tiers.argsort(kind="stable")[:count]
        return rows[order], tiers[order]


def _lowest(keys: NDArray[Any], count: int, *columns: NDArray[Any]) -> list[NDArray[Any]]:
    """The columns where the keys are among the `count` lowest, or tie with one that is."""
    if len(keys) <= count:
        return list(columns)
    if keys.itemsize == 1:
        # There are few scores, and counting is many times quicker than partitioning bytes.
        highest = keys.min()
        while np.count_nonzero(keys <= highest) < count:
            highest += 1
    else:
        highest = np.partition(keys, count - 1)[count - 1]
    kept = (keys <= highest).nonzero()[0]
    return [column.take(kept) for column in columns]


def _rows_of_kinds(part: Part, query: FieldQuery) -> Numbers | None:
    if not query.kind and not query.api_version:
        return None
    named = part.kinds_by_alias.get(query.kind.lower(), []) if query.kind else None
    group, slash, version = query.api_version.rpartition("/")
    chosen = [
        place
        for place in (range(len(part.kinds)) if named is None else named)
        if not query.api_version
        or (
            part.kinds[place].version == version and (not slash or part.kinds[place].group == group)
        )
    ]
    return spans(part.kind_starts, np.array(chosen, np.intp))
