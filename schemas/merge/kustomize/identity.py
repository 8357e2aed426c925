"""Matches a patch to its resource by apiVersion, kind, name and namespace."""

from collections.abc import Iterator

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.metadata import make_strings
from schemas.merge.kustomize.nodes import Map, YamlNode, child, is_null, text_at
from schemas.merge.kustomize.openapi import OpenApi
from schemas.merge.outcome import Refused
from schemas.problems import Problem

API_VERSION, KIND = ("apiVersion",), ("kind",)
NAME, NAMESPACE = ("metadata", "name"), ("metadata", "namespace")


def require_resource(node: YamlNode) -> Map:
    if not isinstance(node, Map):
        message = f"The {node.side} must be an object."
        if node.side == "patch":
            message += " kustomize takes a list for a JSON patch, which needs a `target:`."
        raise Refused(node.problem(codes.NOT_A_RESOURCE, message))
    if text_at(node, *KIND).endswith("List") and "items" in node.fields:
        message = "kustomize unpacks `items` of a kind that ends in List, and patches only those."
        raise Refused(node.fields["items"].problem(codes.NOT_A_RESOURCE, message))
    for part in (KIND, NAME) if node.side == "base" else ():
        if not text_at(node, *part):
            message = f"kustomize needs `{'.'.join(part)}` in the base."
            raise Refused(node.problem(codes.NOT_A_RESOURCE, message))
    return node


def match_target(patch: Map, base: Map, openapi: OpenApi) -> list[Problem]:
    """Refuses a patch for another resource. One that names none is changed as `target:` does."""
    parts = (API_VERSION, KIND, NAME)
    absent = [part for part in parts if text_at(base, *part) and not text_at(patch, *part)]
    differences = list(_differences(patch, base, openapi))
    if not absent:
        if differences:
            raise Refused(*(_mismatch(patch, base, part) for part in differences))
        return []
    names = ", ".join(f"`{'.'.join(part)}`" for part in absent)
    target = f"target: {{kind: {text_at(base, *KIND)}, name: {text_at(base, *NAME)}}}"
    message = (
        f"The patch has no {names}, so kustomize would not take it as it is. Give it the base's "
        f"apiVersion, kind and metadata.name, or any kind and name and `{target}` in the "
        "kustomization. The result shown is that with a target."
    )
    problems = [patch.problem(codes.NEEDS_TARGET, message)]
    for part in differences:
        if (given := child(patch, *part)) and text_at(patch, *part):
            message = f"With a target, kustomize ignores the patch's {given.path}."
            problems.append(given.problem(codes.PATCH_IGNORED, message))
    metadata = patch.fields.get("metadata")
    if metadata is None or is_null(metadata):
        patch.fields.pop("metadata", None)
    for name in ("apiVersion", "kind"):
        patch.fields.pop(name, None)
    for name in ("labels", "annotations"):
        problems += make_strings(metadata, name)
    return problems


def identity_of(base: Map) -> dict[tuple[str, ...], YamlNode]:
    found = {part: child(base, *part) for part in (KIND, NAME, NAMESPACE)}
    return {part: node for part, node in found.items() if node and text_at(base, *part)}


def restore(result: Map, identity: dict[tuple[str, ...], YamlNode]) -> None:
    """No patch changes the kind, the name or the namespace."""
    result.fields["kind"] = identity[KIND]
    metadata = result.fields.setdefault("metadata", Map("base", ("metadata",), {}))
    assert isinstance(metadata, Map)
    metadata.fields["name"] = identity[NAME]
    if NAMESPACE in identity:
        metadata.fields["namespace"] = identity[NAMESPACE]
    else:
        metadata.fields.pop("namespace", None)


def _differences(patch: Map, base: Map, openapi: OpenApi) -> Iterator[tuple[str, ...]]:
    for part in (API_VERSION, KIND, NAME):
        if text_at(patch, *part) != text_at(base, *part):
            yield part
    namespaces = {text_at(each, *NAMESPACE) or "default" for each in (patch, base)}
    kind = text_at(base, *API_VERSION), text_at(base, *KIND)
    if len(namespaces) > 1 and not openapi.is_cluster_scoped(*kind):
        yield NAMESPACE


def _mismatch(patch: Map, base: Map, part: tuple[str, ...]) -> Problem:
    ours, theirs = (f"`{text}`" if (text := text_at(x, *part)) else "absent" for x in (patch, base))
    message = f"kustomize finds no resource for the patch: {'.'.join(part)} is {ours} in the patch"
    message += f" and {theirs} in the base. Make them equal, or give the patch a `target:`."
    return Problem(codes.NO_MATCH, message, part)
