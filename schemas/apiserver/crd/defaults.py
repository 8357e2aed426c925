"""Each default must be a value that the server would store unchanged, and that its rules allow."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from schemas import problems as objects
from schemas.apiserver import lone_values
from schemas.apiserver.codes import WRONG_TYPE
from schemas.apiserver.crd import codes
from schemas.apiserver.crd.nodes import TYPES, Node
from schemas.apiserver.crd.problems import Problem, listed, server_schema_path
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.validation import validate
from schemas.extensions import RULES
from schemas.problems import object_path
from schemas.structural.node import Node as ValueNode
from schemas.structural.values import received

if TYPE_CHECKING:
    from schemas.cel import Rules

_WANTED_TYPE = re.compile(r" must be (?:an? )?(.*?), not ")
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
        if problems := _metadata(node) or _invalid(node, _as_read(node)):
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
    if unknown := lone_values.unknown_fields(node.schema["default"], node.schema, node.is_resource):
        names = listed(f"`{object_path(pointer)}`" for pointer in unknown)
        message = f"The default holds {names}, which would be pruned. Declare or remove that."
        yield node.problem(codes.DEFAULT, message, "default")


def _metadata(node: Node) -> list[Problem]:
    value = node.schema["default"]
    if not _is_in_header(node):
        if not isinstance(value, dict | list):
            return []
        found = lone_values.metadata_problems(value, node.schema, node.is_resource)
        return [_in_default(node, problem) for problem in found]
    # A part of a resource's header is tried in the smallest resource that holds it.
    resource = node
    while resource.parent and not resource.is_resource:
        value = [value] if resource.steps == ("items",) else {resource.steps[1]: value}
        resource = resource.parent
    whole: Any = _ANY_RESOURCE | value
    return [
        node.problem(codes.DEFAULT, f"The default is not valid here: {problem.message}", "default")
        for problem in lone_values.metadata_problems(whole, resource.schema, resource=True)
    ]


class _ForDefaults(ValueNode):
    """For a default, the server overlooks int-or-string and lets any format bear on the type."""

    def __init__(self, raw: dict[str, Any]) -> None:
        super().__init__(raw)
        # A type that does not exist matches no value.
        self.types = (raw["type"],) if "type" in raw else ()
        if self.format and not self.checker:
            self.checker = lambda text: True

    def read(self, raw: Any) -> ValueNode:
        return _ForDefaults(raw)


def _as_read(node: Node) -> Any:
    """The default once the metadata of its embedded resources is tidied, as it is validated."""
    value, schema = received(node.schema["default"]), ValueNode(node.schema)
    schema.embedded = node.is_resource
    MetadataReader().read_embedded(value, schema)
    return value


def _invalid(node: Node, value: Any) -> list[Problem]:
    problems = []
    for found in validate(value, _ForDefaults(node.schema)):
        if found.code.severity == "error":
            found = _without_unknown_type(found)
            # Here the server puts a dot even before an index.
            path = found.server_path or ""
            dotted = f".{path}" if path.startswith("[") else path
            problems.append(_in_default(node, replace(found, server_path=dotted)))
    return problems


def _without_unknown_type(problem: objects.Problem) -> objects.Problem:
    """The server refuses the default too, though the fault is the misspelt type."""
    wanted = _WANTED_TYPE.search(problem.message)
    if problem.code is not WRONG_TYPE or not wanted or wanted[1] in TYPES:
        return problem
    return replace(problem, message=f"No value has the type `{wanted[1]}`, so mend that first.")


def _in_default(node: Node, problem: objects.Problem) -> Problem:
    detail = problem.message.replace("The object ", "It ", 1)
    message = f"The default does not fit its own schema. {detail}"
    return _placed(node, Problem(codes.DEFAULT, message, problem.pointer, problem.server_path))


def _broken_rules(node: Node, rules: "Rules") -> Iterator[Problem]:
    from schemas.cel.static.shapes import shape_of

    if node.schema.get(RULES) and shape_of(node.schema, node.is_resource) is None:
        message = "The rules cannot run on the default, as `self` has no type. Give it a `type`."
        yield node.problem(codes.DEFAULT, message, "default")
        return
    value, at = _as_read(node), node.pointer
    # As an update that changes nothing, and then as a create.
    violations = rules.validate(value, value, at=at, ratchet=False)
    if all(violation.outcome != "error" for violation in violations):
        violations = rules.validate(value, at=at)
    for violation in violations:
        if violation.outcome == "error":
            reason = violation.message.rstrip(".")
            message = f"The default breaks a CEL rule: {reason}. Change one of them."
            problem = Problem(codes.DEFAULT, message, violation.pointer, violation.server_path)
        else:
            problem = Problem(violation.code, violation.message, violation.pointer)
        yield _placed(node, problem)


def _placed(node: Node, problem: Problem) -> Problem:
    at = (*node.pointer, "default")
    return problem.below(at, server_schema_path(at))
