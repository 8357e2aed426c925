"""The stages for a lone value, such as a default, against any node of a CRD's schema."""

from typing import Any

from schemas.apiserver.metadata import embedded_problems
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import prune
from schemas.apiserver.validation import validate
from schemas.documents import Pointer
from schemas.problems import Problem
from schemas.structural.node import Node
from schemas.structural.values import received


def _node(schema: dict[str, Any], resource: bool) -> Node:
    node = Node(schema)
    node.embedded |= resource
    return node


def unknown_fields(value: Any, schema: dict[str, Any], resource: bool = False) -> list[Pointer]:
    return [unknown.pointer for unknown in prune(received(value), _node(schema, resource))]


def metadata_problems(value: Any, schema: dict[str, Any], resource: bool = False) -> list[Problem]:
    value, node, reader = received(value), _node(schema, resource), MetadataReader()
    reader.read_embedded(value, node)
    return reader.problems[:1] or list(embedded_problems(value, node))


def schema_problems(value: Any, schema: dict[str, Any]) -> list[Problem]:
    found = validate(received(value), Node(schema))
    return [problem for problem in found if problem.code.severity == "error"]
