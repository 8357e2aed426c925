"""The order of the checks on one schema, and which of them the server skips after an error."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.keywords import blocking_keyword, keyword_problems, root_problems
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.structural import structural_problems
from schemas.apiserver.crd.written_schema import WrittenSchema, walk
from schemas.apiserver.release import ByRelease, Release
from schemas.extensions import RULES
from schemas.json_types import JsonObject
from schemas.problems import Problem, refuses

if TYPE_CHECKING:
    from schemas.cel import Excuses, RuleCheck

_PLAIN_KEYWORDS = frozenset(("type", "description", "format"))
_SCALARS = ("string", "integer", "number", "boolean")


class SchemaCheck:
    """What the server objects to in an openAPIV3Schema. What no release changes is done once."""

    def __init__(self, schema: JsonObject, has_status: bool, excuses: "Excuses | None") -> None:
        self.nodes = nodes = walk(schema)
        self._fixed = list(root_problems(nodes[0], has_status))
        faulty: set[WrittenSchema] = set()
        # Half of all nodes are plain fields, against which no check of one node has anything.
        others = [node for node in nodes if not _is_plain_field(node)]
        for node in others:
            if own := list(keyword_problems(node)):
                self._fixed += own
                faulty.update(node.with_ancestors())
        # The rules at or above an error, which the server does not compile.
        self._waiting = [node for node in nodes if node in faulty and node.keywords.get(RULES)]
        self._rules = _rule_check(nodes, self._waiting, excuses)
        self._defaults: list[ByRelease[list[Problem]]] = []
        blocked = [(node, word) for node in others if (word := blocking_keyword(node.keywords))]
        # False where a keyword such as $ref keeps the server from working with the schema at all.
        self.is_readable = not blocked
        faults = [] if blocked else list(_structure(others))
        self._is_structural = not (blocked or faults)
        if not self._is_structural:
            self._fixed += [*faults, *(self._rules.field_problems if self._rules else ())]
            self._fixed += _blocked(nodes, blocked, not self._fixed) if blocked else ()
        elif any("default" in node.keywords for node in nodes):
            from schemas.apiserver.crd.defaults import default_checks

            self._defaults = list(default_checks(nodes))

    def problems(self, release: Release) -> Iterator[Problem]:
        yield from self._fixed
        yield from (found := [each for check in self._defaults for each in check.at(release)])
        if not (self._is_structural and self._rules):
            return
        if refuses(found):
            yield _skipped("Until the defaults are valid", ["CEL rules"])
            yield from self._rules.field_problems
            return
        yield from self._rules.problems(release)
        message = "The server compiles these rules once the errors at and below here are mended."
        yield from (node.problem(codes.SKIPPED, message, RULES) for node in self._waiting)


def _is_plain_field(node: WrittenSchema) -> bool:
    return (
        _PLAIN_KEYWORDS.issuperset(node.keywords)
        and node.keywords.get("type") in _SCALARS
        and node.parent is not None
        and not node.in_junctor
    )


def _rule_check(
    nodes: list[WrittenSchema], waiting: list[WrittenSchema], excuses: "Excuses | None"
) -> "RuleCheck | None":
    if not any(node.keywords.get(RULES) for node in nodes):
        return None
    # Only a schema with rules pays for loading the checker.
    from schemas.cel import Excuses, RuleCheck

    return RuleCheck(nodes[0].keywords, [node.pointer for node in waiting], excuses or Excuses())


def _blocked(
    nodes: list[WrittenSchema], blocked: list[tuple[WrittenSchema, str]], is_only_fault: bool
) -> Iterator[Problem]:
    for node, keyword in blocked:
        if keyword == "$schema":
            # The server names no place for this one, and is silent if it has anything else to say.
            message, pointer = "A CRD cannot use `$schema`. Remove it.", (*node.pointer, keyword)
            yield Problem(codes.KEYWORD, message, pointer, "" if is_only_fault else None)
    stages = ["structure", "patterns", *_later_stages(nodes)]
    yield _skipped(f"Because of `{blocked[0][1]}`", stages)


def _structure(nodes: list[WrittenSchema]) -> Iterator[Problem]:
    yield from (problems := list(structural_problems(nodes)))
    if problems and (stages := _later_stages(nodes)):
        yield _skipped("Until the schema is structural and its patterns compile", stages)


def _later_stages(nodes: list[WrittenSchema]) -> list[str]:
    stages = {"default": "defaults", RULES: "CEL rules"}
    return [stage for key, stage in stages.items() if any(key in node.keywords for node in nodes)]


def _skipped(reason: str, stages: list[str]) -> Problem:
    message = f"{reason}, the server does not check the schema's {listed(stages)}."
    return Problem(codes.SKIPPED, message, ())
