"""Writes the table of the fields of Kubernetes' own types, from each release's definitions."""

import json
from collections.abc import Iterator

from schemas.builtin.releases import RELEASES, packaged_definitions
from schemas.embedded_types.table import (
    LIST,
    MAP,
    OPAQUE,
    TABLE,
    FieldRecord,
    fingerprint,
    full_name_of,
)
from schemas.extensions import LIST_KEYS, LIST_TYPE, PATCH_MERGE_KEY, PATCH_STRATEGY
from schemas.json_types import JsonObject, mapping, names, text

PACKAGES = (
    *("core.v1", "meta.v1", "apps.v1", "batch.v1", "autoscaling.v2", "networking.v1"),
    *("policy.v1", "rbac.v1", "admissionregistration.v1", "storage.v1", "resource.v1"),
)
SCALARS = {
    **dict.fromkeys(("IntOrString", "Quantity"), "int-or-string"),
    **dict.fromkeys(("Time", "MicroTime"), "string"),
}
# Nobody embeds an envelope, and generators write metadata each in their own way.
LEFT_OUT = ("List", "DeleteOptions", "ObjectMeta", "ListMeta")


def structs(definitions: JsonObject) -> Iterator[tuple[str, JsonObject]]:
    for definition, schema in definitions.items():
        name = full_name_of(definition) or ""
        is_wanted = name.rpartition(".")[0] in PACKAGES and not name.endswith(LEFT_OUT)
        if is_wanted and (properties := mapping(mapping(schema).get("properties"))):
            yield name, properties


def spelt(schema: JsonObject, known: set[str]) -> str:
    if reference := text(schema.get("$ref")):
        name = full_name_of(reference.rpartition("/")[2]) or ""
        return name if name in known else SCALARS.get(reference.rpartition(".")[2], OPAQUE)
    for keyword, step in (("items", LIST), ("additionalProperties", MAP)):
        if held := mapping(schema.get(keyword)):
            return step + spelt(held, known)
    types = [text(schema.get("type")), *names(schema.get("type"))]
    return next((each for each in types if each not in ("", "null")), OPAQUE)


def add(record: FieldRecord, schema: JsonObject, type_name: str, minor: int) -> None:
    """Releases come newest first."""
    types = record["types"]
    if not types and "merge" in text(schema.get(PATCH_STRATEGY)):
        record["merge"] = names(schema.get(LIST_KEYS)) or names([schema.get(PATCH_MERGE_KEY)])
        if schema.get(LIST_TYPE) == "atomic":
            record["atomic"] = True
    if types and types[-1][:2] == (type_name, minor + 1):
        types[-1] = type_name, minor, types[-1][2]
    else:
        types.append((type_name, minor, minor))
    if description := text(schema.get("description")):
        record["docs"] = sorted({*record["docs"], fingerprint(description)})


def table_text() -> str:
    table: dict[str, dict[str, FieldRecord]] = {}
    for release in reversed(RELEASES):
        found = dict(structs(packaged_definitions(release)))
        known = set(found)
        for name, properties in found.items():
            for key, schema in properties.items():
                record = table.setdefault(name, {}).setdefault(key, {"types": [], "docs": []})
                add(record, mapping(schema), spelt(mapping(schema), known), int(release[2:]))
    rows = (
        f"{json.dumps(name)}:{json.dumps(fields, separators=(',', ':'), sort_keys=True)}"
        for name, fields in sorted(table.items())
    )
    return "{\n" + ",\n".join(rows) + "\n}\n"


if __name__ == "__main__":
    TABLE.write_text(table_text())
