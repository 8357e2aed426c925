"""The rules that make a schema structural: the server can prune by it without validating."""

import re
from collections.abc import Iterator
from typing import Any

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.nodes import JUNCTORS, Node, subschemas
from schemas.apiserver.crd.problems import Problem, listed, server_schema_path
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

# What describes a field, as against restricting its values.
DESCRIBING = (
    *("type", "description", "title", "default", "nullable", "additionalProperties"),
    *(PRESERVE, EMBEDDED, INT_OR_STRING, LIST_TYPE, LIST_KEYS, MAP_TYPE, RULES),
)
NAME_FIELDS = ("name", "generateName")
_IN_JUNCTOR = "inside allOf, anyOf, oneOf or not"


def structural_problems(nodes: list[Node]) -> Iterator[Problem]:
    for node in nodes:
        schema = node.schema
        if not node.in_junctor:
            yield from _field(node)
        elif _is_passed_over(node):
            continue
        else:
            yield from _restriction(node)
        if "pattern" in schema and (fault := pattern_problem(schema["pattern"])):
            message = f"Go cannot compile this pattern ({fault}). Rewrite it in RE2 syntax."
            if re.search(r"\(\?<?[=!]|\\[1-9]", schema["pattern"]):
                message += " In place of lookaround or a backreference, use `not` or a CEL rule."
            yield node.problem(codes.PATTERN, message, "pattern")
    root = nodes[0]
    for steps, branch in subschemas(root.schema):
        if steps[0] in JUNCTORS:
            yield from _undeclared(branch, steps, root.schema, ())


def _field(node: Node) -> Iterator[Problem]:
    schema, type_name = node.schema, node.schema.get("type")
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


def _resource(node: Node) -> Iterator[Problem]:
    schema, is_embedded = node.schema, EMBEDDED in node.schema
    what = "An embedded resource" if node.parent else "The root"
    if schema.get("type") != "object" and (is_embedded or "type" in schema):
        yield node.problem(codes.RESOURCE, f"{what} must have `type: object`.", "type")
    if "additionalProperties" in schema:
        message = f"{what} cannot be a map. To keep any field, use `{PRESERVE}: true` instead."
        yield node.problem(codes.RESOURCE, message, "additionalProperties")
    properties = schema.get("properties", {})
    if is_embedded and not properties and PRESERVE not in schema:
        message = f"An embedded resource needs `properties`, or `{PRESERVE}: true`."
        yield node.problem(codes.RESOURCE, message, "properties")
    for name, wanted in (("apiVersion", "string"), ("kind", "string"), ("metadata", "object")):
        if name in properties and properties[name].get("type") != wanted:
            message = f"A resource's `{name}` must have `type: {wanted}`."
            yield node.problem(codes.RESOURCE, message, "properties", name, "type")
    if node.parent is None and (extras := metadata_extras(properties.get("metadata", {}))):
        message = (
            "The root's metadata may restrict only `name` and `generateName`. "
            f"Remove {listed(f'`{each}`' for each in extras)}."
        )
        yield node.problem(codes.RESOURCE, message, "properties", "metadata")


def metadata_extras(metadata: dict[str, Any]) -> list[str]:
    """The keywords and properties of the root's metadata that the server does not allow."""
    keywords = [key for key in _said(metadata) if key not in ("type", "default", "properties")]
    return keywords + [name for name in metadata.get("properties", ()) if name not in NAME_FIELDS]


def _said(schema: dict[str, Any]) -> dict[str, Any]:
    """A schema without the keywords that leave no trace in the server's structural form."""
    return {
        key: value
        for key, value in schema.items()
        if key not in ("example", "externalDocs", "$ref", "patternProperties", "definitions")
        and not (key in ("enum", "items", "allOf", "anyOf", "oneOf") and value == [])
        and key != "dependencies"
    }


def is_int_or_string(branches: list[dict[str, Any]]) -> bool:
    """Whether an anyOf is the one form in which a junctor may name types."""
    said = [_said(branch) for branch in branches]
    for branch in said:
        if branch.get("additionalProperties") is False:
            del branch["additionalProperties"]
    return said == [{"type": "integer"}, {"type": "string"}]


def _is_passed_over(node: Node) -> bool:
    holder = node.parent
    assert holder is not None
    if node.steps[0] == "anyOf" and is_int_or_string(holder.schema["anyOf"]):
        field = holder.parent if holder.steps == ("allOf", 0) else holder
        if field and not field.in_junctor:
            return True
    return any(
        each.steps == ("additionalProperties",) and each.parent and each.parent.in_junctor
        for each in node.lineage()
    )


def _restriction(node: Node) -> Iterator[Problem]:
    for keyword in DESCRIBING:
        value = node.schema.get(keyword)
        if value is None or (keyword != "default" and value in ([], False)):
            continue
        message = f"`{keyword}` cannot stand {_IN_JUNCTOR}. Move it to the field itself."
        if keyword == "type":
            message += f" For a choice of types, use `{INT_OR_STRING}` or `{PRESERVE}`."
        yield node.problem(codes.NOT_STRUCTURAL, message, keyword)
    if "metadata" in node.schema.get("properties", ()):
        message = f"No field named metadata may be restricted {_IN_JUNCTOR}. Use a CEL rule."
        yield node.problem(codes.NOT_STRUCTURAL, message, "properties", "metadata")


def _undeclared(
    branch: dict[str, Any], branch_at: Pointer, field: dict[str, Any], field_at: Pointer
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
