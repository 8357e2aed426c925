"""Runs steps against one object, and tells each one's outcome in terms of the step's own object."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from schemas.apiserver.admission import Admission
from schemas.apiserver.codes import (
    IMMUTABLE,
    INVALID,
    MAYBE_REQUIRED,
    NEEDS_SERVER_SIDE,
    NOT_ALLOWED,
    PRUNED,
    REQUIRED,
    SCHEMA_ONLY,
    WRONG_TYPE,
)
from schemas.apiserver.metadata import DELETION_FIELDS, missing_name, without_server_fields
from schemas.apiserver.pipeline import admit, read_object
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import resource_of
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.dry_run.judging import crd_objections
from schemas.dry_run.kinds import kind_notes
from schemas.dry_run.rewriting import added_and_removed
from schemas.json_types import JsonObject, mapping, text, value_at
from schemas.loaders.crd import CRD_KIND
from schemas.merge.apply import codes
from schemas.merge.apply.field_manager import MANAGED_FIELDS, FieldManager, Write
from schemas.merge.apply.ownership import (
    Manager,
    Ownership,
    owner_in_words,
    read_ownership,
    removal_in_words,
)
from schemas.merge.apply.paths import Path, ancestors, path_text
from schemas.merge.apply.steps import Conflict, Step, StepOutcome, request_of
from schemas.merge.apply.type_check import type_problems
from schemas.merge.apply.walking import Locator, claimed, ownable_values
from schemas.merge.fragments import as_notes, fault_of
from schemas.merge.outcome import Refused
from schemas.model import Kind
from schemas.problems import LimitReached, Problem, object_path, refuses
from schemas.structural.values import received

_NULL_KEPT = " An apply does not drop a null. To remove a field, leave it out."
_OLD_DEFAULT = " The server set it as a default. No manager owns it, so no apply removes it."
_EMPTIED = " The server makes it null when an apply removes all that was in it."


def apply_steps(
    steps: Iterable[Step],
    kind: Kind,
    first_is_fragment: bool = False,
    release: Release = MODELLED_RELEASE,
) -> list[StepOutcome]:
    """One outcome for each step. A step that is refused changes nothing.

    A first object that has managedFields or a uid was read from a cluster, and is the live object.
    With `first_is_fragment`, a required field that the first object lacks is only warned of.
    """
    history = _History(kind, first_is_fragment, release)
    return [history.take(step, is_first=not index) for index, step in enumerate(steps)]


def is_live(value: JsonObject) -> bool:
    """Whether an object was read from a cluster."""
    return value_at(value, MANAGED_FIELDS) is not None or bool(value_at(value, ("metadata", "uid")))


class _History:
    def __init__(self, kind: Kind, first_is_fragment: bool, release: Release) -> None:
        self.resource, self.is_fragment = resource_of(kind), first_is_fragment
        self.release, self.fields = release, FieldManager(self.resource, release)
        self.root = self.fields.root
        # A live object's uid, and what it has in its metadata if it is being deleted.
        self.server_metadata: JsonObject = {}
        # A fragment's own errors.
        self.lacking: set[str] = set()

    def take(self, step: Step, is_first: bool) -> StepOutcome:
        try:
            body, problems = request_of(step, self.resource.kind, self.fields.live)
            manager = Manager(step.manager, step.operation.title(), text(body.get("apiVersion")))
            if is_first:
                problems += self._notes()
            if is_first and is_live(body):
                return self._outcome(problems + self._adopt(body, manager))
            return self._write(body, manager, step.force, problems)
        except Refused as refusal:
            return self._refusal(refusal.problems)
        except (LimitReached, RecursionError) as error:
            message = str(error) if isinstance(error, LimitReached) else "The values nest too deep."
            return self._refusal([Problem(LIMIT_EXCEEDED, message)])

    def _notes(self) -> list[Problem]:
        notes = [
            Problem(each.code, each.message) for each in kind_notes(self.resource, self.release)
        ]
        if self.resource.has_go_rules or not self.resource.is_builtin:
            return notes
        message = (
            f"{self.resource.kind.name} is a built-in kind, so this is the merge alone. The API "
            "server's own code also sets defaults, and refuses much that the schema allows."
        )
        return [
            *(each for each in notes if each.code is not SCHEMA_ONLY),
            Problem(codes.MERGE_ONLY, message),
        ]

    def _adopt(self, body: JsonObject, manager: Manager) -> list[Problem]:
        """Takes an object from a cluster as the live one, with no write."""
        meta, value = mapping(body["metadata"]), without_server_fields(body)
        live, entries = read_object(value, self.resource, self.release), meta.get("managedFields")
        # A built-in kind's unknown field is from a newer cluster, which would not prune it.
        checked = value if self.resource.is_builtin else live
        if faults := list(type_problems(checked, self.root, is_live=True)):
            raise Refused(*faults)
        if entries is None:
            owners = Ownership().granting(manager, self.fields.tracked(claimed(value, self.root)))
            message = (
                f"This is a live object without its managedFields, so {manager.name} is taken to "
                "own all of it. For the real owners, use kubectl get --show-managed-fields."
            )
            notes = [Problem(codes.ASSUMED, message, ("metadata", "uid"))]
        else:
            try:
                owners = read_ownership(entries if isinstance(entries, list) else [0], self.root)
            except ValueError as error:
                message = f"metadata.managedFields cannot be read: {error}."
                raise Refused(Problem(codes.LIVE_UNREADABLE, message, MANAGED_FIELDS)) from None
            others = sorted({each.api_version for each in owners.paths} - {manager.api_version})
            message = f"Fields owned in {', '.join(others)} are taken to have the same paths."
            notes = [Problem(codes.ASSUMED, message, MANAGED_FIELDS)] if others else []
        self.server_metadata = {
            name: meta[name] for name in ("uid", *DELETION_FIELDS) if name in meta
        }
        if self.resource.has_go_rules:
            live = self.fields.strategy.round_trip(live)
        self.fields.live, self.fields.ownership = live, owners
        return notes

    def _write(
        self, body: JsonObject, manager: Manager, force: bool, problems: list[Problem]
    ) -> StepOutcome:
        is_apply = manager.operation == "Apply"
        write = (self.fields.apply if is_apply else self.fields.update)(body, manager)
        in_body = Locator(body, self.root)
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
        admission = self._admit(write.object, body if is_apply else None)
        problems += write.problems + _preconditions(body)
        problems += self._server_problems(admission, write, in_body)
        is_whole_crd = self.resource.is_builtin and body["kind"] == CRD_KIND and not self.lacking
        if is_whole_crd and not refuses(problems):
            found = crd_objections(
                Document(admission.object, ""), self.release, old=self.fields.live
            )
            problems += (Problem(each.code, f"{each.path}: {each.message}") for each in found)
        if refuses(problems):
            return self._refusal([each for each in problems if each.code is not codes.FORCED])
        removed = self._removed(write.removed, admission.object, manager)
        self.fields.live, self.fields.ownership = admission.object, write.ownership
        self.fields.defaulted = tuple(
            added_and_removed(write.given or write.object, admission.object)[0]
        )
        return replace(self._outcome(problems), taken=contested, removed=removed)

    def _admit(self, new: JsonObject, applied: JsonObject | None) -> Admission:
        old = self.fields.live
        # A request's address holds the namespace, so its object need not.
        if namespace := value_at(old, ("metadata", "namespace")):
            new = _with_metadata(new, {"namespace": namespace})
        return admit(
            new,
            self.resource,
            old and _with_metadata(old, self.server_metadata),
            applied=applied,
            release=self.release,
            is_old_stored=True,
        )

    def _server_problems(
        self, admission: Admission, write: Write, in_body: Locator
    ) -> Iterator[Problem]:
        """What the pipeline found in the new object, placed in the step's own."""
        pruned = (
            Problem(PRUNED, f"{object_path(each.pointer)} is pruned.", each.pointer)
            for each in admission.unknown
        )
        in_new, emptied = Locator(write.object, self.root), {path[:-1] for path in write.removed}
        lacks = any(each.code is REQUIRED and each != missing_name() for each in admission.problems)
        is_part = self.is_fragment and (self.lacking if self.fields.live else lacks)
        excused: list[Problem] = []
        for each in (*pruned, *admission.problems):
            if self._is_beside_the_point(each):
                continue
            code, message, path = each.code, each.message, in_new.path(each.pointer)
            is_null = value_at(write.object, each.pointer) is None
            if code is WRONG_TYPE and is_null and admission.is_applied:
                message += _EMPTIED if path in emptied else _NULL_KEPT
            elif (
                code in (NOT_ALLOWED, INVALID)
                and not is_null
                and self._is_old_default(path, in_body)
            ):
                message += _OLD_DEFAULT
            pointer = in_body.pointer(path)
            # A fix is for the step's own text.
            remedy = each.remedy if pointer and in_body.path(pointer) == path else None
            placed = replace(each, message=message, pointer=pointer, remedy=remedy)
            if is_part and (fault := fault_of(each)):
                self.lacking.update(() if self.fields.live else [fault])
                if fault in self.lacking:
                    excused.append(placed)
                    continue
            # What a fragment leaves out may well be in the live object.
            elif is_part and code is IMMUTABLE and self._is_left_out(path):
                continue
            yield placed
        yield from as_notes(excused)

    def _is_old_default(self, path: Path, in_body: Locator) -> bool:
        """Whether the live object has a value that neither this step nor any manager gives."""
        if not self.fields.live or in_body.path(in_body.pointer(path)) == path:
            return False
        is_owned = any(each[: len(path)] == path for each in self.fields.ownership.owned)
        return not (is_owned or self._is_left_out(path))

    def _is_left_out(self, path: Path) -> bool:
        in_live = Locator(self.fields.live, self.root)
        at = in_live.pointer(path)
        return len(at) < len(path) or value_at(self.fields.live, at) is None

    def _is_beside_the_point(self, problem: Problem) -> bool:
        """No step is a client-side apply, and a fragment need not have a name."""
        if self.is_fragment and (problem == missing_name() or problem.code is MAYBE_REQUIRED):
            return True
        return problem.code is NEEDS_SERVER_SIDE

    def _removed(self, paths: set[Path], stored: JsonObject, writer: Manager) -> dict[Pointer, str]:
        """The outermost values that went, and why."""
        if not paths:
            return {}
        left = {each.path for each in ownable_values(stored, self.root)}
        gone: set[Path] = set()
        # A value that falls back to its default is gone too, but updates leave defaults out.
        for path in self.fields.tracked(paths if writer.operation == "Apply" else paths - left):
            while path[1:] and path[:-1] not in left:
                path = path[:-1]
            gone.add(path)
        owners: dict[Path, dict[Manager, None]] = {path: {} for path in gone}
        for owner, owned in self.fields.ownership.paths.items():
            for path in gone.intersection(owned.union(*map(ancestors, owned))):
                owners[path][owner] = None
        return {
            each.pointer: removal_in_words(writer, owners[each.path], each.path in left)
            for each in ownable_values(self.fields.live, self.root)
            if each.path in gone and each.path[:-1] not in gone
        }

    def _outcome(self, problems: Iterable[Problem]) -> StepOutcome:
        names: dict[Path, set[str]] = {}
        for manager, paths in self.fields.ownership.paths.items():
            for path in paths:
                names.setdefault(path, set()).add(manager.name)
        value = mapping(received(self.fields.live))
        found = ownable_values(value, self.root)
        owners = {each.pointer: sorted(names[each.path]) for each in found if each.path in names}
        return replace(
            self._refusal(problems), object=value, owners=owners, defaulted=self.fields.defaulted
        )

    def _refusal(self, problems: Iterable[Problem]) -> StepOutcome:
        return StepOutcome(None, tuple(problems), managed_fields=self.fields.ownership.entries())


def _with_metadata(value: JsonObject, fields: JsonObject) -> JsonObject:
    return value | {"metadata": mapping(value.get("metadata")) | fields}


def _conflict_problem(conflict: Conflict, owner: str, is_forced: bool) -> Problem:
    if is_forced:
        message = f"{conflict.path} was taken by force from {owner}."
        return Problem(codes.FORCED, message, conflict.pointer)
    message = f"{conflict.path} is owned by {owner}, and this apply would change it."
    return Problem(codes.CONFLICT, message, conflict.pointer)


def _preconditions(body: JsonObject) -> list[Problem]:
    return [
        Problem(
            codes.ASSUMED,
            f"metadata.{name} is ignored. The server refuses one that is not the live object's.",
            ("metadata", name),
        )
        for name in ("uid", "resourceVersion")
        if value_at(body, ("metadata", name))
    ]
