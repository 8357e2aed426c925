"""The patch that `kubectl apply` makes: what the new manifest drops from the last applied one,
joined to what it changes in the live object.

Upstream: k8s.io/apimachinery/pkg/util/{strategicpatch,jsonmergepatch} (CreateThreeWay*)
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest

from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes, order
from schemas.merge.strategic.directives import DELETE_VALUES, PATCH, RETAIN_KEYS, SET_ORDER
from schemas.merge.strategic.objects import Merger
from schemas.merge.strategic.order import key_of, positions
from schemas.merge.strategic.rules import PatchMeta, rule_for
from schemas.merge.strategic.values import copied, copied_object, problem_at, without_nulls
from schemas.problems import Problem
from schemas.structural.node import Node
from schemas.structural.values import identity

# Up to this length Go sorts by insertion, which is known to reverse items with equal keys.
_SHORT_LIST = 12
_EXACT_IN_FLOAT = 2**53


def strategic_patch(
    last: JsonObject, live: JsonObject, new: JsonObject, node: Node
) -> tuple[JsonObject, list[Problem]]:
    problems: list[Problem] = []
    changes = _Diff(False, problems).objects(live, new, node, (), False)
    deletions = _Diff(True, problems).objects(last, new, node, (), False)
    halves = copied_object(deletions, "patch"), copied_object(changes, "patch")
    return Merger(joins_patches=True).merge(*halves, node), list(dict.fromkeys(problems))


@dataclass
class _Diff:
    """One half of the patch: only deletions, or only changes and additions."""

    deletes: bool
    problems: list[Problem] = field(default_factory=list)

    def objects(
        self, old: JsonObject, new: JsonObject, node: Node, at: Pointer, retains: bool
    ) -> JsonObject:
        patch: JsonObject = {}
        for name, value in new.items():
            patch |= self._field(old, name, value, node, (*at, name))
        dropped = [name for name in old if name not in new]
        if self.deletes:
            patch |= dict.fromkeys(dropped)
        kept = sorted(name for name, value in new.items() if value is not None)
        if retains and kept and (patch or any(old[name] is not None for name in dropped)):
            patch[RETAIN_KEYS] = kept
        return patch

    def _field(
        self, old: JsonObject, name: str, value: JsonValue, node: Node, at: Pointer
    ) -> JsonObject:
        before, whole = old.get(name), {} if self.deletes else {name: value}
        if name not in old or type(before) is not type(value):
            return whole
        is_same = identity(before) == identity(value)
        if name == PATCH:
            return {} if is_same else {name: value}
        if not isinstance(value, dict | list):
            return {} if is_same else whole
        if is_same and name not in node.properties:
            return {}
        rule = rule_for(node, name, type(value), at)
        if isinstance(value, list):
            if "merge" in rule.strategies:
                return self._list(sequence(before), value, name, rule, at)
            return {} if is_same else whole
        if "replace" in rule.strategies:
            return whole
        inner = self.objects(mapping(before), value, rule.node, at, "retainKeys" in rule.strategies)
        return {name: inner} if inner else {}

    def _list(
        self, old: list[JsonValue], new: list[JsonValue], name: str, rule: PatchMeta, at: Pointer
    ) -> JsonObject:
        if not old:
            return {name: new} if new and not self.deletes else {}
        key, removed, wanted = rule.key, list[JsonValue](), new
        if order.holds_objects(at, old, new):
            items = self._items(old, new, rule, at)
            is_moved = [key_of(x, key, at) for x in old] != [key_of(x, key, at) for x in new]
            wanted = [{key: mapping(each)[key]} for each in new]
        else:
            pairs = [(was, now) for was, now, _ in _paired(old, new, "", at)]
            items = [] if self.deletes else [now for was, now in pairs if was is None]
            if self.deletes:
                removed = order.without_repeats([was for was, now in pairs if now is None])[0]
            # kubectl has sorted the old values by the time that it compares their order.
            is_moved = sorted(old, key=_printed) != new
            items = order.in_order(items, positions(new, "", at), "", at)
        needs_order = items or removed or (is_moved and not self.deletes)
        parts = {
            name: items,
            f"{DELETE_VALUES}/{name}": removed,
            f"{SET_ORDER}/{name}": wanted if needs_order else [],
        }
        return {part: value for part, value in parts.items() if value}

    def _items(
        self, old: list[JsonValue], new: list[JsonValue], rule: PatchMeta, at: Pointer
    ) -> list[JsonValue]:
        key, changed, deleted = rule.key, list[JsonValue](), list[JsonValue]()
        ranks, retains = positions(new, key, at), "retainKeys" in rule.strategies
        repeats = len(ranks) < len(new) or len(positions(old, key, at)) < len(old)
        for was, now, index in _paired(old, new, key, at):
            if now is None:
                deleted += [{key: mapping(was)[key], PATCH: "delete"}] if self.deletes else []
            elif was is None:
                changed += [] if self.deletes else [now]
            elif inner := self.objects(
                mapping(was), mapping(now), rule.node, (*at, index), retains
            ):
                changed.append(inner | {key: mapping(now)[key]})
        if repeats and (changed or deleted):
            self._warn_of_repeats(rule, max(len(old), len(new)), at)
        return order.in_order(changed, ranks, key, at) + deleted

    def _warn_of_repeats(self, rule: PatchMeta, length: int, at: Pointer) -> None:
        message = (
            f"Several items have the same `{rule.key}`, which is all that kubectl pairs them by. "
            "Its patch may change, delete or fail to add the wrong one."
        )
        code = codes.PARTIAL_KEY if rule.other_keys else codes.DUPLICATE_KEY
        self.problems.append(problem_at(code, at, message))
        if length > _SHORT_LIST:
            message = f"Past {_SHORT_LIST} items, kubectl may pair those with one key otherwise."
            self.problems.append(problem_at(codes.UNPREDICTABLE, at, message))


def _printed(value: JsonValue) -> str:
    return value if isinstance(value, str) else go_json(value)


def _paired(
    old: list[JsonValue], new: list[JsonValue], key: str, at: Pointer
) -> list[tuple[JsonValue, JsonValue, int]]:
    """Matching items or None, with the new one's index, by key. Repeats pair up from the last."""
    sides: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for index in reversed(range(len(items))):
            key_of(items[index], key, at)
            sides[_printed(mapping(items[index])[key] if key else items[index])][side].append(index)
    return [
        (None if was is None else old[was], None if now is None else new[now], now or 0)
        for name in sorted(sides)
        for was, now in zip_longest(*sides[name])
    ]


