"""The patch that `kubectl apply` makes: what the new manifest drops from the last applied one,
joined to what it changes in the live object.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from schemas.documents import Pointer
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import DELETE_VALUES, PATCH, RETAIN_KEYS, SET_ORDER
from schemas.merge.strategic.objects import Merger, Object
from schemas.merge.strategic.order import (
    holds_objects,
    in_order,
    key_of,
    positions,
    without_repeats,
)
from schemas.merge.strategic.rules import Rule, rule_for
from schemas.merge.strategic.values import copied, problem_at, without_nulls
from schemas.model import Schema, mapping
from schemas.problems import Problem
from schemas.structural.values import identity

# Up to this length Go sorts by insertion, which is known to reverse items with equal keys.
_SHORT_LIST = 12
_EXACT_IN_FLOAT = 2**53


def strategic_patch(
    last: Object, live: Object, new: Object, schema: Schema
) -> tuple[Object, list[Problem]]:
    problems: list[Problem] = []
    changes = _Diff(False, problems).objects(live, new, schema, (), False)
    deletions = _Diff(True, problems).objects(last, new, schema, (), False)
    joined = Merger(joins_patches=True).merge(
        copied(deletions, "patch"), copied(changes, "patch"), schema
    )
    return joined, list(dict.fromkeys(problems))


@dataclass
class _Diff:
    """One half of the patch: only deletions, or only changes and additions."""

    deletes: bool
    problems: list[Problem] = field(default_factory=list)

    def objects(
        self, old: Object, new: Object, schema: Schema, at: Pointer, retains: bool
    ) -> Object:
        patch: Object = {}
        for name, value in new.items():
            patch |= self._field(old, name, value, schema, (*at, name))
        dropped = [name for name in old if name not in new]
        if self.deletes:
            patch |= dict.fromkeys(dropped)
        kept = sorted(name for name, value in new.items() if value is not None)
        if retains and kept and (patch or any(old[name] is not None for name in dropped)):
            patch[RETAIN_KEYS] = kept
        return patch

    def _field(self, old: Object, name: str, value: Any, schema: Schema, at: Pointer) -> Object:
        before, whole = old.get(name), {} if self.deletes else {name: value}
        if name not in old or type(before) is not type(value):
            return whole
        is_same = identity(before) == identity(value)
        if name == PATCH:
            return {} if is_same else {name: value}
        if not isinstance(value, dict | list):
            return {} if is_same else whole
        if is_same and name not in schema.properties:
            return {}
        rule = rule_for(schema, name, type(value), at)
        if isinstance(value, list):
            if "merge" in rule.strategies:
                return self._list(old[name], value, name, rule, at)
            return {} if is_same else whole
        if "replace" in rule.strategies:
            return whole
        inner = self.objects(old[name], value, rule.schema, at, "retainKeys" in rule.strategies)
        return {name: inner} if inner else {}

    def _list(self, old: list[Any], new: list[Any], name: str, rule: Rule, at: Pointer) -> Object:
        if not old:
            return {name: new} if new and not self.deletes else {}
        key, removed = rule.key, []
        if holds_objects(at, old, new):
            items = self._items(old, new, rule, at)
            is_moved = [key_of(each, key, at) for each in old] != [
                key_of(each, key, at) for each in new
            ]
            order = [{key: each[key]} for each in new]
        else:
            pairs = _paired(old, new, "", at)
            items = [] if self.deletes else [new[now] for was, now in pairs if was is None]
            if self.deletes:
                removed = without_repeats([old[was] for was, now in pairs if now is None])[0]
            # kubectl has sorted the old values by the time that it compares their order.
            is_moved, order = sorted(old, key=_printed) != new, new
            items = in_order(items, positions(new, "", at), "", at)
        needs_order = items or removed or (is_moved and not self.deletes)
        parts = {
            name: items,
            f"{DELETE_VALUES}/{name}": removed,
            f"{SET_ORDER}/{name}": order if needs_order else [],
        }
        return {part: value for part, value in parts.items() if value}

    def _items(self, old: list[Object], new: list[Object], rule: Rule, at: Pointer) -> list[Object]:
        key, changed, deleted = rule.key, [], []
        ranks = positions(new, key, at)
        repeats = len(ranks) < len(new) or len(positions(old, key, at)) < len(old)
        for was, now in _paired(old, new, key, at):
            if now is None:
                deleted += [{key: old[was][key], PATCH: "delete"}] if self.deletes else []
            elif was is None:
                changed += [] if self.deletes else [new[now]]
            elif inner := self.objects(
                old[was], new[now], rule.schema, (*at, now), "retainKeys" in rule.strategies
            ):
                changed.append(inner | {key: new[now][key]})
        if repeats and (changed or deleted):
            self._warn_of_repeats(rule, max(len(old), len(new)), at)
        return in_order(changed, ranks, key, at) + deleted

    def _warn_of_repeats(self, rule: Rule, length: int, at: Pointer) -> None:
        message = (
            f"Several items have the same `{rule.key}`, which is all that kubectl pairs them by. "
            "Its patch may change, delete or fail to add the wrong one."
        )
        code = codes.PARTIAL_KEY if rule.other_keys else codes.DUPLICATE_KEY
        self.problems.append(problem_at(code, at, message))
        if length > _SHORT_LIST:
            message = f"Past {_SHORT_LIST} items, kubectl may pair those with one key otherwise."
            self.problems.append(problem_at(codes.UNPREDICTABLE, at, message))


def _printed(value: Any) -> str:
    return value if isinstance(value, str) else go_json(value)


def _paired(old: list[Any], new: list[Any], key: str, at: Pointer) -> list[tuple[Any, Any]]:
    """Indices of matching items, or None, sorted by key as text. Repeats pair up from the last."""
    sides: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for index in reversed(range(len(items))):
            _, value = key_of(items[index], key, at)
            sides[_printed(value)][side].append(index)
    return [pair for name in sorted(sides) for pair in zip_longest(*sides[name])]


def json_merge_patch(last: Object, live: Object, new: Object) -> Object:
    """For a custom resource. Any list that differs is sent whole."""
    return _json_diff(_as_floats(last), _as_floats(live), _as_floats(new))


def _json_diff(last: Object, live: Object, new: Object) -> Object:
    patch: Object = dict.fromkeys(name for name in last if name not in new)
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


def _as_floats(value: Any) -> Any:
    """kubectl reads every number as a float here, which rounds the largest integers."""
    if isinstance(value, dict):
        return {name: _as_floats(child) for name, child in value.items()}
    if isinstance(value, list):
        return [_as_floats(item) for item in value]
    if type(value) is int and abs(value) > _EXACT_IN_FLOAT:
        return copied(int(go_json(float(value))), "patch")
    return value
