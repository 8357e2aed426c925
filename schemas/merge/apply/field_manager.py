"""One apply or update, from the live object and its owners to the new ones, before the pipeline.

Upstream: k8s.io/apimachinery/pkg/util/managedfields
"""

import json
from dataclasses import dataclass, field, replace

from schemas.apiserver.metadata import without_repeated_owners, without_server_fields
from schemas.apiserver.pipeline import read_object, strategy_for
from schemas.apiserver.release import Release
from schemas.apiserver.resource import Resource
from schemas.documents import Pointer
from schemas.dry_run.rewriting import without
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.merge.apply import codes
from schemas.merge.apply.changes import Changes, changes
from schemas.merge.apply.merging import merged, without_abandoned
from schemas.merge.apply.ownership import BEFORE_FIRST_APPLY, Manager, Ownership, read_ownership
from schemas.merge.apply.paths import Path
from schemas.merge.apply.steps import bad_request
from schemas.merge.apply.topology import apply_root
from schemas.merge.apply.type_check import type_problems
from schemas.merge.apply.walking import claimed, ownable_values
from schemas.merge.go_json import go_json
from schemas.merge.outcome import Refused
from schemas.problems import LimitReached, Problem, object_path
from schemas.server_limits import ANNOTATION_BYTES, LAST_APPLIED
from schemas.structural.node import Node
from schemas.structural.values import received

MANAGED_FIELDS = ("metadata", "managedFields")
# For this manager alone, the server eases the move from client-side apply.
_KUBECTL = "kubectl"


@dataclass(frozen=True)
class Write:
    """The object that a request asks to store, and who then owns its fields."""

    object: JsonObject
    ownership: Ownership
    # What the write takes from other managers.
    contested: list[tuple[Path, Manager]] = field(default_factory=list)
    removed: set[Path] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    # The object less the live one's defaults, where it has any.
    given: JsonValue = None


