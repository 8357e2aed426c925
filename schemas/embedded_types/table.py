"""The fields of Kubernetes' own types in each release, which `scripts/embedded_types.py` writes.

The table maps a type's name, such as `core.v1.PodSpec`, to its fields. A field has `types`, each
with the first and last minor release that has it, `docs`, the fingerprints of its descriptions,
and for a list that patches merge, its `merge` keys. `atomic` marks such a list that apply replaces.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NotRequired, TypedDict
from zlib import crc32

import orjson

TABLE = Path(__file__).with_suffix(".json")
LIST, MAP = "[]", "{}"
# The type of what CRDs never copy faithfully, such as metadata.
OPAQUE = "opaque"

_WORD = re.compile(r"[a-z0-9]+")
_WORDS_IN_FINGERPRINT = 6
_DEFINITION_PREFIXES = ("io.k8s.api.", "io.k8s.apimachinery.pkg.apis.")

# A set of releases, with a bit for each minor version.
Releases = int


class FieldRecord(TypedDict):
    types: list[tuple[str, int, int]]
    docs: list[int]
    merge: NotRequired[list[str]]
    atomic: NotRequired[bool]


@dataclass(frozen=True, slots=True)
class TypeField:
    # The newest first. A type is a JSON type's name or the table's, after any `[]` and `{}`.
    types: tuple[tuple[str, Releases], ...]
    releases: Releases
    docs: frozenset[int]
    # None unless patches merge the list. Empty for a list of scalars.
    merge_keys: tuple[str, ...] | None
    is_atomic: bool


@dataclass(frozen=True, eq=False)
class KubernetesType:
    # Such as `core.v1.PodSpec`.
    full_name: str
    fields: dict[str, TypeField]

    @cached_property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]

    @property
    def definition(self) -> str:
        """Its name in OpenAPI, such as `io.k8s.api.core.v1.PodSpec`."""
        return _DEFINITION_PREFIXES[self.full_name.startswith("meta.")] + self.full_name

    @property
    def go_package(self) -> str:
        group, version, _ = self.full_name.split(".")
        root = "k8s.io/apimachinery/pkg/apis" if group == "meta" else "k8s.io/api"
        return f"{root}/{group}/{version}"

    @cached_property
    def releases(self) -> Releases:
        found = 0
        for field in self.fields.values():
            found |= field.releases
        return found

    @cached_property
    def first_fields(self) -> frozenset[str]:
        """The fields of its oldest release."""
        oldest = self.releases & -self.releases
        return frozenset(name for name, field in self.fields.items() if field.releases & oldest)

    def added_in(self, name: str) -> int | None:
        """The minor release that added a field, unless the type's oldest has it."""
        return None if name in self.first_fields else minors(self.fields[name].releases)[0]


def between(first: int, last: int) -> Releases:
    return (2 << last) - (1 << first)


def minors(releases: Releases) -> list[int]:
    return [minor for minor in range(releases.bit_length()) if releases >> minor & 1]


def full_name_of(definition: str) -> str | None:
    """The table's name for one of Kubernetes' OpenAPI definitions."""
    for prefix in _DEFINITION_PREFIXES:
        if definition.startswith(prefix):
            return definition.removeprefix(prefix)
    return None


def fingerprint(description: str) -> int:
    """Of the first words, which survive controller-gen's `maxDescLen` and most edits."""
    return _fingerprint(description[:100])


@lru_cache(maxsize=8192)
def _fingerprint(start: str) -> int:
    return crc32(" ".join(_WORD.findall(start.lower())[:_WORDS_IN_FINGERPRINT]).encode())


@cache
def _records() -> dict[str, dict[str, FieldRecord]]:
    records: dict[str, dict[str, FieldRecord]] = orjson.loads(TABLE.read_bytes())
    return records


@cache
def type_named(full_name: str) -> KubernetesType | None:
    if (records := _records().get(full_name)) is None:
        return None
    return KubernetesType(full_name, {name: _field(each) for name, each in records.items()})


def _field(record: FieldRecord) -> TypeField:
    types = tuple((name, between(first, last)) for name, first, last in record["types"])
    keys = tuple(record["merge"]) if "merge" in record else None
    releases = sum(each for _, each in types)
    return TypeField(types, releases, frozenset(record["docs"]), keys, "atomic" in record)


@cache
def types_by_field() -> dict[str, list[str]]:
    """For a field's name, the types that have it."""
    found: dict[str, list[str]] = {}
    for full_name, fields in _records().items():
        for name in fields:
            found.setdefault(name, []).append(full_name)
    return found
