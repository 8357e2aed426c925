"""kustomize keeps its own notes in annotations, and rewrites them all on the way out."""

import json
from collections.abc import Iterator

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import List, Map, Scalar, YamlNode, child, is_null, value_of
from schemas.merge.kustomize.yaml_text import unquoted_value
from schemas.merge.outcome import Refused
from schemas.problems import Problem

_LOCAL = "config.kubernetes.io/local-config"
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


def make_strings(metadata: YamlNode | None, name: str) -> Iterator[Problem]:
    """Turns `labels` or `annotations` into a map of strings, or removes it if that is empty."""
    if not isinstance(metadata, Map) or (node := metadata.fields.get(name)) is None:
        return
    if isinstance(node, List):
        if len(node.items) % 2:
            raise Refused(node.problem(codes.TYPE_MISMATCH, f"{node.path} must be a map."))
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
        raise Refused(empty.problem(codes.BAD_KEY, f"A key of {node.path} is empty."))
    node.fields |= node.repeats
    node.repeats = {}
    node.bare_keys = {key for key in node.fields if unquoted_value(key) != key}
    for key, value in node.fields.items():
        if not isinstance(value_of(value), str):
            message = f"{value.path} becomes the string {json.dumps(value.text)}"
            yield value.problem(
                codes.VALUE_CHANGED, f"{message}, not {json.dumps(value_of(value))}."
            )
        node.fields[key] = Scalar(value.side, value.pointer, value.text, text=value.text)
    metadata.fields[name] = node


def local_config_annotation(result: Map) -> YamlNode | None:
    """The annotation that keeps a resource out of the output."""
    mark = child(result, "metadata", "annotations", _LOCAL)
    return mark if mark and mark.text != "false" else None


def finish_annotations(result: Map) -> list[Problem]:
    problems = []
    if isinstance(annotations := child(result, "metadata", "annotations"), Map):
        for name in sorted(_OWN_ANNOTATIONS & annotations.fields.keys()):
            own = annotations.fields.pop(name)
            if own.side == "patch":
                message = f"kustomize removes the annotation {name}, which is one of its own."
                problems.append(own.problem(codes.PATCH_IGNORED, message))
    return [*problems, *make_strings(result.fields["metadata"], "annotations")]
