"""Runs steps against one object, and tells each one's outcome in terms of the step's own object."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from schemas.apiserver.codes import WRONG_TYPE
from schemas.apiserver.resource import resource_of
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer
from schemas.merge.apply import codes
from schemas.merge.apply.fit import misfits
from schemas.merge.apply.ownership import Manager, Ownership, read_ownership
from schemas.merge.apply.paths import Path, ancestors, path_text
from schemas.merge.apply.places import Locator, claimed, places
from schemas.merge.apply.reasons import owner_in_words, removal_in_words
from schemas.merge.apply.requests import request_of
from schemas.merge.apply.shapes import root_shape
from schemas.merge.apply.steps import Conflict, Step, StepOutcome
from schemas.merge.apply.storage import Stored, storage_for, without_server_fields
from schemas.merge.apply.writes import Writer
from schemas.merge.outcome import Refused
from schemas.model import Kind, mapping, text, value_at
from schemas.problems import LimitReached, Problem
from schemas.structural.values import received

_NULL_KEPT = " An apply does not drop a null. To remove a field, leave it out."
_EMPTIED = " The server makes it null when an apply removes all that was in it."


def apply_steps(steps: Iterable[Step], kind: Kind) -> list[StepOutcome]:
    """One outcome for each step. A step that is refused changes nothing.

    A first object that has managedFields or a uid was read from a cluster, and is the live object.
    """
    history = _History(kind)
    return [history.take(step, is_first=not index) for index, step in enumerate(steps)]


def is_live(value: dict[str, Any]) -> bool:
    metadata = mapping(value.get("metadata"))
    return metadata.get("managedFields") is not None or bool(metadata.get("uid"))


class _History:
    def __init__(self, kind: Kind) -> None:
        resource = resource_of(kind)
        self.kind, self.shape, self.storage = kind, root_shape(resource), storage_for(resource)
        self.live: Stored | None = None
        self.ownership = Ownership()

    def take(self, step: Step, is_first: bool) -> StepOutcome:
        try:
            body, problems = request_of(step, self.kind, self.live and self.live.shown)
            manager = Manager(step.manager, step.operation.title(), text(body.get("apiVersion")))
            if is_first:
                problems += [Problem(each.code, each.message) for each in self.storage.notes()]
            if is_first and is_live(body):
                return self._outcome(problems + self._adopt(body, manager))
            return self._write(body, manager, step.force, problems)
        except Refused as refusal:
            return self._refusal(refusal.problems)
        except (LimitReached, RecursionError) as error:
            message = str(error) if isinstance(error, LimitReached) else "The values nest too deep."
            return self._refusal([Problem(LIMIT_EXCEEDED, message)])

    def _adopt(self, body: dict[str, Any], manager: Manager) -> list[Problem]:
        entries, value = body["metadata"].get("managedFields"), without_server_fields(body)
        live = self.storage.adopted(value)
        if faults := list(misfits(live.shown, self.shape, is_live=True)):
            raise Refused(*faults)
        if entries is None:
            mine = self.storage.tracked(claimed(value, self.shape))
            self.live, self.ownership = live, Ownership().granting(manager, mine)
            message = (
                f"This is a live object without its managedFields, so {manager.name} is taken to "
                "own all of it. For the real owners, use kubectl get --show-managed-fields."
            )
            return [Problem(codes.ASSUMED, message, ("metadata", "uid"))]
        at = ("metadata", "managedFields")
        try:
            self.ownership = read_ownership(
                entries if isinstance(entries, list) else [0], self.shape
            )
        except ValueError as error:
            message = f"metadata.managedFields cannot be read: {error}."
            raise Refused(Problem(codes.LIVE_UNREADABLE, message, at)) from None
        self.live = live
        versions = {each.api_version for each in self.ownership.paths} - {manager.api_version}
        message = f"Fields owned in {', '.join(sorted(versions))} are taken to have the same paths."
        return [Problem(codes.ASSUMED, message, at)] if versions else []

    def _write(
        self, body: dict[str, Any], manager: Manager, force: bool, problems: list[Problem]
    ) -> StepOutcome:
        writer = Writer(self.shape, self.storage, self.live, self.ownership)
        is_apply = manager.operation == "Apply"
        write = writer.apply(body, manager) if is_apply else writer.update(body, manager)
        in_body = Locator(body, self.shape)
        contested = tuple(
            Conflict(path_text(path), owner.name, in_body.pointer(path))
            for path, owner in write.contested
        )
        if is_apply:
            problems += (
                _conflict_problem(each, owner_in_words(owner, manager), force)
                for each, (_, owner) in zip(contested, write.contested, strict=True)
            )
            if contested and not force:
                return replace(self._refusal(problems), conflicts=contested)
        new = self._in_namespace(write.object)
        stored, problems = self.storage.store(new, self.live, is_apply)
        in_new = Locator(new.shown, self.shape)
        problems += write.problems + _preconditions(body)
        emptied = {path[:-1] for path in write.removed}
        for each in problems:
            path, message = in_new.path(each.pointer), each.message
            if is_apply and each.code is WRONG_TYPE and value_at(new.shown, each.pointer) is None:
                message += _EMPTIED if path in emptied else _NULL_KEPT
            problems.append(Problem(each.code, message, in_body.pointer(path)))
        if any(each.code.severity == "error" for each in problems):
            return self._refusal([each for each in problems if each.code is not codes.FORCED])
        removed = self._removed(write.removed, stored, manager)
        self.live, self.ownership = stored, write.ownership
        return replace(self._outcome(problems), taken=contested, removed=removed)

    def _in_namespace(self, new: Stored) -> Stored:
        """A request's address holds the namespace, so its object need not."""
        namespace = self.live and value_at(self.live.shown, ("metadata", "namespace"))
        if not namespace:
            return new
        shown, held = (
            each | {"metadata": mapping(each.get("metadata")) | {"namespace": namespace}}
            for each in (new.shown, new.held)
        )
        return Stored(shown, held)

    def _removed(self, paths: set[Path], stored: Stored, manager: Manager) -> dict[Pointer, str]:
        """The outermost places that went, and why."""
        if not (self.live and paths):
            return {}
        left = {place.path for place in places(stored.shown, self.shape)}
        gone: set[Path] = set()
        # A value that falls back to its default is gone too, but updates leave defaults out.
        for path in paths if manager.operation == "Apply" else paths - left:
            while path[1:] and path[:-1] not in left:
                path = path[:-1]
            if path[0][2:] not in self.storage.unowned:
                gone.add(path)
        owners: dict[Path, dict[Manager, None]] = {path: {} for path in gone}
        for owner, owned in self.ownership.paths.items():
            for path in gone.intersection(owned.union(*map(ancestors, owned))):
                owners[path][owner] = None
        return {
            place.pointer: removal_in_words(manager, owners[place.path], place.path in left)
            for place in places(self.live.shown, self.shape)
            if place.path in gone and place.path[:-1] not in gone
        }

    def _outcome(self, problems: Iterable[Problem]) -> StepOutcome:
        assert self.live
        names: dict[Path, set[str]] = {}
        for manager, paths in self.ownership.paths.items():
            for path in paths:
                names.setdefault(path, set()).add(manager.name)
        value = received(self.live.shown)
        found = places(value, self.shape)
        owners = {
            place.pointer: sorted(names[place.path]) for place in found if place.path in names
        }
        return replace(self._refusal(problems), object=value, owners=owners)

    def _refusal(self, problems: Iterable[Problem]) -> StepOutcome:
        return StepOutcome(None, tuple(problems), managed_fields=self.ownership.entries())


def _conflict_problem(conflict: Conflict, owner: str, is_forced: bool) -> Problem:
    if is_forced:
        message = f"{conflict.path} was taken by force from {owner}."
        return Problem(codes.FORCED, message, conflict.pointer)
    message = f"{conflict.path} is owned by {owner}, and this apply would change it."
    return Problem(codes.CONFLICT, message, conflict.pointer)


def _preconditions(body: dict[str, Any]) -> list[Problem]:
    return [
        Problem(
            codes.ASSUMED,
            f"metadata.{name} is ignored. The server refuses one that is not the live object's.",
            ("metadata", name),
        )
        for name in ("uid", "resourceVersion")
        if body["metadata"].get(name)
    ]