class FieldManager:
    """Tracks the owners of one object's fields.

    An object that is known by its schema alone is kept in its writers' spelling. Any object is
    compared as the server holds it.
    """

    def __init__(self, resource: Resource, release: Release) -> None:
        self.release = release
        self.resource, self.root = resource, apply_root(resource)
        self.strategy = strategy_for(resource)
        # None before the object is created.
        self.live: JsonObject | None = None
        self.ownership = Ownership()
        # Into `live`.
        self.defaulted: tuple[Pointer, ...] = ()

    def tracked(self, paths: set[Path]) -> set[Path]:
        """The paths less those of fields that only a subresource can write."""
        return {path for path in paths if path and path[0][2:] not in self.strategy.reset_fields}

    def apply(self, body: JsonObject, manager: Manager) -> Write:
        """Merges as if forced. Raises `Refused`."""
        root, ownership = self.root, self.ownership
        if isinstance(value_at(body, MANAGED_FIELDS), list):
            raise bad_request("An apply may not hold metadata.managedFields.", *MANAGED_FIELDS)
        if faults := list(type_problems(body, root)):
            raise Refused(*faults)
        live, live_held = self.live or _blank(body), self._held(self.live, body)
        if fault := next(type_problems(live_held, root, is_live=True), None):
            raise Refused(Problem(codes.LIVE_UNREADABLE, f"In the live object, {fault.message}"))
        if not ownership.paths:
            unknown = Manager(BEFORE_FIRST_APPLY, "Update", manager.api_version)
            found = self._changes(self._held(None, body), live_held)
            ownership = ownership.granting(unknown, found.written)
        others, mine = ownership.without(manager), self.tracked(claimed(body, root))
        sets = ownership.of(manager), others.owned | mine
        joined = merged(live, body, root)
        new = held = without_abandoned(joined, root, *sets)
        if self.resource.is_builtin:
            held = without_abandoned(merged(live_held, body, root), root, *sets)
        changed = self._changes(live_held, held)
        contested = others.owners_of(changed.written)
        removed = self._paths(joined) - self._paths(new)
        problems = self._idle_clearings(body, new)
        if manager.name == _KUBECTL:
            free = _free_to_take(live_held, root)
            contested = [each for each in contested if each[0] not in free]
            new = _with_last_applied(mapping(new), body)
        ownership = others.after(changed).granting(manager, mine)
        given = None
        if self.defaulted:
            given = without_abandoned(
                merged(without(live, self.defaulted), body, root), root, *sets
            )
        return Write(mapping(new), ownership, contested, removed, problems, given)

    def update(self, body: JsonObject, manager: Manager) -> Write:
        """Replaces the object. It never conflicts, and its manager comes to own what it changes."""
        ownership = self._ownership_for(value_at(body, MANAGED_FIELDS))
        new = without_server_fields(body)
        # A create drops repeated owners before its fields are tracked, and an update after.
        read = read_object(
            new if self.live else without_repeated_owners(new), self.resource, self.release
        )
        held, live_held = self.strategy.round_trip(read, False), self._held(self.live, body)
        write = Write(body, Ownership(), removed=self._paths(self.live) - self._paths(new))
        if self.live and not ownership.paths:
            return write
        for each in (held, live_held):
            if fault := next(type_problems(each, self.root, is_live=True), None):
                message = f"No field has an owner after this update. {fault.message}"
                return replace(write, problems=[Problem(codes.OWNERSHIP_DROPPED, message)])
        changed = self._changes(live_held, held)
        contested = ownership.without(manager).owners_of(changed.written)
        ownership = ownership.after(changed)
        if changed.written:
            ownership = ownership.granting(manager, ownership.of(manager) | changed.written)
        return replace(write, ownership=ownership.capped(), contested=contested)

    def _ownership_for(self, entries: JsonValue) -> Ownership:
        """An update may rewrite managedFields, and clears them with one empty entry."""
        if entries == [{}] or (entries == [] and self.resource.is_builtin):
            return Ownership()
        try:
            given = read_ownership(sequence(entries), self.root)
        except ValueError:
            return self.ownership
        return given if given.paths else self.ownership

    def _held(self, stored: JsonObject | None, body: JsonObject) -> JsonObject:
        return self.strategy.round_trip(stored or _blank(body), is_stored=bool(stored))

    def _changes(self, old: JsonValue, new: JsonValue) -> Changes:
        found = changes(old, new, self.root)
        return Changes(self.tracked(found.written), self.tracked(found.removed))

    def _paths(self, value: JsonValue) -> set[Path]:
        return {each.path for each in ownable_values(value, self.root)}

    def _idle_clearings(self, body: JsonObject, result: JsonValue) -> list[Problem]:
        """Where a null or an empty list looks like a deletion, and is none."""
        empty = {
            each.path: each.pointer
            for each in ownable_values(body, self.root)
            if each.value in (None, []) and self.tracked({each.path})
        }
        return [
            Problem(
                codes.CLEARS_NOTHING,
                f"{object_path(pointer)} merges, so it keeps what this manager does not own alone.",
                pointer,
            )
            for each in (ownable_values(result, self.root) if empty else ())
            if (pointer := empty.get(each.path)) and each.value
        ]


def _blank(body: JsonObject) -> JsonObject:
    """What the first write is laid over."""
    return {key: body[key] for key in ("apiVersion", "kind") if key in body}


def _annotations(value: JsonValue) -> JsonObject:
    return dict(mapping(value_at(value, ("metadata", "annotations"))))


def _annotated(value: JsonObject, annotations: JsonObject) -> JsonObject:
    return value | {"metadata": mapping(value["metadata"]) | {"annotations": annotations}}


def _free_to_take(live: JsonObject, node: Node) -> set[Path]:
    """The fields that still have the value that client-side apply gave them."""
    try:
        last = mapping(received(json.loads(text(_annotations(live).get(LAST_APPLIED)))))
    except (ValueError, RecursionError, LimitReached):
        return set()
    if last.get("apiVersion") != live.get("apiVersion"):
        return set()
    if any(type_problems(last, node)) or any(type_problems(live, node)):
        return set()
    changed = changes(last, live, node)
    return claimed(last, node) - changed.written - changed.removed


def _with_last_applied(value: JsonObject, applied: JsonObject) -> JsonObject:
    """An annotation that is there is kept current, so that client-side apply still works."""
    annotations, own = _annotations(value), _annotations(applied)
    if not annotations.get(LAST_APPLIED):
        return value
    if own.pop(LAST_APPLIED, None) is not None:
        applied = _annotated(applied, own)
    annotations[LAST_APPLIED] = go_json(applied) + "\n"
    if sum(len(f"{key}{each}".encode()) for key, each in annotations.items()) > ANNOTATION_BYTES:
        del annotations[LAST_APPLIED]
    return _annotated(value, annotations)
