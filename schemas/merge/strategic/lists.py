"""Strategic merge of two lists.

Upstream: k8s.io/apimachinery/pkg/util/strategicpatch (mergeSlice)
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Protocol

from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import PATCH, has_patch_directive, is_deletion
from schemas.merge.strategic.order import arranged, holds_objects, key_of, without_repeats
from schemas.merge.strategic.rules import PatchMeta
from schemas.merge.strategic.values import Value, refusal
from schemas.problems import shown
from schemas.structural.node import Node
from schemas.structural.values import identity


class ObjectMerger(Protocol):
    """The merge of the objects around a list, and of those in it."""

    def note(self, code: Code, at: Pointer, message: str) -> None: ...
    def verbatim(self, value: Value, at: Pointer, why: str) -> Value: ...
    def merge(self, base: JsonObject, patch: JsonObject, node: Node, at: Pointer) -> JsonObject: ...


class ListMerge:
    """Merges a patch's list into one list of the base."""

    def __init__(
        self, merger: ObjectMerger, rule: PatchMeta, base: list[JsonValue], at: Pointer
    ) -> None:
        self.merger, self.rule, self.base, self.at = merger, rule, base, at
        # Go deletes and appends within the array that holds the base's items, and then
        # `$setElementOrder` reads that array as the old order. So a new item that lands in the room
        # left by a deleted one counts as having stood last.
        self.stale = list(base)

    def by_rule(self, patch: list[JsonValue]) -> list[JsonValue]:
        if "merge" not in self.rule.strategies:
            return list(self.merger.verbatim(patch, self.at, "this list is replaced whole"))
        if not self.base and not patch:
            return []
        is_keyed = holds_objects(self.at, self.base, patch)
        return self.objects(patch) if is_keyed else self.scalars(patch)

    def without(self, values: list[JsonValue]) -> list[JsonValue]:
        """`$deleteFromPrimitiveList`, which works whatever the list's strategy."""
        if not self.base and not values:
            return []
        if holds_objects(self.at, self.base, values):
            message = "The list holds objects, so these are merged into it and not deleted."
            self.merger.note(codes.DIRECTIVE_IGNORED, self.at, message)
            return self.objects(values)
        unwanted = set(map(identity, values))
        return [value for value in self.base if identity(value) not in unwanted]

    def scalars(self, patch: list[JsonValue]) -> list[JsonValue]:
        distinct, array = without_repeats(self.base + patch)
        # If the base's array has room for the patch, dropping its repeats shuffles the old order.
        # Decoding grew that array by doubling.
        size = len(self.base)
        room = 1 << (size - 1).bit_length() if size else 0
        if len(array) <= room:
            self.stale = array[:size]
        return arranged(distinct, patch, self.stale, self.rule.key, self.at)

    def objects(self, patch: list[JsonValue]) -> list[JsonValue]:
        key = self.rule.key
        if not key:
            raise refusal(codes.UNMERGEABLE, self.at, "The list has no merge key for its objects.")
        entries = [((*self.at, index), mapping(item)) for index, item in enumerate(patch)]
        plain = [(at, item) for at, item in entries if PATCH not in item]
        kept, is_replaced = list(map(mapping, self.base)), False
        for at, item in entries:
            if is_deletion(item):
                kept = self._delete(kept, item, at)
            elif PATCH in item:
                self._check_replace(item, at)
                is_replaced = True
        for at, item in plain:
            key_of(item, key, at)
        wanted = [item for _, item in plain]
        if is_replaced:
            for at, item in plain:
                self.merger.verbatim(item, at, "`$patch: replace` takes the items as they are")
            return arranged(wanted, [], wanted, key, self.at)
        items = self._upsert(kept, plain)
        self.stale[: len(items)] = items[: len(self.stale)]
        return arranged(items, wanted, kept, key, self.at)

    def _check_replace(self, item: JsonObject, at: Pointer) -> None:
        if item[PATCH] != "replace":
            message = f"An item takes `replace` or `delete`, and not {go_json(item[PATCH])}."
            raise refusal(codes.MALFORMED, (*at, PATCH), message)
        if len(item) > 1:
            message = "This replaces the whole list, not the item, and the item is left out."
            self.merger.note(codes.DIRECTIVE_IGNORED, (*at, PATCH), message)

    def _delete(
        self, items: list[JsonObject], deletion: JsonObject, at: Pointer
    ) -> list[JsonObject]:
        key, wanted = self.rule.key, key_of(deletion, self.rule.key, at)
        hits = [i for i, item in enumerate(items) if key in item and identity(item[key]) == wanted]
        if hits:
            self._check_aim(deletion, [items[index] for index in hits], at)
        else:
            message = f"No item has {self._named(deletion)}, so nothing is deleted."
            self.merger.note(codes.DIRECTIVE_IGNORED, (*at, PATCH), message)
        for gone, index in enumerate(hits):
            del items[index - gone]
            self.stale[: len(items)] = items
        return items

    def _upsert(
        self, kept: list[JsonObject], entries: list[tuple[Pointer, JsonObject]]
    ) -> list[JsonObject]:
        items = list(kept)
        by_key: dict[Hashable, list[JsonObject]] = defaultdict(list)
        for item in items:
            by_key[key_of(item, self.rule.key, self.at)].append(item)
        for at, item in entries:
            if matches := by_key[key_of(item, self.rule.key, at)]:
                self._check_aim(item, matches, at)
                # A copy, since the merge uses it up and it has yet to give the order.
                self.merger.merge(matches[0], dict(item), self.rule.node, at)
            else:
                matches.append(self.merger.verbatim(item, at, "a new item is added as it is"))
                items.append(item)
        return items

    def _named(self, item: JsonObject) -> str:
        return f"{self.rule.key} {go_json(item[self.rule.key])}"

    def _check_aim(self, item: JsonObject, matches: list[JsonObject], at: Pointer) -> None:
        rule, hit = self.rule, matches if is_deletion(item) else matches[:1]
        meant = {name: item[name] for name in rule.other_keys if item.get(name) is not None}
        found = [rule.rest_of_identity(each) for each in hit]
        strays = [each for each in found if any(each[n] not in (v, None) for n, v in meant.items())]
        verb = "deletes" if is_deletion(item) else "changes"
        if strays:
            other = " and ".join(f"{name} {go_json(value)}" for name, value in strays[0].items())
            message = f"Only {self._named(item)} is matched, so this {verb} the item with {other}."
            self.merger.note(codes.PARTIAL_KEY, at, message)
        elif len(matches) > 1:
            which = "all of them" if is_deletion(item) else "only the first"
            message = f"{len(matches)} items have {self._named(item)}, and this {verb} {which}."
            code = codes.PARTIAL_KEY if rule.other_keys else codes.DUPLICATE_KEY
            self.merger.note(code, at, message)


def check_order(items: list[JsonValue], order: list[JsonValue], key: str, at: Pointer) -> None:
    """The patch's items must stand in `$setElementOrder`, in the same order."""
    if not order:
        return
    names = [key_of(each, key, at) for each in order]
    used = 0
    for item in items:
        if key and is_deletion(item):
            continue
        if has_patch_directive(item) and used < len(names):
            continue
        name = None if has_patch_directive(item) else key_of(item, key, at)
        try:
            used = names.index(name, used) + 1
        except ValueError:
            message = f"This must name the patch's items in their order, up to {shown(item)}."
            raise refusal(codes.MALFORMED, at, message) from None
