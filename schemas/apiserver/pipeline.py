"""The order in which the API server reads, prepares, validates and stores an object."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from schemas import formats
from schemas.apiserver import codes, metadata
from schemas.apiserver.defaulting import apply_defaults
from schemas.apiserver.list_types import duplicate_problems
from schemas.apiserver.nulls import drop_nulls
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import Unknown, prune
from schemas.apiserver.resource import Resource
from schemas.apiserver.scale import scale_problems
from schemas.apiserver.validation import validate
from schemas.documents import Pointer
from schemas.model import mapping
from schemas.problems import Problem, object_path, subject
from schemas.structural.node import Node
from schemas.structural.pairing import Pair
from schemas.structural.values import identity, received

# What a live server sets, whatever the request says.
SERVER_FIELDS = (
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "selfLink",
    "managedFields",
)
_GENERATED_PREFIX = 58
_GENERATED_SUFFIX = "x7k2q"


@dataclass
class Admission:
    """An object on its way through the stages, and what they did to it."""

    object: dict[str, Any]
    unknown: list[Unknown] = field(default_factory=list)
    nulls: list[Pointer] = field(default_factory=list)
    dropped: list[Pointer] = field(default_factory=list)
    defaulted: list[Pointer] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def admit(manifest: dict[str, Any], resource: Resource, old: Any = None) -> Admission:
    """A create, or with `old` an update. Raises `LimitReached`."""
    admission = decode(manifest, resource.root, resource.prunes)
    if admission.problems:
        return admission
    if old is not None:
        if resource.has_webhook and old.get("apiVersion") != manifest["apiVersion"]:
            message = "The old object is of another version, and was compared unconverted."
            admission.problems.append(Problem(codes.NOT_CHECKED, message, ("apiVersion",)))
        old = _as_stored(old, admission.object, resource)
        given = mapping(admission.object.get("metadata"))
        admission.problems += metadata.update_problems(given, old["metadata"])
    _prepare(admission, resource, old)
    admission.problems += _validate(admission, resource, old)
    _store(admission, resource)
    return admission


def admit_merged(value: dict[str, Any], resource: Resource, old: Any) -> Admission:
    """A merged object is validated with its nulls and unknown fields, and pruned only after."""
    admission = decode(value, resource.root, prunes=False)
    if resource.has_status and {each.pointer[:1] for each in admission.problems} == {("status",)}:
        # A status that is ignored is not even read.
        rest = {name: each for name, each in value.items() if name != "status"}
        admission = decode(rest, resource.root, prunes=False)
    if admission.problems:
        return admission
    if old is not None:
        old = _as_stored(old, admission.object, resource)
        given = mapping(admission.object.get("metadata"))
        admission.problems += metadata.update_problems(given, old["metadata"])
    _prepare(admission, resource, old)
    admission.problems += _validate(admission, resource, old)
    if resource.prunes:
        admission.unknown += prune(admission.object, resource.root, resource=True)
    _store(admission, resource)
    if resource.prunes:
        _settle(admission.object, resource.root)
    return admission


def decode(manifest: dict[str, Any], root: Node, prunes: bool) -> Admission:
    value, reader = received(manifest), MetadataReader()
    admission = Admission(value)
    reader.read_resource(value)
    if prunes:
        admission.unknown = prune(value, root, resource=True)
        admission.nulls = drop_nulls(value, root)
    reader.read_embedded(value, root)
    admission.unknown = reader.unknown + admission.unknown
    admission.dropped, admission.problems = reader.dropped, list(dict.fromkeys(reader.problems))
    if not admission.problems:
        admission.defaulted = apply_defaults(value, root)
    if admission.defaulted and root.is_crd and prunes:
        # The CRD check lets through defaults that need pruning: in metadata, and in maps.
        admission.problems = _settle(value, root, keeps_nulls=True)
    elif admission.defaulted:
        # Nothing has checked these defaults, and one may be malformed metadata.
        reader.read_resource(value)
        reader.read_embedded(value, root)
        admission.problems = reader.problems
    return admission


def _settle(value: dict[str, Any], root: Node, keeps_nulls: bool = False) -> list[Problem]:
    """The server reads an object again at each conversion, and then warns of nothing."""
    reader = MetadataReader()
    reader.read_resource(value)
    prune(value, root, resource=True)
    if not keeps_nulls:
        drop_nulls(value, root)
    reader.read_embedded(value, root)
    return reader.problems


def _as_stored(old: dict[str, Any], new: dict[str, Any], resource: Resource) -> dict[str, Any]:
    """The old object as the server would read it today, by today's schema."""
    node = resource.storage[1] if resource.storage and not resource.has_webhook else resource.root
    read = decode(old | {"apiVersion": new["apiVersion"]}, node, resource.prunes)
    stored = read.object
    if resource.is_crd and resource.prunes and not read.problems:
        _settle(stored, node)
        _settle(stored, resource.root)
    is_sound = not any(problem.pointer[0] == "metadata" for problem in read.problems)
    stored["metadata"] = mapping(stored.get("metadata")) if is_sound else {}
    if name := mapping(new.get("metadata")).get("name"):
        stored["metadata"]["name"] = name
    return stored


