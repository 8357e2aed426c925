"""What kustomize does with a resource's apiVersion, kind and metadata.

It matches a patch by them, lets no patch rename the resource, and rewrites all annotations.
"""

import json
from collections.abc import Iterator

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import (
    List,
    Map,
    Scalar,
    YamlNode,
    child,
    is_null,
    text_at,
    value_of,
)
from schemas.merge.kustomize.openapi import OpenApi
from schemas.merge.kustomize.yaml_text import unquoted_value
from schemas.merge.outcome import Refused
from schemas.problems import Problem

API_VERSION, KIND = ("apiVersion",), ("kind",)
NAME, NAMESPACE = ("metadata", "name"), ("metadata", "namespace")
_INTERNAL = (
    "allowKindChange allowNameChange annotations-migration-resource-id generatorBehavior "
    "helm-generated id index needsHashSuffix path prefixes previousKinds previousNames "
    "previousNamespaces refBy seqindent suffixes"
)
_OWN_ANNOTATIONS = {
    *(f"internal.config.kubernetes.io/{name}" for name in _INTERNAL.split()),
    *(f"config.kubernetes.io/{name}" for name in ("index", "origin", "path")),
    "alpha.config.kubernetes.io/transformations",
    "config.k8s.io/id",
}


def require_resource(node: YamlNode) -> Map:
    if not isinstance(node, Map):
        message = f"The {node.side} must be an object."
        if node.side == "patch":
            message += " kustomize takes a list for a JSON patch, which needs a `target:`."
        raise node.refusal(codes.NOT_A_RESOURCE, message)
    if text_at(node, *KIND).endswith("List") and "items" in node.fields:
        message = "kustomize unpacks `items` of a kind that ends in List, and patches only those."
        raise node.fields["items"].refusal(codes.NOT_A_RESOURCE, message)
    for part in (KIND, NAME) if node.side == "base" else ():
        if not text_at(node, *part):
            message = f"kustomize needs `{'.'.join(part)}` in the base."
            raise node.refusal(codes.NOT_A_RESOURCE, message)
    return node


def match_target(patch: Map, base: Map, openapi: OpenApi) -> list[Problem]:
    """Refuses a patch for another resource. One that names none runs as with a `target:`."""
    parts = (API_VERSION, KIND, NAME)
    absent = [part for part in parts if text_at(base, *part) and not text_at(patch, *part)]
    differences = [part for part in parts if text_at(patch, *part) != text_at(base, *part)]
    namespaces = {text_at(each, *NAMESPACE) or "default" for each in (patch, base)}
    kind = text_at(base, *API_VERSION), text_at(base, *KIND)
    if len(namespaces) > 1 and not openapi.is_cluster_scoped(*kind):
        differences.append(NAMESPACE)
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
    return [*problems, *aim_at_target(patch)]


def aim_at_target(patch: Map) -> list[Problem]:
    """Prepares a patch for the resources that a `target:` selects, whichever it names itself."""
    metadata = patch.fields.get("metadata")
    if is_null(metadata):
        patch.fields.pop("metadata", None)
    for name in ("apiVersion", "kind"):
        patch.fields.pop(name, None)
    return [*_make_strings(metadata, "labels"), *_make_strings(metadata, "annotations")]


def identity_of(base: Map) -> dict[tuple[str, ...], YamlNode]:
    found = {part: child(base, *part) for part in (KIND, NAME, NAMESPACE)}
    return {part: node for part, node in found.items() if node and text_at(base, *part)}


def restore_identity(result: Map, identity: dict[tuple[str, ...], YamlNode]) -> None:
    """No patch changes the kind, the name or the namespace."""
    result.fields["kind"] = identity[KIND]
    metadata = result.fields.setdefault("metadata", Map("base", ("metadata",), {}))
    assert isinstance(metadata, Map)
    metadata.fields["name"] = identity[NAME]
    if NAMESPACE in identity:
        metadata.fields["namespace"] = identity[NAMESPACE]
    else:
        metadata.fields.pop("namespace", None)


def _mismatch(patch: Map, base: Map, part: tuple[str, ...]) -> Problem:
    ours, theirs = (f"`{text}`" if (text := text_at(x, *part)) else "absent" for x in (patch, base))
    message = f"kustomize finds no resource for the patch: {'.'.join(part)} is {ours} in the patch"
    message += f" and {theirs} in the base. Make them equal, or give the patch a `target:`."
    return Problem(codes.NO_MATCH, message, part)


def _make_strings(metadata: YamlNode | None, name: str) -> Iterator[Problem]:
    """Turns `labels` or `annotations` into a map of strings, or removes it if that is empty."""
    if not isinstance(metadata, Map) or (node := metadata.fields.get(name)) is None:
        return
    if isinstance(node, List):
        if len(node.items) % 2:
            raise node.refusal(codes.TYPE_MISMATCH, f"{node.path} must be a map.")
        yield node.problem(codes.VALUE_CHANGED, f"{node.path} is read as keys and values in turn.")
        pairs = zip(node.items[::2], node.items[1::2], strict=True)
        node = Map(node.side, node.pointer, {key.text: value for key, value in pairs})
    if not isinstance(node, Map) or not node.fields:
        if node.side == "patch" and isinstance(node, Scalar):
            what = "With a target, null" if is_null(node) else "A scalar"
            yield node.problem(codes.PATCH_IGNORED, f"{what} as {node.path} is left out.")
        del metadata.fields[name]
        return
    if empty := node.fields.get(""):
        raise empty.refusal(codes.BAD_KEY, f"A key of {node.path} is empty.")
    node.fields |= node.repeats
    node.repeats = {}
    node.bare_keys = {key for key in node.fields if unquoted_value(key) != key}
    for key, value in node.fields.items():
        if not isinstance(value_of(value), str):
            new, old = json.dumps(value.text), json.dumps(value_of(value))
            message = f"{value.path} becomes the string {new}, not {old}."
            yield value.problem(codes.VALUE_CHANGED, message)
        node.fields[key] = Scalar(
            value.side, value.pointer, value.text, text=value.text, written=value.written
        )
    metadata.fields[name] = node


def finish_annotations(result: Map) -> list[Problem]:
    problems = []
    if isinstance(annotations := child(result, "metadata", "annotations"), Map):
        for name in sorted(_OWN_ANNOTATIONS & annotations.fields.keys()):
            own = annotations.fields.pop(name)
            if own.side == "patch":
                message = f"kustomize removes the annotation {name}, which is one of its own."
                problems.append(own.problem(codes.PATCH_IGNORED, message))
    return [*problems, *_make_strings(result.fields["metadata"], "annotations")]
