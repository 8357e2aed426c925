"""What the server says of a schema's rules when a CRD is created.

Upstream: k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation
"""

from collections.abc import Iterable, Iterator

from schemas.cel import codes, limits
from schemas.cel.budget import RuleCost, overrun
from schemas.cel.compiler import Compiled, Expression, compiled, described
from schemas.cel.environment import rule_environment
from schemas.cel.errors import ParseError, Refused, Unsupported
from schemas.cel.field_paths import read_field_path
from schemas.cel.locations import Location, rule_holders
from schemas.cel.runtime.text import SPACES
from schemas.cel.types import BOOL, STRING, DeclType
from schemas.documents import Pointer
from schemas.extensions import RULES
from schemas.findings import Code
from schemas.json_types import JsonObject, mapping, text
from schemas.problems import Problem
from schemas.structural.node import Node

_NAMED_CONTRIBUTORS = 4
_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")
_NO_TYPE = (
    "Rules need a type for `self`. A schema without `type`, or a list or map of such, has none."
)


def check_rules(
    schema: object, *, faults: Iterable[Pointer] = (), compiles: bool = True
) -> list[Problem]:
    """The problems of the rules in one version's openAPIV3Schema, with pointers and paths from it.

    The server compiles no rule of a schema that has a faulty keyword in it or below it: `faults`
    points at those. It compiles none at all unless the schema is structural and its defaults are
    valid: `compiles` says so.
    """
    locations = list(_with_rules(Location(Node(schema)), rule_holders(mapping(schema))))
    problems = [
        _problem(codes.RULE_FIELD, message, location, index, field)
        for location in locations
        for index, rule in enumerate(location.node.rules)
        for field, message in _field_problems(rule, location.node)
    ]
    faulty = [*faults, *(each.pointer for each in problems)]
    spoilt = {pointer[:length] for pointer in faulty for length in range(len(pointer) + 1)}
    charges: list[RuleCost] = []
    for location in locations if compiles else ():
        if not location.in_junctor and location.pointer not in spoilt:
            problems += _compile_all(location, charges)
    return [*problems, *_over_total(charges)]


def _with_rules(location: Location, holders: set[int]) -> Iterator[Location]:
    for child in location.children() if holders else ():
        if id(child.node.written) in holders:
            yield from _with_rules(child, holders)
    if location.node.rules:
        yield location


def _problem(code: Code, message: str, location: Location, index: int, field: str) -> Problem:
    pointer = (*location.pointer, RULES, index, field)
    server_path = location.server_path((RULES, index), (field,))
    return Problem(code, message, pointer, server_path if code.severity == "error" else None)


def _is_multiline(value: str) -> bool:
    return "\n" in value or "\r" in value


def _field_problems(rule: JsonObject, node: Node) -> Iterator[tuple[str, str]]:
    """Each faulty field of the rule, with what is wrong."""
    source, message = text(rule.get("rule")).strip(SPACES), text(rule.get("message")).strip(SPACES)
    if not source:
        yield "rule", "The rule has no expression."
    elif text(rule.get("message")) and not message:
        yield "message", "The message must not be blank."
    elif _is_multiline(message):
        yield "message", "The message must be one line."
    elif _is_multiline(source) and not message:
        yield "message", "A rule of several lines needs a message."
    if (wording := text(rule.get("messageExpression"))) and not wording.strip(SPACES):
        yield "messageExpression", "The messageExpression must not be blank."
    if rule.get("reason") is not None and rule["reason"] not in _REASONS:
        yield "reason", f"The reason must be one of {', '.join(_REASONS)}."
    if path := text(rule.get("fieldPath")):
        if not path.strip(SPACES):
            yield "fieldPath", "The fieldPath must not be blank."
        if _is_multiline(path):
            yield "fieldPath", "The fieldPath must be one line."
        try:
            read_field_path(path, node)
        except ValueError as reason:
            yield "fieldPath", f"The fieldPath must lead to a field below the rule: {reason}."


def _compile_all(location: Location, charges: list[RuleCost]) -> Iterator[Problem]:
    if location.decl_type is None:
        pointer, server_path = (*location.pointer, RULES), location.server_path((RULES,))
        yield Problem(codes.RULE_TYPE, _NO_TYPE, pointer, server_path)
        return
    for index, rule in enumerate(location.node.rules):
        for code, message, field in _compile(location, location.decl_type, index, rule, charges):
            yield _problem(code, message, location, index, field)


def _compile(
    location: Location, decl_type: DeclType, index: int, rule: JsonObject, charges: list[RuleCost]
) -> Iterator[tuple[Code, str, str]]:
    environment = rule_environment(decl_type, rule.get("optionalOldSelf") is True, stored=False)
    results: dict[str, Compiled] = {}
    for field, gives in (("rule", BOOL), ("messageExpression", STRING)):
        if source := text(rule.get(field)):
            result = results[field] = compiled(source, environment, gives)
            if not isinstance(result, Expression):
                yield *_not_compiled(result, field, source), field
                break
            charges.append(charge := RuleCost(location, index, field, result))
            if charge.cost > limits.ESTIMATE_PER_RULE:
                excess = overrun([charge], limits.ESTIMATE_PER_RULE)
                yield codes.RULE_COST, f"The estimated cost of the {field} is {excess}", field
    main = results["rule"]
    if isinstance(main, Expression) and "oldSelf" in main.names:
        if unpaired := location.unpaired_list:
            message = (
                f"The rule uses oldSelf inside {unpaired.path}, whose old and new items cannot be "
                "paired. Make that list x-kubernetes-list-type: map, or move the rule up to it."
            )
            yield codes.RULE_OLD_SELF, message, "rule"
    elif rule.get("optionalOldSelf") is not None and not isinstance(main, Unsupported):
        message = "optionalOldSelf may be set only on a rule that compiles and uses oldSelf."
        yield codes.RULE_FIELD, message, "optionalOldSelf"


def _not_compiled(problem: Refused | Unsupported, field: str, source: str) -> tuple[Code, str]:
    if isinstance(problem, Unsupported):
        return codes.RULE_NOT_CHECKED, f"The {field} was not checked: {problem}."
    code = codes.RULE_SYNTAX if isinstance(problem, ParseError) else codes.RULE_TYPE
    return code, f"The {field} does not compile: {described(problem, source)}"


def _over_total(charges: list[RuleCost]) -> Iterator[Problem]:
    budget = limits.ESTIMATE_PER_SCHEMA
    if sum(each.cost for each in charges) <= budget:
        return
    for each in sorted(charges, key=lambda each: -each.cost)[:_NAMED_CONTRIBUTORS]:
        if each.cost >= budget // 100:
            message = f"This {each.field} is among the costliest of a schema that is over budget."
            yield _problem(codes.RULE_COST_TOTAL, message, each.location, each.index, each.field)
    message = f"The estimated cost of all the schema's rules is {overrun(charges, budget)}"
    yield Problem(codes.RULE_COST_TOTAL, message, (), "")
