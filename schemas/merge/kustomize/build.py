"""The stages of a build, in kustomize's order."""

from collections.abc import Iterator

from schemas.json_types import JsonValue, mapping
from schemas.merge.kustomize import codes, directives, metadata
from schemas.merge.kustomize.nodes import List, Map, YamlNode, child, maps_in, text_at, value_of
from schemas.merge.kustomize.openapi import OpenApi, stock
from schemas.merge.kustomize.references import check_references
from schemas.merge.kustomize.walk import Walk
from schemas.merge.kustomize.yaml_text import printed, written_tree
from schemas.merge.outcome import Merged
from schemas.problems import Problem

_LOCAL_CONFIG = "config.kubernetes.io/local-config"


def kustomize_merge(
    base: JsonValue,
    patch: JsonValue,
    openapi: JsonValue = None,
    *,
    base_text: str | None = None,
    patch_text: str | None = None,
) -> Merged:
    """Applies a strategic merge patch as kustomize does. The object is None if it is left out.

    kustomize's answer can depend on how a scalar is written, so give each document's text where
    there is one. Without it, a value counts as written by `write_yaml`.
    """
    schemas = stock() if openapi is None else OpenApi(openapi)
    resource = metadata.require_resource(written_tree(base, base_text, "base"))
    changes = written_tree({} if patch is None else patch, patch_text, "patch")
    changes = metadata.require_resource(changes)
    problems = metadata.match_target(changes, resource, schemas)
    own_identity = metadata.identity_of(resource)
    lists_before = _lists_in(resource)
    if not merge_in_place(resource, changes, schemas, problems):
        return Merged(None, tuple(problems))
    problems += _unknown_kind(resource, lists_before, schemas)
    metadata.restore_identity(resource, own_identity)
    check_references(resource)
    if mark := local_config_mark(resource):
        message = f"The annotation {_LOCAL_CONFIG} keeps the resource out."
        return Merged(None, (*problems, mark.problem(codes.RESOURCE_REMOVED, message)))
    problems += [*metadata.finish_annotations(resource), *directives.leftover_problems(resource)]
    result = mapping(printed(resource, problems))
    return Merged(result, tuple(dict.fromkeys(problems)))


def merge_in_place(resource: Map, patch: Map, schemas: OpenApi, problems: list[Problem]) -> bool:
    """Changes both trees, and adds to the problems. False if the patch deletes the resource."""
    directive, walk = child(patch, directives.PATCH), Walk(schemas)
    merged = walk.merge(resource, patch, None)
    if directive and merged is None:
        message = "`$patch: delete` at the top of the patch removes the resource."
        problems.append(directive.problem(codes.RESOURCE_REMOVED, message))
    elif directive and merged is not resource:
        message = "kustomize ignores the whole patch, because of `$patch: replace` at its top."
        message += " Put the directive in `spec`, or in another field."
        problems.append(directive.problem(codes.PATCH_IGNORED, message))
    else:
        problems += walk.problems
    return merged is not None


def local_config_mark(resource: YamlNode) -> YamlNode | None:
    """The annotation that keeps a resource out of the output, if it has it."""
    mark = child(resource, "metadata", "annotations", _LOCAL_CONFIG)
    return mark if mark and mark.text != "false" else None


def _lists_in(resource: Map) -> list[tuple[Map, str, List]]:
    return [
        (parent, name, node)
        for parent in maps_in(resource)
        for name, node in parent.fields.items()
        if isinstance(node, List)
    ]


def _unknown_kind(
    resource: Map, lists_before: list[tuple[Map, str, List]], schemas: OpenApi
) -> Iterator[Problem]:
    api_version, kind = text_at(resource, "apiVersion"), text_at(resource, "kind")
    if schemas.of_kind(api_version, kind):
        return
    if schemas.is_stock:
        why = f"kustomize knows only the kinds of Kubernetes v1.21.2, not {kind} of {api_version}"
    else:
        why = f"the OpenAPI file does not define {kind} of {api_version}"
        if stock().of_kind(api_version, kind):
            why += ", and it takes the place of kustomize's own schema"
    for parent, name, old in lists_before:
        new = parent.fields.get(name)
        if not (isinstance(new, List) and new.side == "patch" and new.items):
            continue
        if {repr(value_of(x)) for x in old.items} - {repr(value_of(x)) for x in new.items}:
            yield new.problem(codes.KIND_UNKNOWN, f"{new.path} replaces the base's list: {why}.")
