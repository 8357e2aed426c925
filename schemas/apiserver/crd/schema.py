"""The order of the checks on one schema, and which of them the server skips after an error."""

from collections.abc import Iterator
from typing import NamedTuple

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.keywords import blocking_keyword, keyword_problems, root_problems
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.structural import structural_problems
from schemas.apiserver.crd.written_schema import WrittenSchema, walk
from schemas.extensions import RULES
from schemas.json_types import JsonObject
from schemas.problems import Problem, refuses


class CheckedSchema(NamedTuple):
    """An openAPIV3Schema as `walk` lists it, and what the server objects to in it."""

    nodes: list[WrittenSchema]
    problems: list[Problem]
    # False where a keyword such as $ref keeps the server from working with the schema at all.
    is_readable: bool


def check_schema(schema: JsonObject, has_status: bool) -> CheckedSchema:
    nodes = walk(schema)
    problems = list(root_problems(nodes[0], has_status))
    faulty: set[WrittenSchema] = set()
    for node in nodes:
        if own := list(keyword_problems(node)):
            problems += own
            faulty.update(node.with_ancestors())
    blocked = [(node, keyword) for node in nodes if (keyword := blocking_keyword(node.keywords))]
    if blocked:
        problems += _rule_problems(nodes, faulty, compiles=False)
        problems += _blocked(nodes, blocked, is_only_fault=not problems)
    else:
        staged = list(_structure_and_defaults(nodes))
        problems += [*staged, *_rule_problems(nodes, faulty, compiles=not refuses(staged))]
    return CheckedSchema(nodes, problems, not blocked)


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


def _structure_and_defaults(nodes: list[WrittenSchema]) -> Iterator[Problem]:
    if problems := list(structural_problems(nodes)):
        yield from problems
        if stages := _later_stages(nodes):
            yield _skipped("Until the schema is structural and its patterns compile", stages)
    elif any("default" in node.keywords for node in nodes):
        from schemas.apiserver.crd.defaults import default_problems

        yield from (problems := list(default_problems(nodes)))
        if refuses(problems) and any(RULES in node.keywords for node in nodes):
            yield _skipped("Until the defaults are valid", ["CEL rules"])


def _later_stages(nodes: list[WrittenSchema]) -> list[str]:
    stages = {"default": "defaults", RULES: "CEL rules"}
    return [stage for key, stage in stages.items() if any(key in node.keywords for node in nodes)]


def _skipped(reason: str, stages: list[str]) -> Problem:
    message = f"{reason}, the server does not check the schema's {listed(stages)}."
    return Problem(codes.SKIPPED, message, ())


def _rule_problems(
    nodes: list[WrittenSchema], faulty: set[WrittenSchema], compiles: bool
) -> Iterator[Problem]:
    """`faulty` has the nodes with an error in or below them. A rule's fields are always checked."""
    with_rules = [node for node in nodes if node.keywords.get(RULES)]
    if not with_rules:
        return
    # Only a schema with rules pays for loading the checker.
    from schemas.cel import check_rules

    waiting = [node for node in with_rules if node in faulty]
    faults = [node.pointer for node in waiting]
    yield from check_rules(nodes[0].keywords, faults=faults, compiles=compiles)
    for node in waiting if compiles else ():
        message = "The server compiles these rules once the errors at and below here are mended."
        yield node.problem(codes.SKIPPED, message, RULES)
