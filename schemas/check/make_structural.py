"""Makes a v1beta1 schema structural, in place, as far as that takes no judgement."""

from collections.abc import Iterator

from schemas.apiserver.crd.lists import non_atomic_marker
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.structural import DESCRIBING, HEADER_TYPES, NAME_FIELDS, metadata_extras
from schemas.apiserver.crd.written_schema import (
    TYPES,
    WrittenSchema,
    subschemas,
)
from schemas.check import codes
from schemas.extensions import INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE
from schemas.json_types import (
    JsonObject,
    mapping,
    mappings,
    names,
    text,
)
from schemas.problems import Problem
from schemas.structural.references import JUNCTORS

_TYPE_NAMES = {"int": "integer", "bool": "boolean", "float": "number", "list": "array"}


def make_structural(root: JsonObject) -> list[Problem]:
    """Changes the schema in place, and gives a note for each change."""
    if not root:
        root |= {"type": "object", PRESERVE: True}
        message = (
            "There is no schema. v1 needs one, and prunes every field that it does not declare. "
            f"The converted CRD sets `{PRESERVE}` at the root to keep them all."
        )
        return [Problem(codes.PRUNING_BEGINS, message, ())]
    problems, pending = [], [WrittenSchema(root)]
    for node in pending:
        changes = [
            *_resource(node),
            *_junctors(node.keywords),
            *_type(node.keywords),
            *_list(node.keywords),
        ]
        problems += [node.problem(codes.CONVERTED, change) for change in changes]
        pending += (
            WrittenSchema(schema, node, steps)
            for steps, schema in subschemas(node.keywords)
            if steps[0] in ("properties", "items", "additionalProperties")
        )
    return problems


def _resource(node: WrittenSchema) -> Iterator[str]:
    schema = node.keywords
    if schema.pop("$schema", None):
        yield "Removed `$schema`."
    if not node.is_resource:
        return
    if "type" not in schema:
        schema["type"] = "object"
        yield "Added `type: object`."
    if schema.pop("additionalProperties", False) is not False:
        schema[PRESERVE] = True
        yield f"A resource cannot be a map, so `{PRESERVE}` replaces `additionalProperties`."
    properties = node.properties
    for name in HEADER_TYPES.keys() & properties.keys():
        mapping(properties[name])["type"] = HEADER_TYPES[name]
    metadata = mapping(properties.get("metadata"))
    if node.parent is None and metadata_extras(metadata):
        kept = {k: v for k, v in mapping(metadata.get("properties")).items() if k in NAME_FIELDS}
        properties["metadata"] = {"type": "object", **({"properties": kept} if kept else {})}
        yield "Removed what the schema says of metadata, which the server defines."


def _junctors(schema: JsonObject) -> Iterator[str]:
    for keyword in JUNCTORS:
        if keyword not in schema:
            continue
        branches = mappings([schema[keyword]] if keyword == "not" else schema[keyword])
        types = {branch.get("type") for branch in branches}
        is_bare = all(branch.keys() == {"type"} for branch in branches)
        if keyword in ("anyOf", "oneOf") and types == {"integer", "string"} and is_bare:
            if (
                schema.get(INT_OR_STRING)
                and keyword == "anyOf"
                and branches[0]["type"] == "integer"
            ):
                continue
            if "type" not in schema:
                del schema[keyword]
                schema[INT_OR_STRING] = True
                yield f"`{INT_OR_STRING}` replaces `{keyword}`."
                continue
        if "type" not in schema and keyword != "not" and len(types) == 1 and types <= set(TYPES):
            schema["type"] = types.pop()
        if not all([_only_restricts(branch, schema) for branch in branches]):  # noqa: C419
            del schema[keyword]
            # Its branches may have named fields that nothing else declares.
            if INT_OR_STRING not in schema and schema.get("type", "object") == "object":
                schema[PRESERVE] = True
            yield f"Removed `{keyword}`, which v1 cannot express. More values are now accepted."


def _only_restricts(branch: JsonObject, field: JsonObject) -> bool:
    """Drops what the branch merely repeats or describes. False if it declares something more."""
    for keyword in ("description", "title"):
        branch.pop(keyword, None)
    if branch.get("type") == field.get("type"):
        branch.pop("type", None)
    if branch.keys() & DESCRIBING or "metadata" in mapping(branch.get("properties")):
        return False
    declared = dict(subschemas(field))
    return all(
        _only_restricts(inner, field)
        if steps[0] in JUNCTORS
        else steps in declared and _only_restricts(inner, declared[steps])
        for steps, inner in subschemas(branch)
    )


def _type(schema: JsonObject) -> Iterator[str]:
    written = text(schema.get("type"))
    if written and written not in TYPES:
        del schema["type"]
        if (meant := _TYPE_NAMES.get(written.lower(), written.lower())) in TYPES:
            schema["type"] = meant
        yield f"v1 has no type `{written}`."
    if not schema.keys() & {"type", INT_OR_STRING, PRESERVE}:
        if schema.keys() & {"properties", "additionalProperties", "items"}:
            schema["type"] = "array" if "items" in schema else "object"
            yield f"Added `type: {schema['type']}`."
        else:
            schema[PRESERVE] = True
            yield f"This has no type, so `{PRESERVE}` lets it hold any value."
    if schema.get("type") == "array" and not schema.get("items"):
        schema["items"] = {PRESERVE: True}
        yield "Added `items` that may hold any value."


def _list(schema: JsonObject) -> Iterator[str]:
    items = schema.get("items")
    if not isinstance(items, dict):
        return
    if schema.get(LIST_TYPE) == "set" and (marker := non_atomic_marker(items)):
        items[marker] = "atomic"
        yield "Made the items of the set atomic."
    properties = mapping(items.get("properties"))
    optional = [
        key
        for key in names(schema.get(LIST_KEYS))
        if key not in names(items.get("required"))
        and key in properties
        and "default" not in mapping(properties[key])
    ]
    if optional:
        items["required"] = [*names(items.get("required")), *optional]
        yield f"Made {listed(f'`{key}`' for key in optional)} required, as the list's key."
