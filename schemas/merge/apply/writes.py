"""One apply or update, from the live object and its owners to the new ones, before storage."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from schemas.merge.apply import codes
from schemas.merge.apply.changes import Changes, changes
from schemas.merge.apply.fit import misfits
from schemas.merge.apply.last_applied import KUBECTL, free_to_take, with_last_applied
from schemas.merge.apply.merging import merged
from schemas.merge.apply.ownership import BEFORE_FIRST_APPLY, Manager, Ownership, read_ownership
from schemas.merge.apply.paths import Path
from schemas.merge.apply.places import claimed, places
from schemas.merge.apply.removal import without_abandoned
from schemas.merge.apply.requests import bad_request
from schemas.merge.apply.shapes import Shape
from schemas.merge.apply.storage import (
    Storage,
    Stored,
    without_repeated_owners,
    without_server_fields,
)
from schemas.merge.outcome import Refused
from schemas.problems import Problem, object_path


@dataclass(frozen=True)
class Write:
    object: Stored
    ownership: Ownership
    # What the write takes from other managers.
    contested: list[tuple[Path, Manager]] = field(default_factory=list)
    removed: set[Path] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class Writer:
    shape: Shape
    storage: Storage
    # None before the object is created.
    live: Stored | None
    ownership: Ownership

    def apply(self, body: dict[str, Any], manager: Manager) -> Write:
        """As if forced. Raises `Refused`."""
        if isinstance(body["metadata"].get("managedFields"), list):
            message = "An apply may not hold metadata.managedFields."
            raise bad_request(message, "metadata", "managedFields")
        if faults := list(misfits(body, self.shape)):
            raise Refused(*faults)
        live = self.live or self._blank(body)
        if fault := next(misfits(live.held, self.shape, is_live=True), None):
            raise Refused(Problem(codes.LIVE_UNREADABLE, f"In the live object, {fault.message}"))
        ownership = self.ownership
        if not ownership.paths:
            unknown = Manager(BEFORE_FIRST_APPLY, "Update", manager.api_version)
            found = self._changes(self._blank(body).held, live.held)
            ownership = ownership.granting(unknown, found.written)
        others, mine = ownership.without(manager), self.storage.tracked(claimed(body, self.shape))
        sets = ownership.of(manager), others.owned | mine
        joined = merged(live.shown, body, self.shape)
        shown = held = without_abandoned(joined, self.shape, *sets)
        if live.held is not live.shown:
            held = without_abandoned(merged(live.held, body, self.shape), self.shape, *sets)
        changed = self._changes(live.held, held)
        contested = others.owners_of(changed.written)
        removed = self._paths(joined) - self._paths(shown)
        problems = self._idle_clearings(body, shown)
        if manager.name == KUBECTL:
            free = free_to_take(live.held, self.shape)
            contested = [each for each in contested if each[0] not in free]
            shown, held = with_last_applied(shown, body), with_last_applied(held, body)
        ownership = others.after(changed).granting(manager, mine)
        return Write(Stored(shown, held), ownership, contested, removed, problems)

    def update(self, body: dict[str, Any], manager: Manager) -> Write:
        """An update never conflicts. Its manager comes to own whatever it changes."""
        ownership = self._ownership_for(body["metadata"].get("managedFields"))
        live, new = self.live or self._blank(body), without_server_fields(body)
        # A create drops repeated owners before its fields are tracked, and an update after.
        held = self.storage.decoded(new if self.live else without_repeated_owners(new))
        removed = self._paths(live.shown) - self._paths(new)
        write = Write(Stored(body, held), Ownership(), removed=removed)
        if self.live and not ownership.paths:
            return write
        for each in (held, live.held):
            if fault := next(misfits(each, self.shape, is_live=True), None):
                message = f"No field has an owner after this update. {fault.message}"
                return replace(write, problems=[Problem(codes.OWNERSHIP_DROPPED, message)])
        changed = self._changes(live.held, held)
        contested = ownership.without(manager).owners_of(changed.written)
        ownership = ownership.after(changed)
        if changed.written:
            ownership = ownership.granting(manager, ownership.of(manager) | changed.written)
        return replace(write, ownership=ownership.capped(), contested=contested)

    def _ownership_for(self, entries: Any) -> Ownership:
        """An update may rewrite managedFields, and clears them with one empty entry."""
        if entries == [{}] or (entries == [] and self.storage.resource.is_builtin):
            return Ownership()
        try:
            given = read_ownership(entries if isinstance(entries, list) else [], self.shape)
        except ValueError:
            return self.ownership
        return given if given.paths else self.ownership

    def _blank(self, body: dict[str, Any]) -> Stored:
        return self.storage.blank({key: body[key] for key in ("apiVersion", "kind") if key in body})

    def _changes(self, old: Any, new: Any) -> Changes:
        found = changes(old, new, self.shape)
        return Changes(self.storage.tracked(found.written), self.storage.tracked(found.removed))

    def _paths(self, value: Any) -> set[Path]:
        return {place.path for place in places(value, self.shape)}

    def _idle_clearings(self, body: dict[str, Any], result: Any) -> list[Problem]:
        """Where a null or an empty list looks like a deletion, and is none."""
        empty = {
            place.path: place.pointer
            for place in places(body, self.shape)
            if place.value in (None, []) and self.storage.tracked({place.path})
        }
        return [
            Problem(
                codes.CLEARS_NOTHING,
                f"{object_path(pointer)} merges, so it keeps what this manager does not own alone.",
                pointer,
            )
            for place in (places(result, self.shape) if empty else ())
            if (pointer := empty.get(place.path)) and place.value
        ]
