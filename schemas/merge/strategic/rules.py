"""What the struct tags of a built-in kind say about a field, read from its OpenAPI markers."""

from dataclasses import dataclass

from schemas.documents import Pointer
from schemas.extensions import LIST_KEYS, PATCH_MERGE_KEY, PATCH_STRATEGY
from schemas.json_types import JsonObject, sequence, text
from schemas.merge.strategic.codes import UNMERGEABLE
from schemas.merge.strategic.values import refusal
from schemas.structural.node import Node

# The one key with a default. OpenAPI v2 documents do not publish it.
_KEY_DEFAULTS = {"protocol": "TCP"}


@dataclass(frozen=True, slots=True)
class PatchMeta:
    """How strategic merge treats one field that is an object or a list."""

    # Of the object, or of the list's items.
    node: Node
    strategies: tuple[str, ...]
    key: str
    # What else it takes to tell items apart, which strategic merge does not look at.
    other_keys: tuple[str, ...]

    def rest_of_identity(self, item: JsonObject) -> JsonObject:
        """An item's values for `other_keys`."""
        return {name: item.get(name) or _KEY_DEFAULTS.get(name) for name in self.other_keys}


def rule_for(parent: Node, name: str, container: type, at: Pointer) -> PatchMeta:
    """The rule for a field that is an object, or a list, on both sides."""
    fields = parent.properties
    if not fields:
        message = (
            "Both sides have a value here, and objects and lists inside a map or free-form data "
            "cannot be merged. Put `$patch: replace` in the parent, or use a JSON merge patch."
        )
        raise refusal(UNMERGEABLE, at, message)
    # Go finds a struct's field whatever its case.
    alike = (each for known, each in fields.items() if known.lower() == name.lower())
    declared = fields.get(name) or next(alike, None)
    if declared is None:
        message = (
            "The kind has no such field, so kubectl cannot tell how to merge its two values. An "
            "API server would not have stored the field."
        )
        raise refusal(UNMERGEABLE, at, message)
    # A tag is on a field, so a marker beside a $ref counts and one on the type does not.
    strategies = tuple(text(declared.written.get(PATCH_STRATEGY)).split(","))
    key = text(declared.written.get(PATCH_MERGE_KEY))
    others = tuple(text(each) for each in sequence(declared.written.get(LIST_KEYS)) if each != key)
    if container is list:
        if declared.type != "array":
            raise refusal(UNMERGEABLE, at, "The field is not a list in this kind.")
        declared = declared.items or Node({})
    return PatchMeta(declared, strategies, key, others)
