"""Finds the few items most like a given one, so that many need not each be tried with all."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class SimilarityIndex(Generic[Item]):
    """Items by the words that they contain."""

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
        return list(islice(_each_once(chain.from_iterable(sharing)), most))

    def remove(self, item: Item) -> None:
        for word in self.items.pop(item):
            self._by_word[word].pop(item, None)


def _each_once(items: Iterable[Item]) -> Iterator[Item]:
    seen = set()
    for item in items:
        if item not in seen:
            seen.add(item)
            yield item
