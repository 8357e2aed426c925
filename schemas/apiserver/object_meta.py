"""Reads metadata as the server does: into Go's ObjectMeta and out again, whatever the schema.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta
"""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from schemas.apiserver import codes
from schemas.apiserver.pruning import UnknownField
from schemas.caching.patterns import lazy_pattern
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text
from schemas.problems import Problem, keyed_path, object_path, shown
from schemas.structural.node import Node
from schemas.structural.values import TYPE_NAMES, described, with_article
from schemas.structural.walking import containers

_TIME = lazy_pattern(
    r"(\d{4}-\d\d-\d\dT)(\d\d?)(:\d\d:\d\d)(?:[.,]\d+)?(Z|[-+]\d\d:\d\d)", re.ASCII
)
_ZERO_TIME = "0001-01-01T00:00:00Z"
_ZEROS: dict[type, JsonValue] = {str: "", int: 0, bool: False, list: [], dict: {}}
_STRING_MAP = {"*": str}
_OWNER_IDENTITY = ("apiVersion", "kind", "name", "uid")
_OWNER = {**dict.fromkeys(_OWNER_IDENTITY, str), "controller": bool, "blockOwnerDeletion": bool}
_MANAGER = {
    **dict.fromkeys(("manager", "operation", "apiVersion", "fieldsType", "subresource"), str),
    "time": datetime,
    "fieldsV1": object,
}
# A Go type is given as a Python type, a list of one such, or a mapping of names to them.
OBJECT_META: dict[str, object] = {
    **dict.fromkeys(("name", "generateName", "namespace", "selfLink", "uid"), str),
    "resourceVersion": str,
    "generation": int,
    "creationTimestamp": datetime,
    "deletionTimestamp": datetime,
    "deletionGracePeriodSeconds": int,
    "labels": _STRING_MAP,
    "annotations": _STRING_MAP,
    "ownerReferences": [_OWNER],
    "finalizers": [str],
    "managedFields": [_MANAGER],
}
_KEPT_WHEN_ZERO = frozenset(
    ("controller", "blockOwnerDeletion", "deletionGracePeriodSeconds", "fieldsV1")
)


def read_time(written: str) -> str | None:
    """An RFC 3339 time as the server writes it back: in UTC and whole seconds."""
    if not (found := _TIME.fullmatch(written)):
        return None
    try:
        time = datetime.fromisoformat(f"{found[1]}{found[2]:0>2}{found[3]}{found[4]}")
        return time.astimezone(UTC).isoformat().replace("+00:00", "Z")
    except (ValueError, OverflowError):
        return None


def has_plain_head(resource: JsonObject) -> bool:
    """Whether `read_resource` would change nothing in it, and find nothing."""
    is_typed = type(resource.get("apiVersion")) is str and type(resource.get("kind")) is str
    return is_typed and _is_plain(resource.get("metadata"))


def _is_plain(meta: JsonValue) -> bool:
    """Whether it has only names, labels and annotations, as most has, and reading changes none."""
    if type(meta) is not dict:
        return False
    for name, child in meta.items():
        go_type = OBJECT_META.get(name)
        if go_type is _STRING_MAP and type(child) is dict:
            if set(map(type, child.values())) != {str}:
                return False
        elif not (go_type is str and type(child) is str and child):
            return False
    return True


class MetadataReader:
    """Rewrites metadata in place, and keeps what it removed and what it could not read."""

    def __init__(self) -> None:
        self.unknown: list[UnknownField] = []
        self.dropped: list[Pointer] = []
        self.problems: list[Problem] = []

    def read_embedded(self, value: JsonValue, root: Node) -> None:
        """Changes the metadata of every embedded resource in `value`."""
        for holder, node, at in containers(value, root, EMBEDDED):
            if node.embedded and isinstance(holder, dict):
                self.read_resource(holder, at)

    def read_resource(self, resource: JsonObject, at: Pointer = ()) -> None:
        """Reads one resource's apiVersion, kind and metadata."""
        for name in ("apiVersion", "kind"):
            if not isinstance(resource.get(name, ""), str):
                self._refuse(resource[name], "a string", (*at, name), len(at))
        if "metadata" in resource and not _is_plain(resource["metadata"]):
            meta = resource["metadata"]
            resource["metadata"] = self._read(meta, OBJECT_META, (*at, "metadata"), len(at))

    def _read(self, value: JsonValue, go_type: object, at: Pointer, depth: int) -> JsonValue:
        """`depth` is the length of the pointer to the resource."""
        if go_type is object:
            return value
        kind = go_type if isinstance(go_type, type) else type(go_type)
        kind = str if kind is datetime else kind
        if value is None:
            value = _ZERO_TIME if go_type is datetime else _ZEROS[kind]
        if TYPE_NAMES[type(value)] != TYPE_NAMES[kind]:
            return self._refuse(value, with_article(TYPE_NAMES[kind]), at, depth)
        if go_type is datetime:
            time = read_time(text(value)) or self._refuse(value, "an RFC 3339 time", at, depth)
            return None if time == _ZERO_TIME else time
        if isinstance(go_type, list):
            items = enumerate(sequence(value))
            return [self._read(item, go_type[0], (*at, index), depth) for index, item in items]
        if go_type is _STRING_MAP:
            entries = mapping(value).items()
            return {key: self._read(item, str, (*at, key), depth) for key, item in entries}
        if isinstance(go_type, dict):
            return self._read_struct(mapping(value), go_type, at, depth)
        return value

    def _read_struct(
        self, value: JsonObject, fields: Mapping[str, object], at: Pointer, depth: int
    ) -> JsonObject:
        struct: JsonObject = dict.fromkeys(_OWNER_IDENTITY if fields is _OWNER else (), "")
        for name, child in value.items():
            here = (*at, name)
            if name not in fields:
                self.unknown.append(UnknownField(here, None, keyed_path(here)))
                continue
            read = None if child is None else self._read(child, fields[name], here, depth)
            if read or (read is not None and name in _KEPT_WHEN_ZERO):
                struct[name] = read
            elif name not in struct:
                self.dropped.append(here)
        return struct

    def _refuse(self, value: JsonValue, expected: str, at: Pointer, depth: int) -> JsonValue:
        message = f"{object_path(at)} must be {expected}, not {described(value)}: {shown(value)}."
        if expected == "a string" and isinstance(value, int | float):
            message += " Put it in quotes."
        place = keyed_path(at[: depth + 1])
        self.problems.append(Problem(codes.METADATA_MALFORMED, message, at, place))
        return value
