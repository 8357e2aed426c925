"""The objects in a document: itself, or the items of the lists that wrap them."""

from collections.abc import Iterator
from typing import NamedTuple

from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, text

CRD_KIND = "CustomResourceDefinition"


class Item(NamedTuple):
    """An object's place in its document, with its kind and apiVersion."""

    pointer: Pointer
    kind: str
    api_version: str


def items_in(raw: JsonValue, at: Pointer = (), holder: JsonValue = None) -> Iterator[Item]:
    """Yields the objects in a value. A List, or an array of objects, gives its items."""
    value, holder = mapping(raw), mapping(holder)
    # The API server leaves `kind` and `apiVersion` out of a typed list's items.
    kind = text(value.get("kind")) or text(holder.get("kind")).removesuffix("List")
    if kind.endswith("List") and isinstance(items := value.get("items"), list):
        for index, item in enumerate(items):
            yield from items_in(item, (*at, "items", index), value)
    elif not at and isinstance(raw, list) and all(mapping(item).get("kind") for item in raw):
        for index, item in enumerate(raw):
            yield from items_in(item, (index,))
    else:
        yield Item(at, kind, text(value.get("apiVersion")) or text(holder.get("apiVersion")))
