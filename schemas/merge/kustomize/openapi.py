"""The little that kustomize reads of an OpenAPI document.

It does not use the structural node, since kustomize follows references by rules of its own.

Upstream: sigs.k8s.io/kustomize/kyaml/openapi
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NoReturn

from jsonpointer import JsonPointerException, resolve_pointer

from schemas.builtin.kustomize import stock_schema
from schemas.extensions import LIST_KEYS, PATCH_MERGE_KEY, PATCH_STRATEGY
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.markers import GROUP_VERSION_KIND
from schemas.merge.kustomize import codes
from schemas.merge.outcome import Refused
from schemas.problems import Problem

KindName = tuple[str, str]

_REVISION = "io.k8s.api.apps.v1.ControllerRevision"
_BY_NAME = {PATCH_STRATEGY: "merge", PATCH_MERGE_KEY: "name"}
# kustomize adds its own kind to whichever schema it is given.
_OWN_KINDS: dict[KindName, JsonObject] = {
    ("kustomize.config.k8s.io/v1beta1", "Kustomization"): {
        "properties": {"configMapGenerator": _BY_NAME, "secretGenerator": _BY_NAME}
    }
}
# A file in which one of these has another type does not load.
_KEYWORD_TYPES: dict[str, tuple[type, ...]] = {
    keyword: types
    for keywords, types in (
        ("properties patternProperties definitions not paths info", (dict,)),
        ("required enum allOf anyOf oneOf", (list,)),
        ("description title format pattern id discriminator swagger", (str,)),
        ("exclusiveMinimum exclusiveMaximum uniqueItems nullable readOnly", (bool,)),
        ("minimum maximum multipleOf", (int, float)),
        ("minLength maxLength minItems maxItems minProperties maxProperties", (int,)),
        ("additionalProperties", (dict, bool)),
        ("type", (str, list)),
    )
    for keyword in keywords.split()
}


class OpenApi:
    """kustomize's own schema, or the file that a kustomization gives in its place."""

    def __init__(self, document: JsonValue, is_stock: bool = False) -> None:
        if not isinstance(document, dict):
            _refuse("it must hold one object, with `definitions`")
        self.document, self.is_stock = document, is_stock
        self._paths = mapping(document.get("paths"))
        self._root = {"definitions": mapping(document.get("definitions"))}
        if not is_stock:
            _check_types(document)
        self._kinds = {
            name: definition
            for definition in map(mapping, self._root["definitions"].values())
            for name in _kind_names(sequence(definition.get(GROUP_VERSION_KIND)))
        } | _OWN_KINDS

    def of_kind(self, api_version: str, kind: str) -> JsonObject | None:
        return self._kinds.get((api_version, kind))

    def of_field(self, parent: JsonObject | None, name: str) -> JsonObject | None:
        return self._followed(_declared(parent, name))

    def of_items(self, parent: JsonObject) -> JsonObject | None:
        if parent.get("type") not in ("array", ["array"]):
            return None
        if isinstance(parent.get("items"), list):
            _refuse("`items` of a merged list must be one schema, not a list of them")
        return self._followed(parent.get("items"))

    def has_scope(self, api_version: str, kind: str) -> bool:
        return (api_version, kind) in self._scopes

    def is_cluster_scoped(self, api_version: str, kind: str) -> bool:
        # The scope of the kinds that kustomize was built with holds under any file.
        name = api_version, kind
        return stock()._scopes.get(name, self._scopes.get(name, False))

    @cached_property
    def _scopes(self) -> dict[KindName, bool]:
        scopes: dict[KindName, bool] = {}
        for path in self._paths:
            served = resolve_pointer(self._paths[path], f"/get/{GROUP_VERSION_KIND}", None)
            for name in _kind_names([served]) if path.startswith("/") else ():
                scopes[name] = scopes.get(name, True) and "namespaces/{namespace}" not in path
        return scopes

    def _followed(self, schema: JsonValue) -> JsonObject | None:
        """Whatever stands beside a `$ref` is lost, and `allOf` is not looked into."""
        seen = set()
        while isinstance(schema, dict) and isinstance(ref := schema.get("$ref"), str):
            if ref in ("", "#"):
                break
            if ref in seen:
                _refuse(f"`{ref}` refers to itself, and kustomize follows it for ever")
            seen.add(ref)
            try:
                schema = resolve_pointer(self._root, ref.partition("#")[2], None)
            except JsonPointerException:
                return None
        return schema if isinstance(schema, dict) else None


