"""Holds a document's value as JSON until it is needed.

A repository's values take ten times the memory of their JSON, and each process that reads one
copies its pages. Unpacked when its turn comes, a value is also in the processor's cache.
"""

from __future__ import annotations

from functools import cached_property
from sys import intern
from typing import Any

import orjson

from schemas.documents.document import Document, Head, head_of
from schemas.json_types import JsonValue

# A value's JSON and head, the first and last line of the value, its text, and the text's line.
Packet = tuple[bytes, str, str, str, int, int, str, int]


class PackedDocument(Document):
    """One object, and no list of them. A copy by `replace` has its value like any document."""

    _json = b""

    @cached_property
    def value(self) -> JsonValue:
        return self.unpacked()

    def may_hold(self, word: bytes) -> bool:
        return word in self._json or not self._json

    def unpacked(self) -> JsonValue:
        value: JsonValue = orjson.loads(self._json) if self._json else self.value
        return value


def packed(document: Document) -> Document | Packet:
    """A tuple, which is quick to pickle, if it is one object that JSON gives back exactly."""
    # The reader of blocks gives no infinity, no value in two places, and no finding.
    if document.block_text is not document.text or not (head := head_of(document.value)):
        return document
    try:
        # orjson's own bytes keep a kilobyte to spare.
        written = bytes(memoryview(orjson.dumps(document.value)))
    except orjson.JSONEncodeError:
        return document
    api_version, kind, name = head
    place = document.line, document.end_line, document.text, document.text_line
    return written, intern(api_version), intern(kind), name, *place


def document_of(packet: Packet, file: str) -> Document:
    # The class's own `__init__` would ask for the value.
    made: Any = object.__new__(PackedDocument)
    made._json, api_version, kind, name, made.line, made.end_line, text, made.text_line = packet
    made.head, made.file = Head(api_version, kind, name), file
    made.text = made.block_text = text
    document: Document = made
    return document
