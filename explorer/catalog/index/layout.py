"""A stored part of the index: a line of JSON that names its sections, then those, compressed."""

import sys
import zlib
from array import array
from collections.abc import Iterable
from itertools import accumulate

import orjson

# Raise this when the layout changes, or what the engine says of a field. Each release is then
# indexed again from its stored documents.
VERSION = 4
SEPARATOR = b"\n"


class Packer:
    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._compressor = zlib.compressobj(1)
        self._compressed: list[bytes] = []

    def numbers(self, name: str, values: Iterable[int]) -> None:
        column = array("I", values)
        if sys.byteorder == "big":
            column.byteswap()
        self._add(name, column.tobytes())

    def texts(self, name: str, values: Iterable[bytes]) -> None:
        texts = list(values)
        self.numbers(f"{name}.starts", accumulate((len(text) + 1 for text in texts), initial=0))
        self._add(name, SEPARATOR.join([*texts, b""]))

    def lists(self, name: str, values: Iterable[Iterable[int]]) -> None:
        joined, starts = array("I"), [0]
        for each in values:
            joined.extend(each)
            starts.append(len(joined))
        self.numbers(f"{name}.starts", starts)
        self.numbers(name, joined)

    def json(self, name: str, value: object) -> None:
        self._add(name, orjson.dumps(value))

    def _add(self, name: str, data: bytes) -> None:
        self._sizes[name] = len(data)
        self._compressed.append(self._compressor.compress(data))

    def packed(self) -> bytes:
        header = orjson.dumps(self._sizes) + SEPARATOR
        return b"".join([header, *self._compressed, self._compressor.flush()])


def sections_of(packed: bytes) -> dict[str, bytes]:
    header, _, compressed = packed.partition(SEPARATOR)
    sizes: dict[str, int] = orjson.loads(header)
    data = zlib.decompress(compressed, bufsize=sum(sizes.values()))
    return {
        name: data[end - size : end]
        for (name, size), end in zip(sizes.items(), accumulate(sizes.values()), strict=True)
    }
