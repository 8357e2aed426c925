"""The rules that make a schema structural: the server can prune by it without validating.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema (validation.go, complete.go)
"""

import re
from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.written_schema import WrittenSchema, server_schema_path, subschemas
from schemas.documents import Pointer
from schemas.extensions import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    PRESERVE,
    RULES,
)
from schemas.formats import pattern_problem
from schemas.json_types import JsonObject, mapping, mappings, text
from schemas.problems import Problem
from schemas.structural.references import JUNCTORS

# What describes a field, as against restricting its values.
DESCRIBING = (
    *("type", "description", "title", "default", "nullable", "additionalProperties"),
    *(PRESERVE, EMBEDDED, INT_OR_STRING, LIST_TYPE, LIST_KEYS, MAP_TYPE, RULES),
)
HEADER_TYPES = {"apiVersion": "string", "kind": "string", "metadata": "object"}
_NOT_KEPT = ("example", "externalDocs", "$ref", "patternProperties", "definitions", "dependencies")
NAME_FIELDS = ("name", "generateName")
_IN_JUNCTOR = "inside allOf, anyOf, oneOf or not"


def structural_problems(nodes: list[WrittenSchema]) -> Iterator[Problem]:
    for node in nodes:
        schema = node.keywords
        if not node.in_junctor:
            yield from _field(node)
        elif _is_unchecked(node):
            continue
        else:
            yield from _restriction(node)
        if "pattern" in schema and (fault := pattern_problem(text(schema["pattern"]))):
            message = f"Go cannot compile this pattern ({fault}). Rewrite it in RE2 syntax."
            if re.search(r"\(\?<?[=!]|\\[1-9]", text(schema["pattern"])):
                message += " In place of lookaround or a backreference, use `not` or a CEL rule."
            yield node.problem(codes.PATTERN, message, "pattern")
    root = nodes[0]
    for steps, branch in subschemas(root.keywords):
        if steps[0] in JUNCTORS:
            yield from _undeclared(branch, steps, root.keywords, ())


def _field(node: WrittenSchema) -> Iterator[Problem]:
    schema, type_name = node.keywords, node.keywords.get("type")
    if type_name == "array" and not isinstance(schema.get("items"), dict):
        message = f"An array needs `items`, as a schema. For any value, give it `{PRESERVE}: true`."
        yield node.problem(codes.NOT_STRUCTURAL, message, "items")
    if INT_OR_STRING in schema:
        for marker in (PRESERVE, EMBEDDED):
            if marker in schema:
                message = f"`{marker}` and `{INT_OR_STRING}` exclude each other. Remove one."
                yield node.problem(codes.NOT_STRUCTURAL, message, marker)
    is_typed = type_name or INT_OR_STRING in schema or PRESERVE in schema
    if not is_typed and EMBEDDED not in schema:
        message = f"Give this field a `type`, or `{PRESERVE}: true` if it may hold any value."
        if node.parent is None or "properties" in schema:
            message = "Add `type: object`. The server does not infer it."
        yield node.problem(codes.NOT_STRUCTURAL, message, "type")
    if node.is_resource:
        yield from _resource(node)


def _resource(node: WrittenSchema) -> Iterator[Problem]:
    schema, is_embedded = node.keywords, EMBEDDED in node.keywords
    what = "An embedded resource" if node.parent else "The root"
    if schema.get("type") != "object" and (is_embedded or "type" in schema):
        yield node.problem(codes.RESOURCE, f"{what} must have `type: object`.", "type")
    if "additionalProperties" in schema:
        message = f"{what} cannot be a map. To keep any field, use `{PRESERVE}: true` instead."
        yield node.problem(codes.RESOURCE, message, "additionalProperties")
    properties = node.properties
    if is_embedded and not properties and PRESERVE not in schema:
        message = f"An embedded resource needs `properties`, or `{PRESERVE}: true`."
        yield node.problem(codes.RESOURCE, message, "properties")
    for name, wanted in HEADER_TYPES.items():
        if name in properties and mapping(properties[name]).get("type") != wanted:
            message = f"A resource's `{name}` must have `type: {wanted}`."
            yield node.problem(codes.RESOURCE, message, "properties", name, "type")
    if node.parent is None and (extras := metadata_extras(mapping(properties.get("metadata")))):
        message = (
            "The root's metadata may restrict only `name` and `generateName`. "
            f"Remove {listed(f'`{each}`' for each in extras)}."
        )
        yield node.problem(codes.RESOURCE, message, "properties", "metadata")


def metadata_extras(metadata: JsonObject) -> list[str]:
    """The keywords and properties of the root's metadata that the server does not allow."""
    allowed, properties = ("type", "default", "properties"), mapping(metadata.get("properties"))
    keywords = [key for key in _structural_part(metadata) if key not in allowed]
    return keywords + [name for name in properties if name not in NAME_FIELDS]


def _structural_part(schema: JsonObject) -> JsonObject:
    """A schema without the keywords that leave no trace in the server's structural form."""
    return {
        key: value
        for key, value in schema.items()
        if key not in _NOT_KEPT
        and not (key in ("enum", "items", "allOf", "anyOf", "oneOf") and value == [])
    }


def _is_int_or_string(branches: list[JsonObject]) -> bool:
    """Whether an anyOf is the one form in which a junctor may name types."""
    kept = [_structural_part(branch) for branch in branches]
    for branch in kept:
        if branch.get("additionalProperties") is False:
            del branch["additionalProperties"]
    return kept == [{"type": "integer"}, {"type": "string"}]


def _is_unchecked(node: WrittenSchema) -> bool:
    holder = node.parent
    assert holder is not None
    if node.steps[0] == "anyOf" and _is_int_or_string(mappings(holder.keywords["anyOf"])):
        field = holder.parent if holder.steps == ("allOf", 0) else holder
        if field and not field.in_junctor:
            return True
    return any(
        each.is_map_value and each.parent and each.parent.in_junctor
        for each in node.with_ancestors()
    )


def _restriction(node: WrittenSchema) -> Iterator[Problem]:
    for keyword in DESCRIBING:
        value = node.keywords.get(keyword)
        if value is None or (keyword != "default" and value in ([], False)):
            continue
        message = f"`{keyword}` cannot stand {_IN_JUNCTOR}. Move it to the field itself."
        if keyword == "type":
            message += f" For a choice of types, use `{INT_OR_STRING}` or `{PRESERVE}`."
        yield node.problem(codes.NOT_STRUCTURAL, message, keyword)
    if "metadata" in node.properties:
        message = f"No field named metadata may be restricted {_IN_JUNCTOR}. Use a CEL rule."
        yield node.problem(codes.NOT_STRUCTURAL, message, "properties", "metadata")


def _undeclared(
    branch: JsonObject, branch_at: Pointer, field: JsonObject, field_at: Pointer
) -> Iterator[Problem]:
    """Fields that a junctor restricts and nothing declares. The server looks only at the root's."""
    declared = dict(subschemas(field))
    for steps, inner in subschemas(branch):
        if steps[0] in JUNCTORS:
            yield from _undeclared(inner, branch_at + steps, field, field_at)
        elif steps[0] == "additionalProperties":
            continue
        elif steps in declared:
            yield from _undeclared(inner, branch_at + steps, declared[steps], field_at + steps)
        else:
            message = f"This is named only inside `{branch_at[0]}`. Declare it outside as well."
            server_path = server_schema_path(field_at + steps)
            yield Problem(codes.NOT_STRUCTURAL, message, branch_at + steps, server_path)
