"""Checks a schema's CEL rules. The checker is imported only for a schema that has some."""

from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import RULES
from schemas.problems import Problem


def rule_problems(
    nodes: list[WrittenSchema], faulty: set[WrittenSchema], compiles: bool
) -> Iterator[Problem]:
    """`faulty` has the nodes with an error in or below them. A rule's fields are always checked."""
    with_rules = [node for node in nodes if node.keywords.get(RULES)]
    if not with_rules:
        return
    from schemas.cel import check_rules

    waiting = [node for node in with_rules if node in faulty]
    faults = [node.pointer for node in waiting]
    yield from check_rules(nodes[0].keywords, faults=faults, compiles=compiles)
    for node in waiting if compiles else ():
        message = "The server compiles these rules once the errors at and below here are mended."
        yield node.problem(codes.SKIPPED, message, RULES)
