"""The objects in a document: itself, or the items of the lists that wrap them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from schemas.documents import Pointer
from schemas.model import mapping, text

CRD_KIND = "CustomResourceDefinition"


class Item(NamedTuple):
    pointer: Pointer
    kind: str
    api_version: str


def items_in(raw: Any, at: Pointer = (), holder: Any = None) -> Iterator[Item]:
    value, holder = mapping(raw), mapping(holder)
    # The API server leaves `kind` and `apiVersion` out of a typed list's items.
    kind = text(value.get("kind")) or text(holder.get("kind")).removesuffix("List")
    if kind.endswith("List") and isinstance(value.get("items"), list):
        for index, item in enumerate(value["items"]):
            yield from items_in(item, (*at, "items", index), value)
    elif not at and isinstance(raw, list) and all(mapping(item).get("kind") for item in raw):
        for index, item in enumerate(raw):
            yield from items_in(item, (index,))
    else:
        yield Item(at, kind, text(value.get("apiVersion")) or text(holder.get("apiVersion")))
