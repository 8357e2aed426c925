"""What the checks of an update ask of the CRD that it replaces. `Installed` is the one to use."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import orjson

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.decoding import Decoded, decode_crd
from schemas.apiserver.crd.size import compact
from schemas.apiserver.crd.written_schema import walk
from schemas.apiserver.release import RELEASES, Release
from schemas.extensions import RULES
from schemas.json_types import JsonObject, mapping, mappings, names, text, value_at
from schemas.problems import Problem, refuses

if TYPE_CHECKING:
    from schemas.cel import Excuses


class OldCrd(ABC):
    """A v1 CRD as a cluster gives it, with its status, or as the file that was applied."""

    def __init__(self, crd: JsonObject) -> None:
        self.crd = crd
        self.spec, self._status = mapping(crd.get("spec")), mapping(crd.get("status"))
        self.versions = mappings(self.spec.get("versions"))
        self._listed = names(self._status.get("storedVersions"))
        # A file may have a status too, but an empty one.
        self.is_live = bool(self._listed)

    @property
    def stored_versions(self) -> list[str]:
        """The versions in which objects may be stored. A file tells only of the last."""
        stored = [text(each.get("name")) for each in self.versions if each.get("storage") is True]
        return self._listed or stored[:1]

    def dropped_by(self, crd: JsonObject) -> set[str]:
        """The stored versions that an update leaves out, for which the server refuses it."""
        kept = (text(each.get("name")) for each in mappings(value_at(crd, ("spec", "versions"))))
        return set(self.stored_versions).difference(kept)

    @property
    def is_established(self) -> bool:
        return not self.is_live or not any(
            each.get("type") == "Established" and each.get("status") != "True"
            for each in mappings(self._status.get("conditions"))
        )

    @property
    def accepted_names(self) -> JsonObject:
        accepted = self._status.get("acceptedNames") if self.is_live else None
        return mapping(self.spec.get("names") if accepted is None else accepted)

    @abstractmethod
    def faults(self, release: Release) -> list[Problem]:
        """What the server would say of it as a new CRD."""

    @cached_property
    def can_be_stored(self) -> bool:
        """An old file that every release refuses was never installed, and so excuses nothing."""
        return self.is_live or any(not refuses(self.faults(each)) for each in RELEASES)

    def excuses(self, version: JsonObject) -> Excuses:
        """What the rules of a decoded version of the new CRD may keep from this one."""
        from schemas.cel import Excuses

        def is_schema_unchanged() -> bool:
            schema = _comparable(version)
            return self._schemas.get(text(version.get("name"))) == schema and self.can_be_stored

        return Excuses(self._has_expression, is_schema_unchanged)

    def _has_expression(self, field: str, source: str) -> bool:
        return (field, source) in self._expressions and self.can_be_stored

    @cached_property
    def _decoded(self) -> Decoded:
        return decode_crd(self.crd)

    @cached_property
    def _schemas(self) -> dict[str, bytes]:
        versions = mappings(value_at(self._decoded.comparable, ("spec", "versions")))
        return {text(each.get("name")): _comparable(each) for each in versions}

    @cached_property
    def _expressions(self) -> set[tuple[str, str]]:
        return {
            (field, text(rule.get(field)))
            for version in self.versions
            for node in walk(mapping(value_at(version, ("schema", SCHEMA_KEY))))
            for rule in mappings(node.keywords.get(RULES))
            for field in ("rule", "messageExpression")
        }


def _comparable(version: JsonObject) -> bytes:
    return compact(version.get("schema"), orjson.OPT_SORT_KEYS)
