"""What the rules about Go's types ask of a version's fields."""

import copy
from collections.abc import Iterable, Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.defaulting import apply_defaults, drop_nulls
from schemas.apiserver.validation import validate
from schemas.extensions import RULES
from schemas.json_types import JsonObject, JsonValue, mappings, text
from schemas.lint.declared import Declared
from schemas.lint.reviewed import ReviewedVersion, name_of
from schemas.problems import Problem
from schemas.structural.node import Node

META = "k8s.io/apimachinery/pkg/apis/meta/v1"
DURATION = f"{META}.Duration"
QUANTITY = "k8s.io/apimachinery/pkg/api/resource.Quantity"


def go_fields(
    version: ReviewedVersion, fields: Iterable[WrittenSchema]
) -> Iterator[tuple[WrittenSchema, Declared]]:
    """Those of the fields that are declared in Go, each with its declaration."""
    for field in fields:
        if (declared := version.declared(field)) and declared.is_go:
            yield field, declared


def schema_errors(
    version: ReviewedVersion, field: WrittenSchema, value: JsonValue
) -> list[Problem]:
    """What a field's own keywords say of a value. Its CEL rules are left to the proof."""
    node = Node({"type": "object", "properties": {"field": field.keywords}})
    holder: JsonObject = {"field": copy.deepcopy(value)}
    drop_nulls(holder, node)
    apply_defaults(holder, node)
    problems = validate(holder.get("field"), node.properties["field"], release=version.release)
    return [each for each in problems if each.code.severity == "error"]


def is_under_rule(field: WrittenSchema) -> bool:
    """Whether a CEL rule may have a say in a field's value: its own, or one above that names it."""
    name = next(filter(None, map(name_of, field.with_ancestors())), "")
    return RULES in field.keywords or any(
        name in text(rule.get("rule"))
        for each in field.with_ancestors()
        for rule in mappings(each.keywords.get(RULES))
    )
