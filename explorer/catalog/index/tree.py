"""A part's paths, as a tree. It answers for every path what `Term.rank` asks of one."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.catalog.index.columns import Flags, Found, Numbers, Sections, Texts, flags_at, numbers
from schemas import paths
from schemas.index.query import Rank

Ranks = NDArray[np.uint8]
NO_RANK = len(Rank)


def ranks_where(flags: Flags, rank: Rank) -> Ranks:
    return NO_RANK - flags.view(np.uint8) * np.uint8(NO_RANK - rank)


class PathTree:
    def __init__(self, sections: Sections) -> None:
        levels = numbers(sections, "node.level")
        # With each level's nodes together, a match passes down a level in one step.
        order = levels.argsort(kind="stable")
        self.renumbered = np.empty_like(order)
        self.renumbered[order] = np.arange(len(order))
        self._parents = self.renumbered[numbers(sections, "node.parent")[order]]
        self._steps = numbers(sections, "node.step")[order]
        self._levels = list(pairwise(np.bincount(levels).cumsum().tolist()))
        self._texts, self._words = Texts(sections, "step.text"), Texts(sections, "step.words")
        self._plain, self._names = numbers(sections, "step.plain"), numbers(sections, "step.name")

    def __len__(self) -> int:
        return len(self._parents)

    def names(self) -> list[str]:
        """Every step of a path, as it is spelt."""
        texts = self._texts.at(np.arange(len(self._texts)))
        return [paths.plain(text.decode()) for text in texts]

    def depths(self) -> NDArray[np.uint32]:
        depths = np.zeros(len(self), np.uint32)
        for level, (start, end) in enumerate(self._levels, 1):
            depths[start:end] = level
        depths[self.nodes_of(paths.ROOT)] = 0
        return depths

    def paths_of(self, nodes: Numbers) -> list[str]:
        columns = []
        while nodes.any():
            columns.append(self._steps[nodes])
            nodes = self._parents[nodes]
        if not columns:
            return []
        steps = np.stack(columns[::-1], axis=1)
        used = np.unique(steps)
        texts = dict(zip(used.tolist(), self._texts.at(used), strict=True))
        return [b".".join([texts[n] for n in row if n]).decode() for row in steps.tolist()]

    def nodes_of(self, path: str) -> Numbers:
        """The nodes of exactly this path, brackets and case included."""
        nodes = np.zeros(1, np.intp)
        segments = path.split(".")
        if len(segments) > len(self._levels):
            return nodes[:0]
        for segment, (start, end) in zip(segments, self._levels, strict=False):
            below = start + np.isin(self._parents[start:end], nodes).nonzero()[0]
            nodes = below[self._texts.find(segment).whole[self._steps[below]]]
        return nodes

    def ranks(self, wanted: str, by_name: bool) -> Ranks | None:
        """How each node's plain path, and perhaps its name, holds some text in lower case."""
        found = self._words.find(wanted)
        ranks = self._spanning(wanted.split(".")) if "." in wanted else self._within_a_step(found)
        if by_name and found:
            of_word = ranks_where(found.within, Rank.IN_NAME)
            of_word[found.whole] = Rank.NAME
            of_node = of_word.take(self._names).take(self._steps)
            return of_node if ranks is None else np.minimum(ranks, of_node)
        return ranks

    def _within_a_step(self, found: Found) -> Ranks | None:
        if not found or not self._levels:
            return None
        ranks = self._passed_down(found.within.take(self._plain).take(self._steps))
        top = np.arange(*self._levels[0])
        ranks[top[found.whole[self._words_at(top)]]] = Rank.NAME
        return ranks

    def _spanning(self, pieces: list[str]) -> Ranks | None:
        """Text with dots in it is the end of one step, whole steps, and the start of another."""
        fitting = last = self._words.find(pieces[-1])
        above = ends = last.starting.take(self._plain).take(self._steps).nonzero()[0]
        for place in reversed(range(len(pieces) - 1)):
            above, fitting = self._parents[above], self._words.find(pieces[place])
            kept = (fitting.whole if place else fitting.ending)[self._words_at(above)] & (above > 0)
            ends, above = ends[kept], above[kept]
            if not len(ends):
                return None
        ranks = self._passed_down(flags_at(ends, len(self)))
        is_whole = fitting.whole[self._words_at(above)] & last.whole[self._words_at(ends)]
        ranks[ends[is_whole & (self._parents[above] == 0)]] = Rank.NAME
        return ranks

    def _words_at(self, nodes: Numbers) -> Numbers:
        return self._plain[self._steps[nodes]]

    def _passed_down(self, matches: Flags) -> Ranks:
        for start, end in self._levels[1:]:
            matches[start:end] |= matches.take(self._parents[start:end])
        return ranks_where(matches, Rank.IN_PATH)
