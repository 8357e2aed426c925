"""OpenAPI v2 and v3 documents, and files that hold only their definitions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from schemas.builtin.resources import Resource, builtin_resource
from schemas.documents import Document, ParseBudget
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.loaders.files import Loaded
from schemas.loaders.schema_scan import SchemaScan
from schemas.markers import GROUP_VERSION_KIND
from schemas.model import Kind
from schemas.structural.references import definitions_in

Key = tuple[str, str, str]

_RESOURCE_PATH = re.compile(
    r"/(?:api|apis/[^/]+)/[^/]+(?P<namespace>/namespaces/\{namespace\})?"
    r"/(?P<plural>[^/]+)(?:/\{[^/]+\}(?P<subresource>/.+)?)?/?"
)
_SCHEMA_KEYS = frozenset(("type", "properties", "$ref", "allOf", GROUP_VERSION_KIND))
_ENVELOPES = frozenset(
    {"APIGroup", "APIGroupList", "APIResourceList", "APIVersions"}
    | {"DeleteOptions", "Status", "WatchEvent"}
)


def is_openapi(value: JsonObject) -> bool:
    """Whether a document is OpenAPI, or holds only such a document's definitions."""
    if "swagger" in value or isinstance(value.get("openapi"), str | float | int):
        return True
    # Other files have a `definitions` key too: pipelines, charts' values and their JSON Schemas.
    schemas = map(mapping, definitions_in(value).values())
    return "properties" not in value and not all(map(_SCHEMA_KEYS.isdisjoint, schemas))


def load_openapi(document: Document, budget: ParseBudget) -> Loaded:
    whole = mapping(document.value)
    definitions, resources = definitions_in(whole), resources_in(whole)
    # Paths are half of a Kubernetes document, and nothing needs them once scope is known.
    root = {key: value for key, value in whole.items() if key != "paths"}
    kinds = []
    for pointer, definition in definitions.items():
        for key in kind_keys(definition):
            resource = resources.get(key, Resource()).completed_by(builtin_resource(key[0], key[2]))
            auxiliary = not resource.plural and _is_auxiliary(key[2], definition)
            kind = Kind(*key, "openapi", root, pointer, file=document.file, auxiliary=auxiliary)
            kinds.append(served_as(kind, resource))
    if not kinds:
        kinds = [
            Kind("", "", str(pointer[-1]), "named-schema", root, pointer, file=document.file)
            for pointer in definitions
        ]
    scan = SchemaScan(document, root, definitions.items())
    scan.check_expansion(kinds, budget)
    return Loaded(kinds, scan.findings)


def served_as(kind: Kind, resource: Resource) -> Kind:
    """The kind with a resource's scope and names."""
    return replace(
        kind, scope=resource.scope, plural=resource.plural, short_names=resource.short_names
    )


def kind_keys(holder: JsonValue) -> Iterator[Key]:
    """The kinds that a definition or an operation names. A definition has a list of them."""
    named = mapping(holder).get(GROUP_VERSION_KIND)
    for each in map(mapping, sequence(named) or [named]) if named else ():
        if text(each.get("kind")):
            yield text(each.get("group")), text(each.get("version")), text(each["kind"])


def resources_in(document: JsonObject) -> dict[Key, Resource]:
    """Each kind's scope and plural, from the paths that serve it."""
    resources: dict[Key, Resource] = {}
    for path, operations in mapping(document.get("paths")).items():
        if "/watch/" in path or not (found := _RESOURCE_PATH.fullmatch(path)):
            continue
        # Every operation on a path is for the same kind.
        naming = (x for x in mapping(operations).values() if GROUP_VERSION_KIND in mapping(x))
        for key in kind_keys(next(naming, None)):
            known = resources.get(key, Resource())
            # A namespaced kind is also listed at a path with no namespace.
            scope = "Namespaced" if found["namespace"] else known.scope or "Cluster"
            plural = known.plural if found["subresource"] else found["plural"]
            resources[key] = Resource(scope, plural)
    # kustomize's bundle of definitions lists resources in place of paths.
    for entry in map(mapping, sequence(document.get("resources"))):
        group, _, version = text(entry.get("apiVersion")).rpartition("/")
        if entry.get("scope") in ("Namespaced", "Cluster"):
            resources[group, version, text(entry.get("kind"))] = Resource(text(entry["scope"]))
    return resources


def _is_auxiliary(name: str, definition: JsonValue) -> bool:
    is_list = name.endswith("List") and value_at(definition, ("properties", "items")) is not None
    return is_list or name in _ENVELOPES
