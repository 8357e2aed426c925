"""The rules that hold for the metadata of every object, and for embedded resources.

Upstream: k8s.io/apimachinery/pkg/api/validation (objectmeta.go)
"""

from collections.abc import Callable, Container, Iterable, Iterator

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED
from schemas.findings import Code
from schemas.formats.names import byte_length
from schemas.json_types import (
    JsonObject,
    JsonValue,
    mapping,
    mappings,
    names,
    number,
    sequence,
    text,
)
from schemas.problems import Problem, keyed_path, object_path, shown
from schemas.server_limits import ANNOTATION_BYTES
from schemas.structural.node import Node
from schemas.structural.values import identity
from schemas.structural.walking import containers

# From this release on, the path of an owner's error has the owner's index.
_NAMES_THE_OWNER = 37
_MANAGER_BYTES = 128
_SUBRESOURCE_BYTES = 256

# What a live server sets, whatever the request says.
DELETION_FIELDS = ("deletionTimestamp", "deletionGracePeriodSeconds")
_SET_ON_CREATE = ("uid", "resourceVersion", "generation", "creationTimestamp")
SERVER_FIELDS = (*_SET_ON_CREATE, *DELETION_FIELDS, "selfLink", "managedFields")

# Gives the phrases, each starting with "must", for what is wrong with a name.
NameRule = Callable[[str], list[str]]


def without_server_fields(value: JsonObject) -> JsonObject:
    """An object without the metadata that the server sets for itself."""
    meta = value.get("metadata")
    if not isinstance(meta, dict):
        return value
    return value | {"metadata": {k: v for k, v in meta.items() if k not in SERVER_FIELDS}}


def without_repeated_owners(value: JsonObject) -> JsonObject:
    """An object in which each owner reference stands once, as the server leaves it."""
    meta = mapping(value.get("metadata"))
    if not (owners := sequence(meta.get("ownerReferences"))):
        return value
    distinct = list({identity(owner): owner for owner in owners}.values())
    return value | {"metadata": meta | {"ownerReferences": distinct}}


def says_something(status: JsonValue, defaulted: Container[Pointer] = (), at: Pointer = ()) -> bool:
    """False for the empty structs and zeros that Go writes for a status that was never set."""
    if at in defaulted:
        return False
    if isinstance(status, dict):
        return any(says_something(each, defaulted, (*at, name)) for name, each in status.items())
    return bool(status)


def _problem(
    at: Pointer, phrase: str, below: Pointer = (), code: Code = codes.METADATA_INVALID
) -> Problem:
    """The server names the place `at`, and we point further `below` it."""
    return Problem(code, f"{object_path(at)} {phrase}.", (*at, *below), keyed_path(at))


def _broken(
    value: str, phrases: Iterable[str], at: Pointer, below: Pointer = (), verb: str = "is"
) -> Iterator[Problem]:
    for phrase in phrases:
        yield _problem(at, f"{verb} {shown(value)}, which {phrase}", below)


def meta_problems(
    meta: JsonObject,
    rule: NameRule,
    at: Pointer = ("metadata",),
    release: Release = MODELLED_RELEASE,
) -> Iterator[Problem]:
    """Checks metadata that `MetadataReader` has read. A missing name is the caller's concern."""
    if "generateName" in meta and (prefix := text(meta["generateName"])):
        is_segment = rule is formats.path_segment_problems
        phrases = rule(f"{prefix}a" if is_segment else formats.as_prefix(prefix))
        yield from _broken(prefix, phrases, (*at, "generateName"))
    for name, check in (("name", rule), ("namespace", formats.dns_label_problems)):
        if (given := text(meta.get(name))) and (phrases := check(given)):
            yield from _broken(given, phrases, (*at, name))
    if (number(meta.get("generation")) or 0) < 0:
        yield _problem((*at, "generation"), "must not be negative")
    if "labels" in meta:
        yield from _labels(mapping(meta["labels"]), (*at, "labels"))
    if "annotations" in meta:
        yield from _annotations(mapping(meta["annotations"]), (*at, "annotations"))
    if "ownerReferences" in meta:
        yield from _owners(mappings(meta["ownerReferences"]), (*at, "ownerReferences"), release)
    if "finalizers" in meta:
        yield from _finalizers(names(meta["finalizers"]), (*at, "finalizers"))
    for index, entry in enumerate(sequence(meta.get("managedFields"))):
        yield from _manager(mapping(entry), (*at, "managedFields", index))


def _labels(labels: JsonObject, at: Pointer) -> Iterator[Problem]:
    for key, value in labels.items():
        if phrases := formats.qualified_name_problems(key):
            yield from _broken(key, phrases, at, (key,), "has the key")
        if phrases := formats.label_value_problems(text(value)):
            yield from _broken(text(value), phrases, at, (key,), "has the value")