@cache
def stock() -> OpenApi:
    document = stock_schema()
    # The table leaves out unmarked fields, but a map with no schema is merged as the kind it names.
    # This is the one field of v1.21.2 that has a schema and holds a whole resource.
    definitions = dict(mapping(document["definitions"]))
    revision = definitions[_REVISION] = dict(mapping(definitions[_REVISION]))
    revision["properties"] = mapping(revision["properties"]) | {"data": {}}
    return OpenApi(document | {"definitions": definitions}, is_stock=True)


def merge_keys(schema: JsonObject | None) -> tuple[str, ...] | None:
    """None if the list is replaced. Empty if it merges as a set of scalars."""
    if schema is None or PATCH_STRATEGY not in schema:
        return None
    strategy, key = schema[PATCH_STRATEGY], schema.get(PATCH_MERGE_KEY, "")
    if not isinstance(strategy, str) or not isinstance(key, str):
        _refuse(f"`{PATCH_STRATEGY}` and `{PATCH_MERGE_KEY}` must be strings")
    if "merge" not in strategy.split(","):
        return None
    keys = schema.get(LIST_KEYS, [key])
    if not isinstance(keys, list) or not all(isinstance(each, str) for each in keys):
        _refuse(f"`{LIST_KEYS}` must be a list of strings")
    return tuple(each for each in keys if each)


def is_marked_replace(parent: JsonObject | None, name: str) -> bool:
    declared = _declared(parent, name)
    return isinstance(declared, dict) and declared.get(PATCH_STRATEGY) == "replace"


def _declared(parent: JsonObject | None, name: str) -> JsonValue:
    if parent is None:
        return None
    return mapping(parent.get("properties")).get(name, parent.get("additionalProperties"))


def _kind_names(entries: Iterable[JsonValue]) -> Iterator[KindName]:
    for entry in entries:
        if isinstance(entry, dict):
            group, version, kind = (entry.get(part) for part in ("group", "version", "kind"))
            if not isinstance(version, str) or not isinstance(kind, str):
                _refuse(f"each entry of `{GROUP_VERSION_KIND}` needs a `version` and a `kind`")
            yield f"{group}/{version}" if group and isinstance(group, str) else version, kind


def _check_types(document: JsonObject) -> None:
    top = {key: document.get(key) for key in ("swagger", "info", "paths", "definitions")}
    pending: list[tuple[str, JsonValue]] = [("the file", top)]
    while pending:
        name, schema = pending.pop()
        if schema is not None and not isinstance(schema, dict):
            _refuse(f"the schema of {name} is not an object")
        for keyword, value in (schema or {}).items():
            if value is None:
                continue
            if not _has_its_type(keyword, value):
                _refuse(f"`{keyword}` in {name} does not have the type that OpenAPI v2 gives it")
            if keyword in ("properties", "patternProperties", "definitions"):
                pending += ((f"`{key}`", each) for key, each in mapping(value).items())
            elif keyword in ("items", "additionalProperties", "not", "allOf", "anyOf", "oneOf"):
                below = [value] if isinstance(value, dict) else value
                pending += ((name, each) for each in below) if isinstance(below, list) else ()


def _has_its_type(keyword: str, value: JsonValue) -> bool:
    if keyword in ("required", "type") and isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    return keyword not in _KEYWORD_TYPES or type(value) in _KEYWORD_TYPES[keyword]


def _refuse(reason: str) -> NoReturn:
    raise Refused(Problem(codes.BAD_OPENAPI, f"kustomize cannot use the OpenAPI file: {reason}."))
