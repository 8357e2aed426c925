"""Lays a v1beta1 CRD out as v1 does."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from schemas.apiserver.crd.identity import APPROVAL, lacks_approval
from schemas.apiserver.crd.nodes import nodes_of
from schemas.apiserver.crd.problems import SCHEMA_KEY, Problem
from schemas.check import codes
from schemas.check.make_structural import make_structural
from schemas.documents import Pointer
from schemas.extensions import PRESERVE
from schemas.lint.schema_rules import is_emptied
from schemas.model import value_at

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
    crd: dict[str, Any]
    # What begins to be pruned and what had to change, at pointers into the original.
    problems: list[Problem]
    original: dict[str, Any]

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


def convert(original: dict[str, Any]) -> Conversion:
    """Takes a decoded v1beta1 CRD."""
    old = deepcopy(original.get("spec", {}))
    written = original.get("metadata", {})
    metadata = {key: deepcopy(written[key]) for key in _KEPT_METADATA if key in written}
    spec = {key: old[key] for key in ("group", "names") if key in old}
    spec["scope"] = old.get("scope", "Namespaced")
    spec["versions"] = [_version(version, old) for version in _versions(old)]
    if "conversion" in old:
        spec["conversion"] = _conversion(old["conversion"])
    crd = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    conversion = Conversion(crd | {"metadata": metadata, "spec": spec}, [], original)
    if lacks_approval(conversion.crd):
        metadata.setdefault("annotations", {})[APPROVAL] = "unapproved, converted from v1beta1"
        message = f"The group is protected, so the annotation {APPROVAL} now says `unapproved`."
        conversion.problems.append(Problem(codes.CONVERTED, message, ("spec", "group")))
    for index, version in enumerate(spec["versions"]):
        at = conversion.origin(("spec", "versions", index, "schema", SCHEMA_KEY))
        schema = version.setdefault("schema", {}).setdefault(SCHEMA_KEY, {})
        problems = make_structural(schema)
        if old.get("preserveUnknownFields", True):
            problems += _keep_what_was_kept(schema)
        conversion.problems.extend(problem.below(at, "") for problem in problems)
    return conversion


def _versions(old: dict[str, Any]) -> list[dict[str, Any]]:
    only = [{"name": old["version"], "served": True, "storage": True}] if "version" in old else []
    return old.get("versions") or only


def _version(written: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    version: dict[str, Any] = {"name": "", "served": False, "storage": False} | written
    for part, shared_as in _SHARED.items():
        if not version.get(part) and old.get(shared_as):
            version[part] = deepcopy(old[shared_as])
    for column in version.get("additionalPrinterColumns", ()):
        if "JSONPath" in column:
            column["jsonPath"] = column.pop("JSONPath")
    return version


def _conversion(old: dict[str, Any]) -> dict[str, Any]:
    if old.get("strategy") != "Webhook":
        return {"strategy": old.get("strategy", "None")}
    webhook = {
        "clientConfig": old.get("webhookClientConfig", {}),
        "conversionReviewVersions": old.get("conversionReviewVersions") or ["v1beta1"],
    }
    return {"strategy": "Webhook", "webhook": webhook}


def _keep_what_was_kept(root: dict[str, Any]) -> list[Problem]:
    """Marks the places where pruning would lose whole values, and warns of the rest."""
    problems = []
    kept = f"The converted CRD sets `{PRESERVE}` to keep"
    declared = root.get("properties", {})
    if PRESERVE not in root and (absent := [x for x in ("spec", "status") if x not in declared]):
        root[PRESERVE] = True
        for name in absent:
            message = f"`{name}` is not declared, so v1 would prune all of it. {kept} it."
            problems.append(Problem(codes.PRUNING_BEGINS, message, ("properties", name)))
    closed = 0
    for node in nodes_of(root):
        if node.in_junctor or node.header_of:
            continue
        if node.schema.get("additionalProperties") is True:
            del node.schema["additionalProperties"]
            message = f"v1 would empty each object among these values. {kept} them."
        elif is_emptied(node):
            message = f"This object declares no fields, so v1 would store it as {{}}. {kept} them."
        else:
            closed += bool(node.schema.get("properties")) and PRESERVE not in node.schema
            continue
        node.schema[PRESERVE] = True
        problems.append(node.problem(codes.PRUNING_BEGINS, message))
    if closed:
        objects = f"{closed:,} objects that list their" if closed > 1 else "object that lists its"
        message = (
            f"In the {objects} properties, any other field begins to be pruned. Dry-run your "
            "stored objects against the converted CRD to see what they would lose."
        )
        problems.insert(0, Problem(codes.PRUNING_BEGINS, message, ()))
    return problems
