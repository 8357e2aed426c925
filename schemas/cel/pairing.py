"""Pairs the values of an update with their old selves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from schemas.cel import structure
from schemas.cel.runtime.objects import identical
from schemas.cel.structure import Schema, part
from schemas.extensions import LIST_KEYS, LIST_TYPE


def old_items(schema: Schema, old: Any) -> Callable[[Any], Any]:
    """Finds the old self of a list's item, or None. Only the items of a map list have one."""
    names = [*map(str, structure.listed(schema, LIST_KEYS))]
    if schema.get(LIST_TYPE) != "map" or not names or not isinstance(old, list):
        return lambda item: None

    def key(item: Any) -> Any:
        parts = [item.get(name) for name in names] if isinstance(item, dict) else [None]
        is_whole = all(isinstance(each, str | int | float) for each in parts)
        return tuple((type(each), each) for each in parts) if is_whole else object()

    by_key = {key(each): each for each in reversed(old)}
    return lambda item: by_key.get(key(item))


class Pair(NamedTuple):
    new: Any
    old: Any
    schema: Schema

    def field(self, name: str) -> Pair | None:
        if not all(isinstance(each, dict) and name in each for each in (self.new, self.old)):
            return None
        schema = part(part(self.schema, "properties") or {}, name)
        schema = part(self.schema, "additionalProperties") if schema is None else schema
        return None if schema is None else Pair(self.new[name], self.old[name], schema)

    def item(self, new: Any, old: Any) -> Pair | None:
        return None if old is None else Pair(new, old, part(self.schema, "items") or {})

    def is_unchanged(self) -> bool:
        """A field that the schema does not declare counts as changed; a map list's order not."""
        new, old = self.new, self.old
        if isinstance(new, dict) and isinstance(old, dict):
            parts = map(self.field, new)
        elif (
            isinstance(new, list) and isinstance(old, list) and self.schema.get(LIST_TYPE) == "map"
        ):
            parts = map(self.item, new, map(old_items(self.schema, old), new))
        else:
            return identical(new, old)
        return len(new) == len(old) and all(each and each.is_unchanged() for each in parts)
