"""How large a CRD is, against each limit that it may meet, and where the bytes are."""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import orjson

from schemas import paths
from schemas.apiserver.crd import SCHEMA_KEY, codes
from schemas.apiserver.crd.messages import listed
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, value_at
from schemas.problems import Problem
from schemas.server_limits import (
    ANNOTATION_BYTES,
    API_REQUEST_BYTES,
    ETCD_REQUEST_BYTES,
    HELM_RELEASE_BYTES,
    LAST_APPLIED,
)
from schemas.structural.values import received

NEAR = 0.9
SUBTREES_SHOWN = 10
_SERVERS_OWN = ("managedFields", "resourceVersion", "uid", "generation")


def compact(value: JsonValue, option: int = 0) -> bytes:
    """The value as JSON with no blanks. `option` holds flags of orjson."""
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError:
        # A number past 64 bits, half of a surrogate pair, or nesting that `received` refuses.
        text = json.dumps(
            received(value), separators=(",", ":"), ensure_ascii=False, sort_keys=bool(option)
        )
        return text.encode(errors="replace")


class Limit(NamedTuple):
    """One size limit, and how much of it a CRD uses."""

    name: str
    label: str
    bytes: int
    # What this CRD takes of it, in the form in which it gets there.
    used: int
    advice: str

    @property
    def share(self) -> float:
        return self.used / self.bytes


class Subtree(NamedTuple):
    """A field of the schema, and the size of all that is said of it."""

    path: str
    # In all versions together.
    bytes: int


class Size:
    """The size of a CRD. Only `bytes` is measured at once, as most CRDs are far from any limit."""

    def __init__(self, crd: JsonValue) -> None:
        self._crd = _as_written(mapping(crd))
        self._json = compact(self._crd)
        self.bytes = len(self._json)

    @property
    def may_be_refused(self) -> bool:
        """If not, `problems` has only warnings, which take long to word."""
        return as_go_writes(self._json) > min(ETCD_REQUEST_BYTES, API_REQUEST_BYTES)

    @cached_property
    def limits(self) -> list[Limit]:
        return [self._annotations(), self._helm(), self._etcd(), self._request()]

    @cached_property
    def heaviest(self) -> list[Subtree]:
        """The largest subtrees, none of them inside another."""
        roots = self._schemas()
        total = sum(len(compact(root)) for root in roots)
        found = _subtrees(paths.ROOT, roots, total, total) if roots else ()
        return sorted(found, key=lambda subtree: -subtree.bytes)[:SUBTREES_SHOWN]

    def to_json(self) -> JsonObject:
        return {
            "bytes": self.bytes,
            "limits": [each._asdict() | {"share": round(each.share, 4)} for each in self.limits],
            "heaviest": [subtree._asdict() for subtree in self.heaviest],
        }

    def problems(self) -> Iterator[Problem]:
        # Nothing smaller than half of Helm's limit can reach any but the first.
        limits = self.limits if self.bytes > HELM_RELEASE_BYTES // 2 else [self._annotations()]
        for position, limit in enumerate(each for each in limits if each.share > NEAR):
            state = "past" if limit.share > 1 else "near"
            message = (
                f"At {self.bytes:,} bytes as compact JSON, the CRD is {state} the limit of "
                f"{limit.bytes:,} bytes for {limit.label} ({limit.share:.0%}). {limit.advice}"
            )
            if position == 0 and self.heaviest:
                parts = (f"{each.path} ({each.bytes:,} bytes)" for each in self.heaviest[:3])
                message += f" Heaviest: {listed(parts)}."
            is_refused = limit.name in ("etcd", "request") and limit.share > 1
            yield Problem(codes.TOO_LARGE if is_refused else codes.SIZE, message, ())

    def _schemas(self) -> list[JsonObject]:
        spec = mapping(self._crd.get("spec"))
        holders = [version.get("schema") for version in mappings(spec.get("versions"))]
        found = (value_at(each, (SCHEMA_KEY,)) for each in (*holders, spec.get("validation")))
        return [schema for schema in found if isinstance(schema, dict)]

    def _annotations(self) -> Limit:
        others = mapping(value_at(self._crd, ("metadata", "annotations")))
        # kubectl's copy has an `annotations` key even if it is empty, and ends with a newline.
        copy = as_go_writes(self._json) + (0 if others else len('"annotations":{},')) + 1
        texts = "".join(f"{key}{value}" for key, value in others.items()) + LAST_APPLIED
        used = copy + len(texts.encode(errors="replace"))
        advice = "Install it with `kubectl apply --server-side`, or shorten its descriptions."
        label = "the annotation in which client-side `kubectl apply` keeps a copy"
        return Limit("annotations", label, ANNOTATION_BYTES, used, advice)

    def _helm(self) -> Limit:
        # Helm keeps a chart's files in base64, compresses the release and encodes it again.
        used = len(zlib.compress(base64.b64encode(self._json))) * 4 // 3
        advice = "The share is an estimate after compression. Install the CRD apart from the chart."
        return Limit("helm", "a Helm release's Secret", HELM_RELEASE_BYTES, used, advice)

    def _etcd(self) -> Limit:
        copies = [compact(schema) for schema in self._schemas()]
        # A schema that every version has is stored once.
        spared = sum(map(as_go_writes, copies[1:])) if len(set(copies)) == 1 else 0
        used = as_go_writes(self._json) - spared
        advice = "A server's dry run misses this limit. Shorten descriptions, or drop a version."
        return Limit("etcd", "a request to etcd, by default", ETCD_REQUEST_BYTES, used, advice)

    def _request(self) -> Limit:
        advice = "Shorten descriptions, drop a version, or leave a large subtree without a schema."
        used = as_go_writes(self._json)
        return Limit("request", "a request to the API server", API_REQUEST_BYTES, used, advice)


def _as_written(crd: JsonObject) -> JsonObject:
    """The CRD without what a cluster adds to one that it has stored."""
    metadata = mapping(crd.get("metadata"))
    if "uid" not in metadata:
        return crd
    annotations = mapping(metadata.get("annotations"))
    kept = {key: value for key, value in metadata.items() if key not in _SERVERS_OWN}
    if LAST_APPLIED in annotations:
        kept["annotations"] = {
            key: text for key, text in annotations.items() if key != LAST_APPLIED
        }
    return {key: value for key, value in crd.items() if key != "status"} | {"metadata": kept}


def as_go_writes(data: bytes) -> int:
    """The length of some JSON once <, > and & are escaped, to six bytes each."""
    return len(data) + 5 * sum(map(data.count, (b"<", b">", b"&")))


def _subtrees(path: str, schemas: Sequence[JsonValue], size: int, total: int) -> Iterator[Subtree]:
    """Splits what is too large to say much, and passes through what only wraps one field."""
    children: dict[str, list[JsonValue]] = defaultdict(list)
    for schema in map(mapping, schemas):
        for name, child in mapping(schema.get("properties")).items():
            children[paths.child(path, name)].append(child)
        for keyword, brackets in paths.ELEMENTS:
            if isinstance(schema.get(keyword), dict):
                children[paths.element(path, brackets)].append(schema[keyword])
    sizes = {child: sum(len(compact(each)) for each in found) for child, found in children.items()}
    is_broad = size > total / 3 and sum(sizes.values()) > size / 2
    is_wrapper = max(sizes.values(), default=0) > size * 0.9 and size > total / 100
    if not (is_broad or is_wrapper or (sizes and path == paths.ROOT)):
        yield Subtree(path, size)
        return
    for child, found in children.items():
        yield from _subtrees(child, found, sizes[child], total)
