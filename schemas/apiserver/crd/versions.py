"""The list of versions, and each one's schema, subresources, columns and selectable fields.

The server moves a part that is the same in every version up into `spec`, as v1beta1 had it, and
its errors name the part there.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import orjson

from schemas.apiserver.crd import SCHEMA_KEY, codes
from schemas.apiserver.crd.columns import column_problems, scale_problems, selectable_problems
from schemas.apiserver.crd.decoding import Decoded
from schemas.apiserver.crd.messages import listed, refusal
from schemas.apiserver.crd.schema import SchemaCheck
from schemas.apiserver.crd.size import compact
from schemas.apiserver.release import Feature, Release
from schemas.formats import dns1035_label_problems
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at
from schemas.problems import Problem

if TYPE_CHECKING:
    from schemas.apiserver.crd.old_crd import OldCrd

WARNING_BYTES = 256
PARTS = ("schema", "subresources", "additionalPrinterColumns", "selectableFields")


class VersionsCheck:
    """Checks every version of a CRD. With `old`, that is as an update."""

    def __init__(self, decoded: Decoded, old: "OldCrd | None") -> None:
        self._old = old
        self._versions = versions = mappings(value_at(decoded.crd, ("spec", "versions")))
        compared = mappings(value_at(decoded.comparable, ("spec", "versions")))
        self._shared = shared = {part for part in PARTS if _is_shared(compared, part)}
        # By the index of each version that has a schema.
        self.schemas: dict[int, SchemaCheck] = {}
        cache: dict[tuple[bytes, bool, str], SchemaCheck] = {}
        for index, version in enumerate(versions):
            schema = mapping(self._part(version, "schema")).get(SCHEMA_KEY)
            if isinstance(schema, dict):
                has_status = _has_status(versions, version, "schema" in shared)
                # A schema that they share counts as the first version's.
                owner = compared[0 if "schema" in shared else index]
                name = text(owner.get("name")) if old else ""
                key = (b"" if "schema" in shared else compact(schema), has_status, name)
                if key not in cache:
                    excuses = old.excuses(owner) if old else None
                    cache[key] = SchemaCheck(schema, has_status, excuses)
                self.schemas[index] = cache[key]

    def _part(self, version: JsonObject, part: str) -> JsonValue:
        """Of a part that they share, the server reads the first version's copy."""
        return (self._versions[0] if part in self._shared else version).get(part)

    def problems(self, release: Release) -> Iterator[Problem]:
        yield from _version_list(self._versions)
        if self._old is None:
            yield from _first_stored_version(self._versions)
        found = {each: list(each.problems(release)) for each in set(self.schemas.values())}
        for index, version in enumerate(self._versions):
            at, own = ("spec", "versions", index), f"spec.versions[{index}]"
            yield from (problem.below(at, own) for problem in _version(version))
            home = "spec.validation" if "schema" in self._shared else f"{own}.schema"
            for problem in found[self.schemas[index]] if index in self.schemas else ():
                yield problem.below((*at, "schema", SCHEMA_KEY), f"{home}.{SCHEMA_KEY}")
            columns = mappings(self._part(version, "additionalPrinterColumns"))
            for part, problems in (
                ("subresources", scale_problems(mapping(self._part(version, "subresources")))),
                ("additionalPrinterColumns", column_problems(columns)),
            ):
                home = "spec" if part in self._shared else own
                yield from (problem.below((*at, part), f"{home}.{part}") for problem in problems)
            yield from self._selectable_problems(index, release)

    def _selectable_problems(self, index: int, release: Release) -> Iterator[Problem]:
        version, shared, part = self._versions[index], self._shared, "selectableFields"
        at, own = ("spec", "versions", index, part), f"spec.versions[{index}]"
        if part in version and not release.has(Feature.SELECTABLE_FIELDS):
            needs = f"It needs Kubernetes {Release(Feature.SELECTABLE_FIELDS.since)}."
            if not release.has(Feature.SELECTABLE_FIELDS_KNOWN):
                message = f"`{part}` is unknown, so `kubectl apply` refuses the CRD. {needs}"
                yield Problem(codes.UNKNOWN_FIELD, message, at, f"{own}.{part}")
            elif version[part]:
                message = f"The server drops `{part}` without a word. {needs}"
                yield Problem(codes.FIELD_DROPPED, message, at)
            return
        if not (fields := self._part(version, part)):
            return
        is_paired = ("schema" in shared) == (part in shared)
        if is_paired and index in self.schemas and not self.schemas[index].is_readable:
            message = "The server cannot look up selectable fields until the schema is mended."
            server = f"{'spec' if 'schema' in shared else own}.schema.{SCHEMA_KEY}"
            yield refusal(codes.SELECTABLE, message, *at, server=server)
        for problem in _selectable(fields, self._part(version, "schema"), shared):
            yield problem.below(at, f"{'spec' if part in shared else own}.{part}")


