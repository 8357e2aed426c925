"""Removes the nulls that the schema neither allows nor replaces with a default."""

from typing import Any

from schemas.documents import Pointer
from schemas.structural.node import Node
from schemas.structural.walking import containers


def drop_nulls(value: Any, root: Node) -> list[Pointer]:
    """Changes `value`. A null in a list stays, for validation to refuse."""
    dropped = []
    for holder, node, at in containers(value, root):
        if isinstance(holder, dict) and None in holder.values():
            for name in [name for name, child in holder.items() if child is None]:
                field = node.field(name)
                is_wanted = field and field.lists_null and name in node.required
                if field and not (field.nullable or is_wanted) and field.default is None:
                    del holder[name]
                    dropped.append((*at, name))
    return dropped