def _prepare(admission: Admission, resource: Resource, old: dict[str, Any] | None) -> None:
    value = admission.object
    meta = value.setdefault("metadata", {})
    ignored = [name for name in SERVER_FIELDS if name in meta]
    if resource.kind.scope == "Cluster" and "namespace" in meta:
        ignored.append("namespace")
        message = f"{resource.kind.name} is cluster-scoped, so its namespace is dropped."
        admission.problems.append(
            Problem(codes.NAMESPACE_IGNORED, message, ("metadata", "namespace"))
        )
    for name in ignored:
        del meta[name]
        admission.dropped.append(("metadata", name))
    if owners := meta.get("ownerReferences"):
        meta["ownerReferences"] = list({identity(owner): owner for owner in owners}.values())
    if resource.has_status:
        _reset_status(admission, old or {})


def _reset_status(admission: Admission, old: dict[str, Any]) -> None:
    value, at = admission.object, ("status",)
    is_given = "status" in value and at not in admission.defaulted
    admission.defaulted = [pointer for pointer in admission.defaulted if pointer[:1] != at]
    if is_given and ("status" not in old or value["status"] != old["status"]):
        admission.dropped.append(at)
        if value["status"]:
            kept = "the old status stays" if "status" in old else "it is dropped"
            message = f"Only the status subresource takes a status, so {kept}."
            admission.problems.append(Problem(codes.STATUS_IGNORED, message, at))
    if "status" in old:
        value["status"] = old["status"]
    else:
        value.pop("status", None)


def _validate(admission: Admission, resource: Resource, old: Any) -> Iterator[Problem]:
    root, meta = resource.root, admission.object["metadata"]
    # The server validates with its own fields set. So the root never counts as unchanged.
    live = meta | {"generation": 1}
    if "name" not in meta and "generateName" in meta:
        live["name"] = meta["generateName"][:_GENERATED_PREFIX] + _GENERATED_SUFFIX
    value = admission.object | {"metadata": live}
    found: list[Problem] = []
    if rule := resource.name_rule:
        found += metadata.meta_problems(live, formats.path_segment_problems if old else rule)
        found += [] if "name" in live else [metadata.missing_name()]
    pair = old and Pair(value, old, root)
    if resource.draft:
        from schemas.apiserver.json_schema_errors import draft_problems

        given = {name: each for name, each in live.items() if name != "generation"}
        found += draft_problems(value | {"metadata": given}, resource.draft, pair)
    else:
        found += validate(value, root, pair)
    found += scale_problems(value, resource.scale)
    found += metadata.embedded_problems(value, root)
    duplicates = list(duplicate_problems(value, root))
    # One duplicate anywhere in the old object excuses all in the new.
    if duplicates and old and any(duplicate_problems(old, root)):
        note = "The update may have it, as the old object has a duplicate too."
        duplicates = [
            Problem(codes.RATCHETED, f"{d.message} {note}", d.pointer) for d in duplicates
        ]
    yield from found + duplicates
    if resource.rules and any(each.code in codes.BLOCKING for each in found):
        message = "The CEL rules were not run: the server skips them after errors of this sort."
        yield Problem(codes.RULES_SKIPPED, message, (), "")
    elif resource.rules:
        yield from _rule_problems(resource, value, old)


def _rule_problems(resource: Resource, value: Any, old: Any) -> Iterator[Problem]:
    assert resource.rules
    for each in resource.rules.validate(value, old) if old else resource.rules.validate(value):
        message = f"{subject(each.pointer)}: {each.message}"
        if each.code.name == "rule-error" and not resource.is_crd:
            # The fault may lie in what was lost when the schema was published.
            yield Problem(codes.NOT_CHECKED, f"{message}. Give the CRD.", each.pointer)
            continue
        place = each.server_path if each.outcome == "error" else None
        yield Problem(each.code, message, each.pointer, place)


def _store(admission: Admission, resource: Resource) -> None:
    """The way to the storage version and back. Reading applies that version's defaults."""
    value, root = admission.object, resource.root
    version, node = resource.storage or ("", root)
    if version and resource.has_webhook:
        message = f"A webhook converts the object to {version}. It is shown as it is before that."
        admission.problems.append(Problem(codes.CONVERSION_NOT_RUN, message, ("apiVersion",)))
        node = root
    if node is root:
        if resource.has_status and "status" not in value and "status" in root.with_defaults:
            admission.defaulted += apply_defaults(value, root)
        if admission.defaulted and resource.is_crd and resource.prunes:
            _settle(value, root)
        return
    if resource.prunes:
        for lost in prune(value, node, resource=True):
            path = object_path(lost.pointer)
            message = f"{path} is lost, because {version}, the storage version, does not have it."
            admission.problems.append(Problem(codes.LOST_IN_STORAGE, message, lost.pointer))
            admission.dropped.append(lost.pointer)
        admission.nulls += drop_nulls(value, node)
        unreadable = _settle(value, node)
        if not any(problem.code.severity == "error" for problem in admission.problems):
            admission.problems += unreadable
    admission.defaulted += apply_defaults(value, node)
    if resource.prunes:
        _settle(value, node)
        _settle(value, root)