def _annotations(annotations: JsonObject, at: Pointer) -> Iterator[Problem]:
    for key in annotations:
        if phrases := formats.qualified_name_problems(key.lower()):
            yield from _broken(key, phrases, at, (key,), "has the key")
    size = byte_length("".join([*annotations, *map(text, annotations.values())]))
    if size > ANNOTATION_BYTES:
        phrase = f"holds {size:,} bytes, and may hold {ANNOTATION_BYTES:,}"
        yield _problem(at, phrase, code=codes.TOO_LONG)


def _owners(owners: list[JsonObject], at: Pointer, release: Release) -> Iterator[Problem]:
    for index, owner in enumerate(owners):
        named = (*at, index) if release.is_from(_NAMES_THE_OWNER) else at
        *groups, version = text(owner.get("apiVersion")).split("/")
        given = owner | {"apiVersion": version if len(groups) < 2 else ""}
        for name in ("apiVersion", "kind", "name", "uid"):
            if not given.get(name):
                message = f"{object_path((*at, index))} needs a valid {name}."
                place = keyed_path((*named, name))
                yield Problem(codes.METADATA_INVALID, message, (*at, index, name), place)
        if owner.get("apiVersion") in ("v1", "/v1") and owner.get("kind") == "Event":
            yield _problem(named, "must not name an Event", (index,) * (named is at))
    if sum(owner.get("controller") is True for owner in owners) > 1:
        yield _problem(at, "may have only one owner with controller: true")


def _finalizers(finalizers: list[str], at: Pointer) -> Iterator[Problem]:
    for index, name in enumerate(finalizers):
        yield from _broken(name, formats.qualified_name_problems(name), at, (index,), "has")
    if "orphan" in finalizers and "foregroundDeletion" in finalizers:
        yield _problem(at, "must not have both orphan and foregroundDeletion")


def _manager(entry: JsonObject, at: Pointer) -> Iterator[Problem]:
    if entry.get("operation") not in ("Apply", "Update"):
        yield _problem((*at, "operation"), "must be Apply or Update")
    if entry.get("fieldsType", "FieldsV1") != "FieldsV1":
        yield _problem((*at, "fieldsType"), "must be FieldsV1")
    if not text(entry.get("manager")).isprintable():
        yield _problem((*at, "manager"), "must hold only printable characters")
    for name, most in (("manager", _MANAGER_BYTES), ("subresource", _SUBRESOURCE_BYTES)):
        if byte_length(text(entry.get(name))) > most:
            yield _problem((*at, name), f"must be at most {most} bytes long", code=codes.TOO_LONG)


def missing_name() -> Problem:
    """The problem of an object that has neither a name nor a generateName."""
    return _problem(("metadata", "name"), "is required, or generateName", code=codes.REQUIRED)


def update_problems(meta: JsonObject, old: JsonObject) -> Iterator[Problem]:
    """Checks the metadata that only a delete may change."""
    if "deletionTimestamp" in old:
        if added := sorted({*names(meta.get("finalizers"))} - {*names(old.get("finalizers"))}):
            phrase = f"cannot gain {', '.join(added)} while the object is being deleted"
            yield _problem(("metadata", "finalizers"), phrase)
    elif "deletionTimestamp" in meta:
        yield _problem(("metadata", "deletionTimestamp"), "is set only by a delete")
    grace = "deletionGracePeriodSeconds"
    if grace in meta and meta[grace] != old.get(grace):
        yield _problem(("metadata", grace), "is set only by a delete")


def embedded_problems(value: JsonValue, root: Node) -> Iterator[Problem]:
    """Checks each embedded resource in a value."""
    for holder, node, at in containers(value, root, EMBEDDED):
        if node.embedded and isinstance(holder, dict):
            yield from _resource_problems(holder, at)


def _resource_problems(resource: JsonObject, at: Pointer) -> Iterator[Problem]:
    for name in ("apiVersion", "kind"):
        if name not in resource:
            yield _problem((*at, name), "is required in an embedded resource", code=codes.REQUIRED)
        elif not resource[name]:
            yield _problem((*at, name), "must not be empty")
    if text(resource.get("apiVersion")).count("/") > 1:
        yield _problem((*at, "apiVersion"), "must hold at most one '/'")
    if kind := text(resource.get("kind")):
        phrases = [f"in lower case {each}" for each in formats.dns1035_label_problems(kind.lower())]
        yield from _broken(kind, phrases[:1], (*at, "kind"))
    meta = mapping(resource.get("metadata"))
    yield from meta_problems(meta, formats.path_segment_problems, (*at, "metadata"))
