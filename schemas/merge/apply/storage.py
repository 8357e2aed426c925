"""What becomes of a merged object on its way into storage."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from schemas.apiserver import codes as admission_codes
from schemas.apiserver import pipeline
from schemas.apiserver.metadata import meta_problems
from schemas.apiserver.resource import Resource
from schemas.apiserver.validation import validate
from schemas.dry_run.kinds import kind_notes
from schemas.merge.apply import codes
from schemas.merge.apply.go_values import as_go_holds, without_nulls
from schemas.merge.apply.paths import Path
from schemas.model import mapping, value_at
from schemas.problems import Problem, object_path
from schemas.structural.values import identity, received

# What Go's JSON reader refuses. The rest is up to each kind's own code.
_UNDECODABLE = (
    admission_codes.WRONG_TYPE,
    admission_codes.WRONG_FORMAT,
    admission_codes.OUT_OF_RANGE,
)


@dataclass(frozen=True)
class Stored:
    # The object in the words of those who wrote it. For a custom resource, the two are one.
    shown: dict[str, Any]
    # The object as the server holds it.
    held: dict[str, Any]


def without_server_fields(value: dict[str, Any]) -> dict[str, Any]:
    meta = value.get("metadata")
    if not isinstance(meta, dict):
        return value
    return value | {"metadata": {k: v for k, v in meta.items() if k not in pipeline.SERVER_FIELDS}}


def without_repeated_owners(value: dict[str, Any]) -> dict[str, Any]:
    owners = value_at(value, ("metadata", "ownerReferences"))
    if not isinstance(owners, list):
        return value
    distinct = list({identity(owner): owner for owner in owners}.values())
    return value | {"metadata": value["metadata"] | {"ownerReferences": distinct}}


class Storage:
    """Prunes, defaults and validates by the schema."""

    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self.unowned: tuple[str, ...] = ("status",) if resource.has_status else ()

    def tracked(self, paths: set[Path]) -> set[Path]:
        """Less the fields that only a subresource can write."""
        return {path for path in paths if path and path[0][2:] not in self.unowned}

    def notes(self) -> list[Problem]:
        return list(kind_notes(self.resource))

    def decoded(self, value: dict[str, Any]) -> dict[str, Any]:
        """A whole object as the server reads it from a request."""
        return pipeline.decode(value, self.resource.root, self.resource.prunes).object

    def blank(self, head: dict[str, Any]) -> Stored:
        """What the first write is laid over."""
        return Stored(head, head)

    def adopted(self, value: dict[str, Any]) -> Stored:
        decoded = self.decoded(value)
        return Stored(decoded, decoded)

    def store(
        self, new: Stored, old: Stored | None, is_apply: bool
    ) -> tuple[Stored, list[Problem]]:
        admit = pipeline.admit_merged if is_apply else pipeline.admit
        admission = admit(new.shown, self.resource, old and old.held)
        pruned = [
            Problem(admission_codes.PRUNED, f"{object_path(each.pointer)} is pruned.", each.pointer)
            for each in admission.unknown
        ]
        return Stored(admission.object, admission.object), pruned + admission.problems


class BuiltinStorage(Storage):
    """Reads into Go's types. The defaults and checks of each kind's own code are not known."""

    def __init__(self, resource: Resource) -> None:
        super().__init__(resource)
        self.unowned = ("status",) if "status" in resource.root.properties else ()
        if resource.kind.name == "CertificateSigningRequest":
            self.unowned += ("spec",)

    def notes(self) -> list[Problem]:
        message = (
            f"{self.resource.kind.name} is a built-in kind, so this is the merge alone. The API "
            "server's own code also sets defaults, and refuses much that the schema allows."
        )
        return [Problem(codes.MERGE_ONLY, message, ())]

    def decoded(self, value: dict[str, Any]) -> dict[str, Any]:
        return mapping(as_go_holds(value, self.resource.root, is_stored=False))

    def blank(self, head: dict[str, Any]) -> Stored:
        return Stored(head, self.decoded(head))

    def adopted(self, value: dict[str, Any]) -> Stored:
        root = self.resource.root
        return Stored(without_nulls(value, root), as_go_holds(value, root))

    def store(
        self, new: Stored, old: Stored | None, is_apply: bool
    ) -> tuple[Stored, list[Problem]]:
        root = self.resource.root
        problems = [each for each in validate(new.shown, root) if each.code in _UNDECODABLE]
        shown, held = (
            received(without_repeated_owners(without_server_fields(each)))
            for each in (new.shown, new.held)
        )
        if self.resource.kind.scope == "Cluster":
            for each in (shown, held):
                mapping(each.get("metadata")).pop("namespace", None)
        if not problems and (name_rule := self.resource.name_rule):
            read = pipeline.decode(shown, root, prunes=False)
            problems += read.problems or meta_problems(read.object.get("metadata") or {}, name_rule)
        if "status" in self.unowned and (old or self.resource.has_status):
            kept = old or Stored({}, {})
            if shown.get("status") and shown["status"] != kept.shown.get("status"):
                message = "Only the status subresource takes a status, so this one is ignored."
                problems.append(Problem(admission_codes.STATUS_IGNORED, message, ("status",)))
            shown["status"], held["status"] = kept.shown.get("status"), kept.held.get("status")
        return Stored(without_nulls(shown, root), as_go_holds(held, root)), problems


def storage_for(resource: Resource) -> Storage:
    return BuiltinStorage(resource) if resource.is_builtin else Storage(resource)
