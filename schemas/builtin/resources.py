"""Scope, plural and short names of Kubernetes' own kinds, which definitions do not hold."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

import orjson

from schemas.model import Kind

TABLE = Path(__file__).with_name("resources.json")


class Resource(NamedTuple):
    """How a kind is served: its scope and its names."""

    scope: str | None = None
    plural: str = ""
    short_names: tuple[str, ...] = ()

    def completed_by(self, other: Resource) -> Resource:
        return Resource(
            self.scope or other.scope,
            self.plural or other.plural,
            self.short_names or other.short_names,
        )


def builtin_resource(group: str, kind: str) -> Resource:
    """The scope and names of one of Kubernetes' own kinds. Empty for any other kind."""
    if (row := _table().get(f"{group}/{kind}")) is None:
        return Resource()
    scope, plural, *short_names = row
    return Resource(scope, plural, tuple(short_names))


def is_builtin(kind: Kind) -> bool:
    """Whether Kubernetes' own code serves the kind, or the kind that it is a List of."""
    if kind.format == "crd":
        return False
    is_listed = builtin_resource(kind.group, kind.name.removesuffix("List")).scope is not None
    return is_listed or any(str(step).startswith("io.k8s.api.") for step in kind.pointer)


def builtin_names() -> set[str]:
    return {name.partition("/")[2] for name in _table()}


def builtin_groups() -> set[str]:
    return {name.partition("/")[0] for name in _table()}


@cache
def _table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = orjson.loads(TABLE.read_bytes())
    return table
