"""What stock kustomize knows: the merge markers and scopes of Kubernetes v1.21.2."""

from functools import cache
from pathlib import Path

import orjson

from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text
from schemas.markers import GROUP_VERSION_KIND

TABLE = Path(__file__).with_name("kustomize.json")


@cache
def stock_schema() -> JsonObject:
    """An OpenAPI v2 document of the marked fields. Shared between callers: do not change it."""
    document: JsonObject = orjson.loads(TABLE.read_bytes())
    return document


def definitions_by_kind(document: JsonValue) -> dict[tuple[str, ...], str]:
    """For a kustomization's `openapi:` file: the name of each group, version and kind's schema."""
    return {
        tuple(text(mapping(each).get(key)) for key in ("group", "version", "kind")): name
        for name, definition in mapping(mapping(document).get("definitions")).items()
        for each in sequence(mapping(definition).get(GROUP_VERSION_KIND))
    }
