"""Converts a v1beta1 CRD to v1, and says what had to change."""

from copy import deepcopy
from dataclasses import dataclass

from schemas.apiserver.crd import SCHEMA_KEY, V1
from schemas.apiserver.crd.identity import APPROVAL, lacks_approval
from schemas.apiserver.crd.written_schema import walk
from schemas.check import codes
from schemas.check.make_structural import make_structural
from schemas.documents import Pointer
from schemas.extensions import PRESERVE
from schemas.json_types import (
    JsonObject,
    mapping,
    mappings,
    value_at,
)
from schemas.lint.pruning import is_emptied
from schemas.problems import Problem

# Each part of a version, and what v1beta1 calls it when all versions share it.
_SHARED = {
    "schema": "validation",
    "subresources": "subresources",
    "additionalPrinterColumns": "additionalPrinterColumns",
    "selectableFields": "selectableFields",
}
_KEPT_METADATA = ("name", "labels", "annotations", "finalizers", "ownerReferences")


@dataclass(frozen=True)
class Conversion:
    """A v1beta1 CRD, and the same CRD in v1."""

    crd: JsonObject
    # What begins to be pruned and what had to change, at pointers into the original.
    problems: list[Problem]
    original: JsonObject

    def origin(self, pointer: Pointer) -> Pointer:
        """Where the original has what the converted CRD has at a pointer."""
        if pointer[:3] == ("spec", "conversion", "webhook") and len(pointer) > 3:
            key = "webhookClientConfig" if pointer[3] == "clientConfig" else pointer[3]
            return ("spec", "conversion", key, *pointer[4:])
        if pointer[:2] != ("spec", "versions") or len(pointer) < 4:
            return pointer
        part, rest = str(pointer[3]), pointer[4:]
        if part == "additionalPrinterColumns" and rest[1:] == ("jsonPath",):
            rest = (rest[0], "JSONPath")
        if part in _SHARED and not value_at(self.original, pointer[:4]):
            return ("spec", _SHARED[part], *rest)
        return (
            (*pointer[:4], *rest) if value_at(self.original, pointer[:2]) else ("spec", "version")
        )


def convert(original: JsonObject) -> Conversion:
    """Converts a v1beta1 CRD that has been decoded."""
    old = deepcopy(mapping(original.get("spec")))
    written = mapping(original.get("metadata"))
    metadata: JsonObject = {key: deepcopy(written[key]) for key in _KEPT_METADATA if key in written}
    spec: JsonObject = {key: old[key] for key in ("group", "names") if key in old}
    spec["scope"] = old.get("scope", "Namespaced")
    spec["versions"] = versions = [_version(version, old) for version in _versions(old)]
    if "conversion" in old:
        spec["conversion"] = _conversion(mapping(old["conversion"]))
    crd: JsonObject = {"apiVersion": V1, "kind": "CustomResourceDefinition"}
    conversion = Conversion(crd | {"metadata": metadata, "spec": spec}, [], original)
    if lacks_approval(conversion.crd):
        annotations = mapping(metadata.setdefault("annotations", {}))
        annotations[APPROVAL] = "unapproved, converted from v1beta1"
        message = f"The group is protected, so the annotation {APPROVAL} now says `unapproved`."
        conversion.problems.append(Problem(codes.CONVERTED, message, ("spec", "group")))
    for index, version in enumerate(versions):
        at = conversion.origin(("spec", "versions", index, "schema", SCHEMA_KEY))
        schema = mapping(mapping(version.setdefault("schema", {})).setdefault(SCHEMA_KEY, {}))
        problems = make_structural(schema)
        if old.get("preserveUnknownFields", True):
            problems += _keep_what_was_kept(schema)
        conversion.problems.extend(problem.below(at, "") for problem in problems)
    return conversion


def _versions(old: JsonObject) -> list[JsonObject]:
    only = [{"name": old["version"], "served": True, "storage": True}] if "version" in old else []
    return mappings(old.get("versions") or only)


def _version(written: JsonObject, old: JsonObject) -> JsonObject:
    version: JsonObject = {"name": "", "served": False, "storage": False, **written}
    for part, shared_as in _SHARED.items():
        if not version.get(part) and old.get(shared_as):
            version[part] = deepcopy(old[shared_as])
    for column in mappings(version.get("additionalPrinterColumns")):
        if "JSONPath" in column:
            column["jsonPath"] = column.pop("JSONPath")
    return version


def _conversion(old: JsonObject) -> JsonObject:
    if old.get("strategy") != "Webhook":
        return {"strategy": old.get("strategy", "None")}
    webhook = {
        "clientConfig": old.get("webhookClientConfig", {}),
        "conversionReviewVersions": old.get("conversionReviewVersions") or ["v1beta1"],
    }
    return {"strategy": "Webhook", "webhook": webhook}


def _keep_what_was_kept(root: JsonObject) -> list[Problem]:
    """Marks the places where pruning would lose whole values, and warns of the rest."""
    problems = []
    kept = f"The converted CRD sets `{PRESERVE}` to keep"
    declared = mapping(root.get("properties"))
    if PRESERVE not in root and (absent := [x for x in ("spec", "status") if x not in declared]):
        root[PRESERVE] = True
        for name in absent:
            message = f"`{name}` is not declared, so v1 would prune all of it. {kept} it."
            problems.append(Problem(codes.PRUNING_BEGINS, message, ("properties", name)))
    closed = 0
    for node in walk(root):
        if node.in_junctor or node.header_of:
            continue
        if node.keywords.get("additionalProperties") is True:
            del node.keywords["additionalProperties"]
            message = f"v1 would empty each object among these values. {kept} them."
        elif is_emptied(node):
            message = f"This object declares no fields, so v1 would store it as {{}}. {kept} them."
        else:
            closed += bool(node.keywords.get("properties")) and PRESERVE not in node.keywords
            continue
        node.keywords[PRESERVE] = True
        problems.append(node.problem(codes.PRUNING_BEGINS, message))
    if closed:
        objects = f"{closed:,} objects that list their" if closed > 1 else "object that lists its"
        message = (
            f"In the {objects} properties, any other field begins to be pruned. Dry-run your "
            "stored objects against the converted CRD to see what they would lose."
        )
        problems.insert(0, Problem(codes.PRUNING_BEGINS, message, ()))
    return problems
