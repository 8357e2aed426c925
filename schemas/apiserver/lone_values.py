"""The stages for a lone value, such as a default, against any node of a CRD's schema."""

from collections.abc import Mapping

from schemas.apiserver.metadata import embedded_problems
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import prune
from schemas.apiserver.validation import validate
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED
from schemas.json_types import JsonValue
from schemas.problems import Problem
from schemas.structural.node import Node
from schemas.structural.values import received


def _node(schema: Mapping[str, object], resource: bool) -> Node:
    return Node({**schema, EMBEDDED: True} if resource else schema)


def unknown_fields(
    value: JsonValue, schema: Mapping[str, object], resource: bool = False
) -> list[Pointer]:
    """The fields of a value that would be pruned. A `resource` counts as an embedded one."""
    return [unknown.pointer for unknown in prune(received(value), _node(schema, resource))]


def metadata_problems(
    value: JsonValue, schema: Mapping[str, object], resource: bool = False
) -> list[Problem]:
    """What is wrong with the resources that are embedded in a value."""
    value, node, reader = received(value), _node(schema, resource), MetadataReader()
    reader.read_embedded(value, node)
    return reader.problems[:1] or list(embedded_problems(value, node))


def schema_problems(value: JsonValue, schema: Mapping[str, object]) -> list[Problem]:
    """The errors of a value against its schema's keywords."""
    found = validate(received(value), Node(schema))
    return [problem for problem in found if problem.code.severity == "error"]
