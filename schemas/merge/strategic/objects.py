"""Strategic merge of two objects. Lists are in `lists`.

Upstream: k8s.io/apimachinery/pkg/util/strategicpatch (mergeMap)
"""

from dataclasses import dataclass, field

from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, sequence
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import (
    DELETE_VALUES,
    PATCH,
    RETAIN_KEYS,
    SET_ORDER,
    directives_in,
    has_patch_directive,
)
from schemas.merge.strategic.lists import ListMerge, check_order
from schemas.merge.strategic.order import SORTED_BY_INSERTION, arranged, holds_objects
from schemas.merge.strategic.rules import rule_for
from schemas.merge.strategic.values import Value, problem_at, refusal, without_nulls
from schemas.problems import Problem
from schemas.structural.node import Node
from schemas.structural.values import described, identity


@dataclass
class Merger:
    """One run. It uses up both of the objects that it is given."""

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
        for pointer in directives_in(value, at):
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
                raise refusal(
                    codes.MALFORMED, at, f"The patch sets `{name}`, so this must list it."
                )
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
        if not has_patch_directive(value):
            return False
        message = "The base has nothing here to act on, so the object that holds this is left out."
        self.note(codes.DIRECTIVE_IGNORED, (*at, PATCH), message)
        return True

    def _adopted(self, value: JsonValue, at: Pointer) -> JsonValue:
        """A value that the base has no counterpart for. Any object in it with `$patch` goes."""
        if isinstance(value, list):
            items = [((*at, index), item) for index, item in enumerate(value)]
            return [
                self._adopted(item, here)
                for here, item in items
                if not self._is_dropped(item, here)
            ]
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
        check_order(new, order, rule.key, at)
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
        if new and not order and len(items) > SORTED_BY_INSERTION:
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
