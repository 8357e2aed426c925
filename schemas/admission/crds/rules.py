"""CEL rules. The checker is imported only for a schema that has some."""

from collections.abc import Iterator
from typing import Any

from schemas.admission.crds.nodes import Node
from schemas.admission.crds.problems import Problem


def rule_field_problems(node: Node) -> Iterator[Problem]:
    yield from ()


def compiled_rule_problems(schema: dict[str, Any], waiting: list[Node]) -> Iterator[Problem]:
    from schemas.cel import check_rules

    for found in check_rules(schema):
        is_error = found.code.severity == "error"
        yield Problem(
            found.code, found.message, found.pointer, found.server_path if is_error else None
        )
