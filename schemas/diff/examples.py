"""Proves a breaking change with a small object, which a dry run of each side confirms."""

import copy
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from schemas import paths
from schemas.apiserver import codes as refusals
from schemas.apiserver.admission import Admission
from schemas.apiserver.pipeline import admit
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import Resource, resource_of
from schemas.diff import codes
from schemas.diff.changes import Change, Example, Steps
from schemas.diff.counterexamples import ABSENT, counterexamples
from schemas.documents import Document, Pointer
from schemas.dry_run.lookup import kind_lookup
from schemas.dry_run.objects import dry_run
from schemas.exports.repair import RepairHints, repaired
from schemas.exports.sample_values import SampleBuilder, check_size
from schemas.findings import Finding
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.problems import LimitReached, Problem, object_path
from schemas.structural.node import Node

CANDIDATES_PER_CHANGE = 60
TRIES_PER_CHANGE = 150
# Tries at one difference that is at many places, before it is left unproven.
PLACES_PER_DIFFERENCE = 3
# In one comparison. A search that fails can take seconds.
EXAMPLES, FAILED_SEARCHES = 500, 20
_REBUILDS = 4

# What the new side must report for an example to show this change, and not another one.
_EXPECTED_ERRORS = {
    codes.REQUIRED_ADDED: (refusals.REQUIRED,),
    codes.TYPE_CHANGED: (refusals.WRONG_TYPE,),
    codes.NULLABLE_REMOVED: (refusals.WRONG_TYPE,),
    codes.ENUM_NARROWED: (refusals.NOT_IN_ENUM,),
    codes.BOUND_TIGHTENED: (refusals.OUT_OF_RANGE, refusals.TOO_LONG, refusals.TOO_SHORT),
    codes.PATTERN_ADDED: (refusals.PATTERN_MISMATCH,),
    codes.PATTERN_CHANGED: (refusals.PATTERN_MISMATCH,),
    codes.FORMAT_TIGHTENED: (refusals.WRONG_FORMAT, refusals.OUT_OF_RANGE),
    codes.ALTERNATIVES_CHANGED: (refusals.ALTERNATIVES,),
    codes.UNKNOWN_REFUSED: (refusals.FIELD_FORBIDDEN,),
    codes.LIST_TYPE_CHANGED: (refusals.DUPLICATE_ITEM,),
    codes.LIST_KEYS_CHANGED: (refusals.DUPLICATE_ITEM,),
    codes.EMBEDDED_ADDED: (refusals.REQUIRED, refusals.METADATA_INVALID),
    codes.FIELD_DECLARED: (refusals.WRONG_TYPE, refusals.PRUNED),
    codes.FIELD_REMOVED: (refusals.PRUNED, refusals.FIELD_FORBIDDEN),
    codes.PRUNING_ENABLED: (refusals.PRUNED,),
    codes.PRESERVE_REMOVED: (refusals.PRUNED,),
    codes.EMBEDDED_REMOVED: (refusals.PRUNED,),
    codes.SCALE_RESTRICTS: (refusals.SCALE_INVALID,),
    codes.STORAGE_PRUNES: (refusals.LOST_IN_STORAGE,),
}
_RULES = (codes.RULE_ADDED, codes.RULE_CHANGED)
_SEARCHED = (*_RULES, codes.ALTERNATIVES_CHANGED)


def with_examples(
    changes: Iterable[Change], release: Release = MODELLED_RELEASE
) -> tuple[list[Change], list[Finding]]:
    """Gives an example to one change of each difference in each kind, where one can be built."""
    failures: Counter[Hashable] = Counter()
    shown: set[Hashable] = set()
    proven, skipped = [], 0
    for change in changes:
        difference = change.code, change.delta.what, change.place.steps[-1:]
        most = 1 if change.code in _SEARCHED else PLACES_PER_DIFFERENCE
        is_open = (difference, change.place.new.name) not in shown and failures[difference] < most
        example = None
        if is_open and may_have_example(change):
            if failures.total() >= FAILED_SEARCHES or len(shown) >= EXAMPLES:
                skipped += 1
            elif example := example_for(change, release):
                shown.add((difference, change.place.new.name))
            else:
                failures[difference] += 1
        proven.append(replace(change, example=example) if example else change)
    message = (
        f"No example was sought for {skipped:,} changes: the limit is {EXAMPLES} examples, or "
        f"{FAILED_SEARCHES} searches that find none."
    )
    return proven, [codes.EXAMPLES_LIMITED.at(message)] if skipped else []


