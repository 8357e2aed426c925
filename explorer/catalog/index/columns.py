"""The three shapes of section, read back: numbers, texts, and lists of numbers."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Sections = Mapping[str, bytes]

_SCANNED = 3
# A list this long is quicker to copy as a slice than number by number.
_LONG_LIST = 200


def uint32s(sections: Sections, name: str) -> NDArray[np.uint32]:
    return np.frombuffer(sections[name], "<u4")


def numbers(sections: Sections, name: str) -> Numbers:
    """Twice the stored size, but numpy would otherwise widen them for every look-up."""
    return uint32s(sections, name).astype(np.intp)


def flags_at(places: NDArray[np.integer], size: int) -> Flags:
    flags = np.zeros(size, bool)
    flags[places] = True
    return flags


def spans(starts: Numbers, chosen: Numbers) -> Numbers:
    """Every number from `starts[n]` up to `starts[n + 1]`, for each chosen n."""
    first = starts[chosen]
    lengths = starts[chosen + 1] - first
    found = np.repeat(first - (lengths.cumsum() - lengths), lengths)
    found += np.arange(len(found))
    return found


class Texts:
    def __init__(self, sections: Sections, name: str) -> None:
        self._data = sections[name]
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._starts = numbers(sections, f"{name}.starts")

    def __len__(self) -> int:
        return len(self._starts) - 1

    def at(self, places: NDArray[np.integer]) -> list[bytes]:
        starts, ends = self._starts[places].tolist(), self._starts[places + 1].tolist()
        return [self._data[start : end - 1] for start, end in zip(starts, ends, strict=True)]

    def find(self, wanted: str) -> "Found":
        """Where `wanted` has a line break, which also parts the texts, only `whole` holds."""
        needle = wanted.encode(errors="surrogatepass")
        return Found(self._starts, self._places(needle), len(needle))

    def _places(self, needle: bytes) -> Numbers:
        data, room = self._bytes, max(len(self._bytes) - len(needle), 0)
        fits = np.ones(room, bool)
        # Comparing every byte is quicker than listing many places, so the first few do that.
        for offset, byte in enumerate(needle[:_SCANNED]):
            fits &= data[offset : offset + room] == byte
        places = fits.nonzero()[0]
        for offset, byte in enumerate(needle[_SCANNED:], _SCANNED):
            if not len(places):
                break
            places = places[data[offset:].take(places) == byte]
        return places


class Found:
    """The texts that hold something: anywhere, at their start, at their end, or as their whole."""

    def __init__(self, starts: Numbers, places: Numbers, length: int) -> None:
        self._starts, self._places, self._length = starts, places, length
        self._owners = starts.searchsorted(places, "right") - 1
        self.within = flags_at(self._owners, len(starts) - 1)

    def __bool__(self) -> bool:
        return bool(len(self._places))

    @cached_property
    def starting(self) -> Flags:
        return self._owners_where(self._starts[self._owners] == self._places)

    @cached_property
    def ending(self) -> Flags:
        return self._owners_where(self._starts[self._owners + 1] - 1 == self._places + self._length)

    @cached_property
    def whole(self) -> Flags:
        starts, ends = self._starts[self._owners], self._starts[self._owners + 1] - 1
        return self._owners_where((starts == self._places) & (ends - starts == self._length))

    def _owners_where(self, chosen: Flags) -> Flags:
        return flags_at(self._owners[chosen], len(self.within))


class Lists:
    def __init__(self, sections: Sections, name: str) -> None:
        self.values = uint32s(sections, name)
        self.starts = numbers(sections, f"{name}.starts")

    def __getitem__(self, place: int) -> NDArray[np.uint32]:
        return self.values[self.starts[place] : self.starts[place + 1]]

    def union(self, chosen: Numbers, size: int) -> Flags:
        """Which of `size` numbers are in any of the chosen lists."""
        is_long = self.starts[chosen + 1] - self.starts[chosen] > _LONG_LIST
        short = self.values.take(spans(self.starts, chosen[~is_long]))
        long = [self[place] for place in chosen[is_long].tolist()]
        return flags_at(np.concatenate([short, *long], dtype=np.intp), size)
