"""Each default must be a value that the server would store unchanged, and that its rules allow.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting (validation.go)
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from schemas.apiserver import lone_values
from schemas.apiserver.codes import WRONG_TYPE
from schemas.apiserver.crd import codes
from schemas.apiserver.crd.formats import is_name_format
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.written_schema import TYPES, WrittenSchema, server_schema_path
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.release import ByRelease, Feature, Release
from schemas.apiserver.validation import Validator
from schemas.caching.patterns import lazy_pattern
from schemas.extensions import EMBEDDED, RULES
from schemas.formats.table import Checker
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.problems import Problem, object_path, refuses
from schemas.structural.lazy import lazy
from schemas.structural.node import Node
from schemas.structural.values import received

if TYPE_CHECKING:
    from schemas.cel import Rules

_WANTED_TYPE = lazy_pattern(r" must be (?:an? )?(.*?), not ")
_ANY_RESOURCE: JsonObject = {"apiVersion": "example.com/v1", "kind": "Example"}


def default_checks(nodes: list[WrittenSchema]) -> Iterator[ByRelease[list[Problem]]]:
    """The problems of each default of a schema that is structural."""
    above_rules = {
        each for node in nodes if node.keywords.get(RULES) for each in node.with_ancestors()
    }
    rules = None
    if above_rules:
        from schemas.cel import Rules

        rules = Rules(nodes[0].keywords)
    for node in nodes:
        # The server never looks at the defaults below a map.
        if "default" in node.keywords and not any(x.is_map_value for x in node.with_ancestors()):
            yield ByRelease(partial(_problems, node, rules if node in above_rules else None))


def _problems(node: WrittenSchema, rules: "Rules | None", release: Release) -> list[Problem]:
    pruned = [] if _is_in_header(node) else list(_pruned(node))
    problems = _metadata(node) or _invalid(node, release)
    return [*pruned, *(problems or (_broken_rules(node, rules, release) if rules else ()))]


def default_fault(value: JsonValue, schema: JsonObject, release: Release) -> str | None:
    """Why the server refuses a value as the default of a field, if it does, leaving CEL aside."""
    node = WrittenSchema(schema | {"default": value}, parent=WrittenSchema({}))
    problems = _problems(node, None, release)
    return problems[0].message if problems else None


def _is_in_header(node: WrittenSchema) -> bool:
    return node.header_of is not None and not node.is_resource


def _pruned(node: WrittenSchema) -> Iterator[Problem]:
    schema = node.keywords
    if unknown := lone_values.unknown_fields(schema["default"], schema, node.is_resource):
        names = listed(f"`{object_path(pointer)}`" for pointer in unknown)
        message = f"The default holds {names}, which would be pruned. Declare or remove that."
        yield node.problem(codes.DEFAULT, message, "default")


def _metadata(node: WrittenSchema) -> list[Problem]:
    value = node.keywords["default"]
    if not _is_in_header(node):
        if not isinstance(value, dict | list):
            return []
        found = lone_values.metadata_problems(value, node.keywords, node.is_resource)
        return [_in_default(node, problem) for problem in found]
    # A part of a resource's header is tried in the smallest resource that holds it.
    resource = node
    while resource.parent and not resource.is_resource:
        value = [value] if resource.steps == ("items",) else {str(resource.steps[1]): value}
        resource = resource.parent
    whole = _ANY_RESOURCE | mapping(value)
    return [
        node.problem(codes.DEFAULT, f"The default is not valid here: {problem.message}", "default")
        for problem in lone_values.metadata_problems(whole, resource.keywords, resource=True)
    ]


class _ForDefaults(Node):
    """For a default, the server overlooks int-or-string."""

    @lazy
    def types(self) -> tuple[str, ...]:
        # A type that does not exist matches no value.
        return (self.declared_type,) if self.declared_type else ()


class _DefaultValidator(Validator):
    """For a default, the server takes no format out of the schema, so any bears on the type."""

    def checker(self, node: Node) -> Checker | None:
        if is_name_format(node.format) and not self.release.has(Feature.NAME_FORMATS_IN_DEFAULTS):
            return lambda _: True
        return node.checker or (lambda _: True)


def _as_read(node: WrittenSchema) -> JsonValue:
    """The default once the metadata of its embedded resources is tidied, as it is validated."""
    value = received(node.keywords["default"])
    MetadataReader().read_embedded(value, Node(node.keywords | {EMBEDDED: node.is_resource}))
    return value


def _invalid(node: WrittenSchema, release: Release) -> list[Problem]:
    problems = []
    for found in _DefaultValidator(_as_read(node), release).problems(_ForDefaults(node.keywords)):
        if found.code.severity == "error":
            found = _without_unknown_type(found)
            # Here the server puts a dot even before an index.
            path = found.server_path or ""
            dotted = f".{path}" if path.startswith("[") else path
            problems.append(_in_default(node, replace(found, server_path=dotted)))
    return problems


def _without_unknown_type(problem: Problem) -> Problem:
    """The server refuses the default too, though the fault is the misspelt type."""
    wanted = _WANTED_TYPE.search(problem.message)
    if problem.code is not WRONG_TYPE or not wanted or wanted[1] in TYPES:
        return problem
    return replace(problem, message=f"No value has the type `{wanted[1]}`, so mend that first.")


def _in_default(node: WrittenSchema, problem: Problem) -> Problem:
    detail = problem.message.replace("The object ", "It ", 1)
    message = f"The default does not fit its own schema. {detail}"
    return _placed(node, Problem(codes.DEFAULT, message, problem.pointer, problem.server_path))


def _broken_rules(node: WrittenSchema, rules: "Rules", release: Release) -> Iterator[Problem]:
    if rules.lacks_type(node.pointer):
        message = "The rules cannot run on the default, as `self` has no type. Give it a `type`."
        yield node.problem(codes.DEFAULT, message, "default")
        return
    value, at = _as_read(node), node.pointer
    # As an update that changes nothing, and then as a create.
    violations = rules.validate(value, value, at=at, ratchet=False, release=release)
    if not refuses(violations):
        violations = rules.validate(value, at=at, release=release)
    for violation in violations:
        if violation.code.severity == "error":
            reason = violation.message.rstrip(".")
            message = f"The default breaks a CEL rule: {reason}. Change one of them."
            problem = Problem(codes.DEFAULT, message, violation.pointer, violation.server_path)
        else:
            problem = Problem(violation.code, violation.message, violation.pointer)
        yield _placed(node, problem)


def _placed(node: WrittenSchema, problem: Problem) -> Problem:
    at = (*node.pointer, "default")
    return problem.below(at, server_schema_path(at))
