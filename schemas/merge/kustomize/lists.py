"""Merges the lists that have a merge strategy.

Each identity found in either list is merged once, the patch's first. The base's items are then laid
over that result. That second step is harmless while every item has all its keys and no two are
alike; otherwise it loses items and undoes patches, and this module does so too.

Upstream: sigs.k8s.io/kustomize/kyaml/yaml/walk (associative_sequence.go)
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import (
    List,
    Map,
    Scalar,
    YamlNode,
    child,
    is_blank,
    is_null,
    text_at,
)

# The text of each key, empty where an item lacks it. In a set, the item's own text.
Identity = tuple[str, ...]
MergeItem = Callable[[YamlNode | None, YamlNode | None], YamlNode | None]


@dataclass(frozen=True, slots=True)
class Keys:
    """The fields that identify the items of a list. A set of scalars has none."""

    names: tuple[str, ...]

    def identity(self, item: YamlNode) -> Identity:
        return tuple(text_at(item, name) for name in self.names) or (item.text,)

    def are_unique(self, items: list[YamlNode]) -> bool:
        """Whether each item has a whole identity, and its own."""
        identities = {self.identity(item) for item in items}
        expected = Map if self.names else Scalar
        return (
            len(identities) == len(items)
            and all(map(all, identities))
            and all(isinstance(item, expected) and not is_null(item) for item in items)
        )

    def find(self, items: list[YamlNode], identity: Identity) -> YamlNode | None:
        """The first item with the keys that the identity gives, whatever its other keys are."""
        if not self.names:
            return next((item for item in items if item.text == identity[0]), None)
        pairs = list(zip(self.names, identity, strict=True))
        wanted = [pair for pair in pairs if pair[1]] or pairs
        for item in items:
            if all((key := child(item, name)) and key.text == text for name, text in wanted):
                return item
        return None

    def put(
        self, items: list[YamlNode], identity: Identity, new: YamlNode | None
    ) -> list[YamlNode]:
        """`new` in the place of every match, or at the end. With None, matches are removed."""
        result, is_placed = [], False
        for item in items:
            if is_blank(item):
                continue
            if self._matches(item, identity):
                is_placed = True
                result += [new] if new else []
            elif identity:  # An item with no key at all wipes out those before it.
                result.append(item)
        return result if is_placed or new is None or is_null(new) else [*result, new]

    def _matches(self, item: YamlNode, identity: Identity) -> bool:
        """Here an empty text matches any value, and a short identity is read from the first key."""
        if not identity or (self.names and identity[0] and not isinstance(item, Map)):
            return False
        self.require_type(item)
        if not self.names:
            return item.text == identity[0]
        return all(
            (key := child(item, name)) and text in ("", key.text)
            for name, text in zip(self.names, identity, strict=False)
        )

    def require_type(self, item: YamlNode) -> None:
        if isinstance(item, Map if self.names else Scalar) or is_null(item):
            return
        how = "as a set of scalars, since its schema has a merge strategy and no merge key"
        if self.names:
            how = f"by {' and '.join(self.names)}"
        message = f"{item.path} is {item.type_name}, but kustomize merges this list {how}."
        raise item.refusal(codes.TYPE_MISMATCH, message)


def merge_regular(base: List, patch: List, keys: Keys, merge_item: MergeItem) -> list[YamlNode]:
    """The same as `merge_irregular` where the keys tell all items apart, in linear time."""
    old = {keys.identity(item): item for item in base.items}
    new = {keys.identity(item): item for item in patch.items}
    merged = {each: merge_item(old.get(each), new.get(each)) for each in new | old}
    # A base item that was merged has been changed in place. One that was replaced comes back.
    kept = {each: old.get(each, item) for each, item in merged.items() if item}
    base.items = [item for each, item in old.items() if each in kept]
    if len(keys.names) > 1:
        order = [*(each for each in new if each not in old), *old]
        return [kept[each] for each in order if each in kept]
    return list(kept.values())


def merge_irregular(base: List, patch: List, keys: Keys, merge_item: MergeItem) -> list[YamlNode]:
    """`base` and `patch` may be one list, and then a removal from one is a removal from both."""
    identities = list(dict.fromkeys(map(keys.identity, [*patch.items, *base.items])))
    if len(keys.names) > 1:
        keys, identities = _without_unused_keys(keys, _completed(identities))
    result: list[YamlNode] = []
    for identity in identities:
        item = merge_item(keys.find(base.items, identity), keys.find(patch.items, identity))
        if is_blank(item):
            base.items = keys.put(base.items, identity, None)
        else:
            result = keys.put(result, identity, item)
    return _overlaid(result, base.items, keys)


def are_compatible(one: Identity, other: Identity) -> bool:
    """Whether they differ only where one of them lacks a key, and agree somewhere."""
    pairs = list(zip(one, other, strict=True))
    return any(a == b for a, b in pairs) and all(a == b or not a or not b for a, b in pairs)


def _completed(identities: list[Identity]) -> list[Identity]:
    """Identities borrow the keys that they lack from compatible ones. The last lender wins."""
    for borrower, lacking in enumerate(identities):
        for lender, other in enumerate(identities):
            if are_compatible(lacking, other):
                whole = tuple(a or b for a, b in zip(lacking, other, strict=True))
                identities[borrower] = identities[lender] = whole
    return identities


def _without_unused_keys(keys: Keys, identities: list[Identity]) -> tuple[Keys, list[Identity]]:
    used = [index for index, texts in enumerate(zip(*identities, strict=True)) if any(texts)]
    if not used:
        return keys, identities
    narrowed = [tuple(identity[index] for index in used) for identity in identities]
    return Keys(tuple(keys.names[index] for index in used)), narrowed


def _overlaid(result: list[YamlNode], base_items: Iterable[YamlNode], keys: Keys) -> list[YamlNode]:
    for item in base_items:
        identity: Identity = (item.text,)
        if keys.names:
            keys.require_type(item)
            identity = tuple(key.text for name in keys.names if (key := child(item, name)))
            result += [item] * (len(keys.names) - len(identity))
        if len(keys.names) > 1:
            result = keys.put(result, identity, None)
        result = keys.put(result, identity, item)
    return result