def json_merge_patch(last: JsonObject, live: JsonObject, new: JsonObject) -> JsonObject:
    """For a custom resource. Any list that differs is sent whole."""
    return _json_diff(*(mapping(_as_floats(each)) for each in (last, live, new)))


def _json_diff(last: JsonObject, live: JsonObject, new: JsonObject) -> JsonObject:
    patch: JsonObject = dict.fromkeys(name for name in last if name not in new)
    for name, value in new.items():
        was, current = last.get(name, ...), live.get(name, ...)
        if value is None:
            # An explicit null deletes once: not when it was applied before.
            if was is not None:
                patch[name] = None
        elif isinstance(value, dict):
            inner = _json_diff(mapping(was), mapping(current), value)
            if inner or not (value or isinstance(current, dict)):
                patch[name] = inner
        elif current is ... or identity(current) != identity(value):
            patch[name] = without_nulls(value)
    return patch


def _as_floats(value: JsonValue) -> JsonValue:
    """kubectl reads every number as a float here, which rounds the largest integers."""
    if isinstance(value, dict):
        return {name: _as_floats(child) for name, child in value.items()}
    if isinstance(value, list):
        return [_as_floats(item) for item in value]
    if type(value) is int and abs(value) > _EXACT_IN_FLOAT:
        return copied(int(go_json(float(value))), "patch")
    return value