def may_have_example(change: Change) -> bool:
    """Whether a change is of a sort that an object can show."""
    old, new = change.place.old, change.place.new
    if old.format == "named-schema" or not old.served:
        return False
    if change.code is codes.VERSION_UNSERVED:
        return True
    if not (new.served and (change.code in _EXPECTED_ERRORS or change.code in _RULES)):
        return False
    # A create or an update never stores a status that has a subresource.
    return change.place.steps[:1] != ("status",) or not resource_of(old).has_status


def example_for(change: Change, release: Release = MODELLED_RELEASE) -> Example | None:
    """Finds an object that the change refuses or prunes. None if no such object was found."""
    if not may_have_example(change):
        return None
    try:
        if change.code is codes.VERSION_UNSERVED:
            return _unserved(change, release)
        return _Search(change, release).example()
    except (LimitReached, RecursionError):
        return None


def _unserved(change: Change, release: Release) -> Example | None:
    check_size(value := SampleBuilder(resource_of(change.place.old), everything=False).sample())
    before, after = (
        dry_run([Document(value, "example")], kind_lookup([kind]), release=release)[0]
        for kind in (change.place.old, change.place.new)
    )
    return Example(value, "refused", after.findings[0].message) if before.valid else None


def _errors(admission: Admission) -> list[Problem]:
    return [each for each in admission.problems if each.code.severity == "error"]


