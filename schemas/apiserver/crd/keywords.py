"""Keywords and values that no CRD may use, or not where they stand."""

from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed, suggestion
from schemas.apiserver.crd.written_schema import (
    TYPES,
    WrittenSchema,
)
from schemas.extensions import EMBEDDED, PRESERVE, RULES
from schemas.json_types import (
    JsonObject,
    text,
)
from schemas.problems import Problem

_INLINE = "Write the schema out at each place that uses it."
_FORBIDDEN = {
    "id": "Remove it.",
    "$ref": _INLINE,
    "definitions": _INLINE,
    "patternProperties": "Use `additionalProperties`, and a CEL rule for the keys.",
    "additionalItems": "Give all items one schema.",
    "dependencies": "Use a CEL rule, such as `!has(self.a) || has(self.b)`.",
    "uniqueItems": "Use `x-kubernetes-list-type: set`, or `map` for objects.",
}
_ALLOWED_EMPTY = ("definitions", "patternProperties")
_UNREADABLE = frozenset((*_FORBIDDEN, "$schema", "items", PRESERVE)) - {"uniqueItems"}
_BESIDE_STATUS = frozenset(
    (
        *("description", "type", "format", "title", "example", "externalDocs", "pattern"),
        *("maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "multipleOf"),
        *("maxLength", "minLength", "maxItems", "minItems", "uniqueItems"),
        *("required", "items", "properties", PRESERVE, RULES),
    )
)


def blocking_keyword(schema: JsonObject) -> str | None:
    """A keyword that keeps the server from building the structural form of the whole schema."""
    for keyword, value in schema.items():
        if keyword not in _UNREADABLE:
            continue
        if keyword == "items":
            is_blocking = isinstance(value, list) and bool(value)
        elif keyword == PRESERVE:
            is_blocking = not value
        else:
            is_blocking = bool(value) or keyword == "additionalItems"
        if is_blocking:
            return keyword
    return None


def keyword_problems(node: WrittenSchema) -> Iterator[Problem]:
    schema = node.keywords
    for keyword, value in schema.items():
        if keyword in _FORBIDDEN and (value or keyword not in _ALLOWED_EMPTY):
            message = f"A CRD cannot use `{keyword}`. {_FORBIDDEN[keyword]}"
            yield node.problem(codes.KEYWORD, message, keyword)
    if schema.get("type", "object") not in TYPES:
        mend = suggestion(text(schema["type"]), TYPES, f"Use {listed(TYPES, 'or')}.")
        if schema["type"] == "null":
            mend = "Use another type with `nullable: true`."
        yield node.problem(codes.KEYWORD, f"A CRD has no type `{schema['type']}`. {mend}", "type")
    if isinstance(schema.get("items"), list) and schema["items"]:
        message = "`items` must be one schema for all items, not a list of schemas."
        yield node.problem(codes.KEYWORD, message, "items")
    if schema.get("additionalProperties", True) is not True and schema.get("properties"):
        message = "An object has `properties` or `additionalProperties`, not both. "
        is_closed = schema["additionalProperties"] is False
        message += "Remove the latter: other fields are pruned." if is_closed else "Remove one."
        yield node.problem(codes.KEYWORD, message, "additionalProperties")
    if schema.get(PRESERVE) is False:
        yield node.problem(codes.KEYWORD, f"`{PRESERVE}` cannot be false. Leave it out.", PRESERVE)
    if node.header_of:
        yield from _header(node, node.header_of)


def _header(node: WrittenSchema, resource: WrittenSchema) -> Iterator[Problem]:
    if EMBEDDED in node.keywords:
        message = "A resource cannot be embedded in another's apiVersion, kind or metadata."
        yield node.problem(codes.RESOURCE, message, EMBEDDED)
    if "default" not in node.keywords:
        return
    if resource.parent is None:
        message = "The root's apiVersion, kind and metadata take no defaults. Remove it."
        yield node.problem(codes.DEFAULT, message, "default")
    elif any(
        each.steps == ("additionalProperties",) and each.header_of for each in node.with_ancestors()
    ):
        message = "The values of a map in a resource's metadata take no defaults. Remove it."
        yield node.problem(codes.DEFAULT, message, "default")


def root_problems(root: WrittenSchema, has_status: bool) -> Iterator[Problem]:
    schema = root.keywords
    if "nullable" in schema:
        yield root.problem(codes.RESOURCE, "The root cannot be nullable. Remove it.", "nullable")
    if not has_status:
        return
    extras = [keyword for keyword in schema if keyword not in _BESIDE_STATUS]
    # The server reports one fault here, and looks at these three keywords before the type.
    if schema.get("type", "object") != "object" and not {"id", "$schema", "$ref"} & set(extras):
        message = "With the status subresource, the root must have `type: object`."
        yield root.problem(codes.SUBRESOURCE, message, "type")
    elif extras:
        message = (
            f"With the status subresource, the root cannot use {listed(f'`{x}`' for x in extras)}."
            " Move the constraint into `spec`, or write it as a CEL rule."
        )
        yield Problem(codes.SUBRESOURCE, message, (extras[0],), "")
