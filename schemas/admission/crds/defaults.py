"""Each default must be a value that the server would store unchanged, and that its rules allow."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from schemas.admission.crds import codes
from schemas.admission.crds.nodes import RULES, Node
from schemas.admission.crds.problems import Problem, listed, server_schema_path
from schemas.admission.objects import problems as objects
from schemas.admission.objects import values
from schemas.admission.objects.problems import object_path

if TYPE_CHECKING:
    from schemas.cel import Rules

_ANY_RESOURCE = {"apiVersion": "example.com/v1", "kind": "Example"}


def default_problems(nodes: list[Node]) -> Iterator[Problem]:
    """Takes a structural schema."""
    ruled = {each for node in nodes if node.schema.get(RULES) for each in node.lineage()}
    rules = None
    for node in nodes:
        # The server never looks at the defaults below a map.
        if "default" not in node.schema or any(map(_is_map_value, node.lineage())):
            continue
        if not _is_in_header(node):
            yield from _pruned(node)
        if problems := _metadata(node) or _invalid(node):
            yield from problems
        elif node in ruled:
            from schemas.cel import Rules

            rules = rules or Rules(nodes[0].schema)
            yield from _broken_rules(node, rules)


def _is_map_value(node: Node) -> bool:
    return node.steps == ("additionalProperties",)


def _is_in_header(node: Node) -> bool:
    return node.header_of is not None and not node.is_resource


def _pruned(node: Node) -> Iterator[Problem]:
    if unknown := values.unknown_fields(node.schema["default"], node.schema, node.is_resource):
        names = listed(f"`{object_path(pointer)}`" for pointer in unknown)
        message = f"The default holds {names}, which would be pruned. Declare or remove that."
        yield node.problem(codes.DEFAULT, message, "default")


def _metadata(node: Node) -> list[Problem]:
    value = node.schema["default"]
    if not _is_in_header(node):
        if not isinstance(value, dict | list):
            return []
        found = values.metadata_problems(value, node.schema, node.is_resource)
        return [_in_default(node, problem) for problem in found]
    # A part of a resource's header is tried in the smallest resource that holds it.
    resource = node
    while resource.parent and not resource.is_resource:
        value = [value] if resource.steps == ("items",) else {resource.steps[1]: value}
        resource = resource.parent
    whole: Any = _ANY_RESOURCE | value
    return [
        node.problem(codes.DEFAULT, f"The default is not valid here: {problem.message}", "default")
        for problem in values.metadata_problems(whole, resource.schema, resource=True)
    ]


def _invalid(node: Node) -> list[Problem]:
    found = values.schema_problems(node.schema["default"], node.schema)
    return [_in_default(node, problem) for problem in found]


def _in_default(node: Node, problem: objects.Problem) -> Problem:
    message = f"The default does not fit its own schema. {problem.message}"
    inner = Problem(codes.DEFAULT, message, problem.pointer, problem.server_path or "")
    return _placed(node, inner)


def _broken_rules(node: Node, rules: "Rules") -> Iterator[Problem]:
    value, at = node.schema["default"], node.pointer
    # As an update that changes nothing, and then as a create.
    violations = rules.validate(value, value, at=at, ratchet=False)
    if all(violation.outcome != "error" for violation in violations):
        violations = rules.validate(value, at=at)
    for violation in violations:
        if violation.outcome == "error":
            message = f"The default breaks a CEL rule: {violation.message}. Change one of them."
            problem = Problem(codes.DEFAULT, message, violation.pointer, violation.server_path)
        else:
            problem = Problem(violation.code, violation.message, violation.pointer)
        yield _placed(node, problem)


def _placed(node: Node, problem: Problem) -> Problem:
    at = (*node.pointer, "default")
    return problem.below(at, server_schema_path(at))
