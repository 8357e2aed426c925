"""Holds a document's value as JSON until it is needed.

A repository's values take ten times the memory of their JSON, and each process that reads one
copies its pages. Unpacked when its turn comes, a value is also in the processor's cache.
"""

from __future__ import annotations

from functools import cached_property

import orjson

from schemas.documents.document import Document
from schemas.json_types import JsonObject, JsonValue

_HEAD = ("apiVersion", "kind", "metadata")


class PackedDocument(Document):
    """One object, and no list of them. A copy by `replace` has its value like any document."""

    _json = b""
    _head: JsonObject | None = None

    @cached_property
    def value(self) -> JsonValue:
        return self.unpacked()

    @property
    def head(self) -> JsonValue:
        return self._head or self.value

    def unpacked(self) -> JsonValue:
        value: JsonValue = orjson.loads(self._json) if self._json else self.value
        return value


def packed(document: Document) -> Document:
    """The same document, packed if it is one object that JSON gives back exactly."""
    value = document.value
    # The reader of blocks gives no infinity, and no value in two places.
    if document.block_text is None or type(value) is not dict or "items" in value:
        return document
    if type(kind := value.get("kind")) is not str or not kind or kind.endswith("List"):
        return document
    try:
        # orjson's own bytes keep a kilobyte to spare.
        written = bytes(memoryview(orjson.dumps(value)))
    except orjson.JSONEncodeError:
        return document
    result = object.__new__(PackedDocument)
    head = {name: value[name] for name in _HEAD if name in value}
    result.__dict__.update(vars(document), _json=written, _head=head)
    del result.__dict__["value"]
    return result