def _is_shared(versions: list[JsonObject], part: str) -> bool:
    if len(versions) < 2:
        return True
    # As JSON, since Python takes true for 1.
    first, *others = (compact(each.get(part), orjson.OPT_SORT_KEYS) for each in versions)
    return all(other == first for other in others)


def _has_status(versions: list[JsonObject], version: JsonObject, is_shared: bool) -> bool:
    namesake = next(each for each in versions if each.get("name") == version.get("name"))
    owners = versions if is_shared else [namesake]
    return any("status" in mapping(each.get("subresources")) for each in owners)


def _version_list(versions: list[JsonObject]) -> Iterator[Problem]:
    at = ("spec", "versions")
    names = [text(version.get("name")) for version in versions]
    stored = [text(version.get("name")) for version in versions if "storage" in version]
    if len(set(names)) < len(names):
        yield refusal(codes.VERSIONS, "Two versions have the same name. Rename one.", *at)
    if len(stored) != 1:
        message = f"Exactly one version must have `storage: true`, and {len(stored)} do."
        yield refusal(codes.VERSIONS, message if versions else "List at least one version.", *at)
    if names and names[0] and dns1035_label_problems(names[0]):
        message = (
            "The first version's name also stands for the whole CRD, and is refused there too."
        )
        yield refusal(codes.VERSIONS, message, *at, 0, "name", server="spec.version")


def _first_stored_version(versions: list[JsonObject]) -> Iterator[Problem]:
    names = [version.get("name") for version in versions]
    stored = [version.get("name") for version in versions if "storage" in version]
    if len(stored) != 1 or "storage" not in versions[names.index(stored[0])]:
        message = "Without one storage version, the server cannot record how objects are stored."
        yield refusal(codes.VERSIONS, message, "spec", "versions", server="status.storedVersions")


def _version(version: JsonObject) -> Iterator[Problem]:
    if faults := dns1035_label_problems(text(version.get("name"))):
        message = f"A version's name, such as v1alpha1, {listed(faults)}."
        yield refusal(codes.VERSIONS, message, "name")
    if SCHEMA_KEY not in mapping(version.get("schema")):
        message = (
            f"Give the version a `schema.{SCHEMA_KEY}`. To accept anything, use `type: object` "
            "with `x-kubernetes-preserve-unknown-fields: true`."
        )
        yield refusal(codes.VERSIONS, message, "schema", SCHEMA_KEY)
    warning = version.get("deprecationWarning")
    if not isinstance(warning, str):
        return
    if "deprecated" not in version:
        message = "Only a version with `deprecated: true` can have a warning."
        yield refusal(codes.VERSIONS, message, "deprecationWarning")
    elif not (warning.isprintable() and 0 < len(warning.encode()) <= WARNING_BYTES):
        message = f"The warning must be one line of printable text, of 1 to {WARNING_BYTES} bytes."
        yield refusal(codes.VERSIONS, message, "deprecationWarning")


def _selectable(fields: JsonValue, holder: JsonValue, shared: set[str]) -> Iterator[Problem]:
    if not fields:
        return
    schema = mapping(holder).get(SCHEMA_KEY)
    if schema is None and not (holder == {} and {"schema", "selectableFields"} <= shared):
        yield refusal(codes.SELECTABLE, "Selectable fields need a schema. Give the version one.")
    elif "schema" in shared and "selectableFields" not in shared:
        message = (
            "The server refuses versions that all have one schema but differ in their selectable "
            "fields. List the same fields in each, or make the schemas differ."
        )
        yield refusal(codes.SELECTABLE, message)
    elif "selectableFields" in shared and "schema" not in shared:
        message = (
            "The server refuses versions that all list the same selectable fields but differ in "
            "their schemas. Make the lists differ, if only in their order."
        )
        yield refusal(codes.SELECTABLE, message)
    else:
        yield from selectable_problems(mappings(fields), mapping(schema))
