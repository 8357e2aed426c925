"""Strategic merge of two objects, and of the lists in them.

Upstream: k8s.io/apimachinery/pkg/util/strategicpatch (mergeMap, mergeSlice)
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes, directives
from schemas.merge.strategic.directives import DELETE_VALUES, PATCH, RETAIN_KEYS, SET_ORDER
from schemas.merge.strategic.order import arranged, holds_objects, key_of, without_repeats
from schemas.merge.strategic.rules import PatchMeta, rule_for
from schemas.merge.strategic.values import Value, problem_at, refusal, without_nulls
from schemas.problems import Problem, shown
from schemas.structural.node import Node
from schemas.structural.values import described, identity

# The longest list that Go's stable sort takes in one piece.
_SORTED_BY_INSERTION = 20


@dataclass
class Merger:
    """Merges a patch into a base, and changes both as it goes."""

    # The base is a patch too, as when `kubectl apply` joins its deletions to its changes. Nulls and
    # directives are then handed on.
    joins_patches: bool = False
    problems: list[Problem] = field(default_factory=list)

    def note(self, code: Code, at: Pointer, message: str) -> None:
        self.problems.append(problem_at(code, at, message))

    def merge(
        self, base: JsonObject, patch: JsonObject, node: Node, at: Pointer = ()
    ) -> JsonObject:
        if PATCH in patch:
            return self._whole(patch, at)
        if RETAIN_KEYS in patch:
            self._retain(base, patch, (*at, RETAIN_KEYS))
        for directive in [name for name in patch if name.startswith(SET_ORDER)]:
            self._merge_in_order(base, patch, directive, node, at)
        removals = [name for name in patch if name.startswith(DELETE_VALUES)]
        for directive in removals:
            self._check_race(base, patch, directive, (*at, directive))
        for name, value in patch.items():
            if not name.startswith(DELETE_VALUES):
                self._field(base, name, value, node, (*at, name))
        for directive in removals:
            self._remove_values(base, patch, directive, node, (*at, directive))
        return base

    def verbatim(self, value: Value, at: Pointer, why: str) -> Value:
        for pointer in directives.directives_in(value, at):
            self.note(codes.DIRECTIVE_STORED, pointer, f"This is stored as data, since {why}.")
        return value

    def _whole(self, patch: JsonObject, at: Pointer) -> JsonObject:
        directive, here = patch.pop(PATCH), (*at, PATCH)
        if directive == "replace":
            return dict(self.verbatim(patch, at, "`$patch: replace` takes the object as it is"))
        if directive != "delete":
            message = f"An object takes `replace` or `delete`, and not {go_json(directive)}."
            raise refusal(codes.MALFORMED, here, message)
        message = "This leaves an empty object. To remove the field, set it to null."
        self.note(codes.DIRECTIVE_IGNORED, here, message)
        return {}

    def _hand_on(self, base: JsonObject, directive: str, value: JsonValue, at: Pointer) -> None:
        if base.setdefault(directive, value) != value:
            message = "kubectl's deletions and changes disagree here, so it can make no patch."
            raise refusal(codes.UNMERGEABLE, at, message)

    def _retain(self, base: JsonObject, patch: JsonObject, at: Pointer) -> None:
        names = patch.pop(RETAIN_KEYS)
        if self.joins_patches:
            self._hand_on(base, RETAIN_KEYS, names, at)
            return
        if not isinstance(names, list) or any(isinstance(each, dict | list) for each in names):
            raise refusal(codes.MALFORMED, at, "This must be a list of field names.")
        kept = set(names)
        for name, value in patch.items():
            if not (value is None or name in kept or name.startswith((SET_ORDER, DELETE_VALUES))):
                message = f"The patch sets `{name}`, so this must list it."
                raise refusal(codes.MALFORMED, at, message)
        for name in base.keys() - kept:
            del base[name]

    def _field(
        self, base: JsonObject, name: str, value: JsonValue, node: Node, at: Pointer
    ) -> None:
        old = base.get(name)
        if value is None and not self.joins_patches:
            base.pop(name, None)
        elif isinstance(old, dict) and isinstance(value, dict):
            rule = rule_for(node, name, dict, at)
            if "replace" in rule.strategies:
                base[name] = self.verbatim(value, at, "the field's strategy is `replace`")
            else:
                base[name] = self.merge(old, value, rule.node, at)
        elif isinstance(old, list) and isinstance(value, list):
            base[name] = ListMerge(self, rule_for(node, name, list, at), old, at).by_rule(value)
        elif self._is_dropped(value, at):
            base.pop(name, None)
        else:
            base[name] = self._adopted(value if self.joins_patches else without_nulls(value), at)

    def _is_dropped(self, value: JsonValue, at: Pointer) -> bool:
        if not directives.has_patch_directive(value):
            return False
        message = "The base has nothing here to act on, so the object that holds this is left out."
        self.note(codes.DIRECTIVE_IGNORED, (*at, PATCH), message)
        return True

    def _adopted(self, value: JsonValue, at: Pointer) -> JsonValue:
        """A value that the base has no counterpart for. Any object in it with `$patch` goes."""
        if isinstance(value, list):
            items = [((*at, index), item) for index, item in enumerate(value)]
            return [self._adopted(x, here) for here, x in items if not self._is_dropped(x, here)]
        if not isinstance(value, dict):
            return value
        self.verbatim(dict.fromkeys(value), at, "the base lacks its object")
        return {
            name: self._adopted(child, (*at, name))
            for name, child in value.items()
            if not self._is_dropped(child, (*at, name))
        }

    def _merge_in_order(
        self, base: JsonObject, patch: JsonObject, directive: str, node: Node, parent: Pointer
    ) -> None:
        at, order = (*parent, directive), patch.pop(directive)
        name = _target(directive, SET_ORDER, at)
        if self.joins_patches:
            self._hand_on(base, directive, order, at)
        order = _as_list(order, "This", at)
        old = _as_list(base.get(name, []), f"The base's `{name}`", at)
        new = _as_list(patch.get(name, []), f"`{name}`", at)
        rule = rule_for(node, name, list, at)
        _check_order(new, order, rule.key, at)
        merge = ListMerge(self, rule, old, (*parent, name))
        if name in patch:
            items = merge.by_rule(new) if name in base else sequence(self._adopted(new, merge.at))
            del patch[name]
        elif name in base:
            items = old
        else:
            self.note(codes.DIRECTIVE_IGNORED, at, f"Neither side has `{name}`.")
            return
        holds_objects(at, old, new)
        if new and not order and len(items) > _SORTED_BY_INSERTION:
            self.note(codes.UNPREDICTABLE, at, "This is empty, so new items may land elsewhere.")
        base[name] = arranged(items, order, merge.stale, rule.key, at)

    def _check_race(self, base: JsonObject, patch: JsonObject, directive: str, at: Pointer) -> None:
        """With no `$setElementOrder`, Go takes a list and its deletions in either order."""
        name = directive.partition("/")[2]
        old, added, deleted = (
            [identity(each) for each in sequence(values)]
            for values in (base.get(name), patch.get(name), patch[directive])
        )
        if not set(added).isdisjoint(deleted):
            why = f"The patch both adds and deletes a value of `{name}`"
        elif added and len(set(old)) < len(old):
            why = f"The base's `{name}` repeats a value, so its order depends on the steps"
        else:
            return
        self.note(codes.UNPREDICTABLE, at, f"{why}. Deleting may come first or, as here, last.")

    def _remove_values(
        self, base: JsonObject, patch: JsonObject, directive: str, node: Node, at: Pointer
    ) -> None:
        values = patch[directive]
        if self.joins_patches:
            base[directive] = values
            return
        name = _target(directive, DELETE_VALUES, at)
        old = base.get(name)
        if isinstance(old, list) and isinstance(values, list):
            merge = ListMerge(self, rule_for(node, name, list, at), old, at)
            base[name] = merge.without(values)
        elif values is None or type(old) is type(values):
            message = f"This is not a list, so it acts as if the patch gave it as `{name}`."
            self.note(codes.DIRECTIVE_IGNORED, at, message)
            self._field(base, name, values, node, at)
        else:
            message = f"It takes a list here, and one in the base's `{name}`, to delete anything."
            self.note(codes.DIRECTIVE_IGNORED, at, message)


def _as_list(value: JsonValue, title: str, at: Pointer) -> list[JsonValue]:
    if not isinstance(value, list):
        raise refusal(codes.MALFORMED, at, f"{title} is {described(value)}, not a list.")
    return value


def _target(directive: str, prefix: str, at: Pointer) -> str:
    head, slash, name = directive.partition("/")
    if head != prefix or not slash:
        raise refusal(codes.MALFORMED, at, f"Write this as `{prefix}/` and the list's name.")
    return name


class ListMerge:
    """Merges a patch's list into one list of the base."""

    def __init__(self, merger: Merger, rule: PatchMeta, base: list[JsonValue], at: Pointer) -> None:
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
            if directives.is_deletion(item):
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
        rule, deletes = self.rule, directives.is_deletion(item)
        meant = {name: item[name] for name in rule.other_keys if item.get(name) is not None}
        found = [rule.rest_of_identity(each) for each in (matches if deletes else matches[:1])]
        strays = [each for each in found if any(each[n] not in (v, None) for n, v in meant.items())]
        verb = "deletes" if deletes else "changes"
        if strays:
            other = " and ".join(f"{name} {go_json(value)}" for name, value in strays[0].items())
            message = f"Only {self._named(item)} is matched, so this {verb} the item with {other}."
            self.merger.note(codes.PARTIAL_KEY, at, message)
        elif len(matches) > 1:
            which = "all of them" if deletes else "only the first"
            message = f"{len(matches)} items have {self._named(item)}, and this {verb} {which}."
            code = codes.PARTIAL_KEY if rule.other_keys else codes.DUPLICATE_KEY
            self.merger.note(code, at, message)


def _check_order(items: list[JsonValue], order: list[JsonValue], key: str, at: Pointer) -> None:
    """The patch's items must stand in `$setElementOrder`, in the same order."""
    if not order:
        return
    names = [key_of(each, key, at) for each in order]
    used = 0
    for item in items:
        if key and directives.is_deletion(item):
            continue
        if directives.has_patch_directive(item) and used < len(names):
            continue
        name = None if directives.has_patch_directive(item) else key_of(item, key, at)
        try:
            used = names.index(name, used) + 1
        except ValueError:
            message = f"This must name the patch's items in their order, up to {shown(item)}."
            raise refusal(codes.MALFORMED, at, message) from None