class _Search:
    def __init__(self, change: Change, release: Release) -> None:
        self.change, self.steps, self.release = change, change.place.steps, release
        self.old, self.new = resource_of(change.place.old), resource_of(change.place.new)
        self.clues = RepairHints()
        self.found: Example | None = None
        self.tries = 0

    def example(self) -> Example | None:
        if not (built := self._built()):
            return None
        builder, base, at = built
        node, current = _node_at(builder.root, self.steps), value_at(base, at)
        newer = _node_at(self.new.root, self.steps)
        tried = counterexamples(self.change, current, node, newer, builder)
        values = list(islice(tried, CANDIDATES_PER_CHANGE))
        # A value may be refused by the old side only because a sibling is missing.
        refused = [each for each in values if self._distance(_put(base, at, each), at) == 2]
        if self.found or not node or self._distance(base, at) == 2:
            return self.found
        present = [each for each in refused if each is not ABSENT and each is not None]
        for value in present[:_REBUILDS]:
            if not self.found and (again := self._built(value)):
                self._distance(_put(again[1], again[2], value), again[2])
        if not self.found and self.change.code in _SEARCHED:
            self._search(builder, base, at, node)
        return self.found

    def _built(
        self, pinned: JsonValue = ABSENT
    ) -> tuple[SampleBuilder, JsonObject, Pointer] | None:
        """Builds the smallest valid object that has the changed field, and points to that."""
        # Its nodes are changed below, so it is not the one that dry runs share.
        builder = SampleBuilder(Resource(self.old.kind), everything=False)
        for depth, next_step in enumerate((*self.steps, None)):
            if node := _node_at(builder.root, self.steps[:depth]):
                self._require(node, depth, next_step)
        if node and pinned is not ABSENT:
            node.enum = [pinned]
        check_size(base := builder.sample())
        at: Pointer = ()
        for step in self.steps:
            holder = value_at(base, at)
            if not isinstance(holder, list if step == paths.ITEMS else dict):
                return None
            if step == paths.VALUES:
                step = next((each for each in reversed(holder) if each.startswith("key")), "key")
            at = (*at, 0 if step == paths.ITEMS else step)
        return builder, base, at

    def _require(self, node: Node, depth: int, step: str | None) -> None:
        """Makes the sample contain the next step, and the fields that the new side requires."""
        if step == paths.VALUES:
            node.sizes[dict] = (1, node.sizes.get(dict, (0, None))[1])
        elif step == paths.ITEMS:
            node.sizes[list] = (node.sizes.get(list, (1,))[0] or 1, None)
        newer = _node_at(self.new.root, self.steps[:depth])
        wanted = [name for name in (newer.required if newer else ()) if name in node.properties]
        wanted += [step] if step and step not in (paths.ITEMS, paths.VALUES) else []
        is_last = self.change.code is codes.REQUIRED_ADDED and depth == len(self.steps) - 1
        kept = (name for name in wanted if node.field(name) and not (is_last and name == step))
        node.required = [*node.required, *kept]

    def _search(self, builder: SampleBuilder, base: JsonObject, at: Pointer, node: Node) -> None:
        if self.change.code in _RULES:
            self.clues.read_rule(text(self.change.delta.after))
            # What the old rule named and the new one does not is the likeliest loss.
            self.clues.read_rule(text(self.change.delta.before))
        elif newer := _node_at(self.new.root, self.steps):
            self.clues.read_junctors(newer)
            self.clues.read_junctors(node)
        is_transition = self.change.code in _RULES and "oldSelf" in text(self.change.delta.after)
        current = value_at(base, at)
        if is_transition:
            self.clues.names |= dict.fromkeys(node.properties)

        def judge(value: JsonValue) -> tuple[int, RepairHints]:
            changed = _put(base, at, value)
            if is_transition and value is not current:
                self._distance(changed, at, stored=base)
                self._distance(base, at, stored=changed)
            return self._distance(changed, at), self.clues

        repaired(current, node, judge, builder.supply)

    def _distance(self, value: JsonObject, at: Pointer, stored: JsonObject | None = None) -> int:
        """0 once an example is found, 1 if both sides take the value, 2 if the old one does not."""
        if self.found:
            return 0
        self.tries += 1
        if self.tries > TRIES_PER_CHANGE:
            raise LimitReached(f"No example is among the first {TRIES_PER_CHANGE} objects.")
        before = admit(value, self.old, stored, release=self.release)
        if _errors(before) or before.unknown or before.dropped:
            return 2
        if stored and _errors(admit(stored, self.old, release=self.release)):
            return 2
        head = {"apiVersion": self.new.kind.api_version}
        value, stored = value | head, stored and stored | head
        after = admit(value, self.new, stored, release=self.release)
        if message := next(self._expected_errors(after, at, stored), None):
            outcome = "refused" if _errors(after) else "pruned"
            self.found = Example(copy.deepcopy(value), outcome, message, copy.deepcopy(stored))
        return 0 if self.found else 1

    def _expected_errors(
        self, after: Admission, at: Pointer, stored: JsonObject | None
    ) -> Iterator[str]:
        expected = _EXPECTED_ERRORS.get(self.change.code, ())
        if refusals.PRUNED in expected:
            pruned = (each.pointer for each in after.unknown if each.pointer[: len(at)] == at)
            yield from (f"{object_path(pointer)} is pruned." for pointer in pruned)
        if self.change.code is codes.NULLABLE_REMOVED and at in after.nulls + after.defaulted:
            yield f"The null at {object_path(at)} is dropped."
        for problem in after.problems:
            is_below = self.change.code in (codes.EMBEDDED_ADDED, codes.UNKNOWN_REFUSED)
            reach = len(at) + (is_below or problem.code is refusals.DUPLICATE_ITEM)
            if problem.code in expected and problem.pointer[: len(at)] == at:
                yield from [problem.message] * (len(problem.pointer) <= reach)
        if self.change.code in _RULES and self.new.rules and (errors := _errors(after)):
            earlier = [admit(stored, self.new, release=self.release).object] if stored else []
            for broken in self.new.rules.validate(after.object, *earlier, release=self.release):
                if broken.rule == self.change.delta.after and broken.pointer[: len(at)] == at:
                    yield from (each.message for each in errors if broken.message in each.message)


def _node_at(root: Node, steps: Steps) -> Node | None:
    node: Node | None = root
    for step in steps:
        node = node and (node.items if step == paths.ITEMS else node.field(step))
    return node


def _put(base: JsonObject, at: Pointer, value: JsonValue) -> JsonObject:
    """Copies an object with a value at the pointer. Only the containers on the way are copied."""
    for depth in reversed(range(len(at))):
        holder, step = value_at(base, at[:depth]), at[depth]
        if isinstance(step, int):
            value = [value, *sequence(holder)[1:]]
        else:
            fields = mapping(holder) | {step: value}
            value = {name: each for name, each in fields.items() if each is not ABSENT}
    return mapping(value)
