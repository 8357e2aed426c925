"""What the server says of a schema's rules when a CRD is created or updated.

Upstream: k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from schemas.apiserver.release import MODELLED_RELEASE, ByRelease, Feature, Release
from schemas.cel import codes, limits
from schemas.cel.budget import RuleCost, overrun
from schemas.cel.compiler import TOO_DEEP, Compiled, Expression, compiled, described
from schemas.cel.environment import rule_environment
from schemas.cel.errors import CompileError, ParseError, Unsupported
from schemas.cel.field_paths import read_field_path
from schemas.cel.locations import Location, rule_holders
from schemas.cel.runtime.text import SPACES
from schemas.cel.types import BOOL, STRING, DeclType
from schemas.documents import Pointer
from schemas.extensions import RULES
from schemas.findings import Code
from schemas.json_types import JsonObject, mapping, text
from schemas.problems import Problem
from schemas.structural.lazy import lazy
from schemas.structural.node import Node

_NAMED_CONTRIBUTORS = 4
_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")
_NO_TYPE = (
    "Rules need a type for `self`. A schema without `type`, or a list or map of such, has none."
)
_DROPPED = f"The server drops optionalOldSelf before {Release(Feature.OPTIONAL_OLD_SELF.since)}."

_Judged = tuple[list[Problem], list[RuleCost]]


class Excuses(NamedTuple):
    """What an update may keep of the installed CRD. Each is asked only where there is a fault."""

    # Whether that has an expression, given its field and its source.
    is_stored: Callable[[str, str], bool] = lambda field, source: False
    is_schema_unchanged: Callable[[], bool] = lambda: False


_NO_EXCUSES = Excuses()


class RuleCheck:
    """The rules in one version's openAPIV3Schema. Problems have pointers and paths from it.

    The server compiles no rule of a schema that has a faulty keyword in it or below it: `faults`
    points at those.
    """

    def __init__(
        self, schema: object, faults: Iterable[Pointer] = (), excuses: Excuses = _NO_EXCUSES
    ) -> None:
        locations = list(_with_rules(Location(Node(schema)), rule_holders(mapping(schema))))
        # These are all that the server says unless the schema is structural and its defaults valid.
        self.field_problems = [
            _problem(codes.RULE_FIELD, message, location, index, field)
            for location in locations
            for index, rule in enumerate(location.node.rules)
            for field, message in _field_problems(rule, location.node)
        ]
        faulty = [*faults, *(each.pointer for each in self.field_problems)]
        spoilt = {pointer[:length] for pointer in faulty for length in range(len(pointer) + 1)}
        self._sound = [x for x in locations if not x.in_junctor and x.pointer not in spoilt]
        self._excuses = excuses

    @lazy
    def _rules(self) -> list[ByRelease[_Judged]]:
        return [
            ByRelease(partial(_judge, location, location.decl_type, index, self._excuses))
            for location in self._sound
            if location.decl_type
            for index in range(len(location.node.rules))
        ]

    def problems(self, release: Release = MODELLED_RELEASE) -> list[Problem]:
        """The problems of the rules' fields, and of compiling and estimating them."""
        problems = self.field_problems + [
            Problem(codes.RULE_TYPE, _NO_TYPE, (*each.pointer, RULES), each.server_path((RULES,)))
            for each in self._sound
            if each.decl_type is None
        ]
        charges: list[RuleCost] = []
        for rule in self._rules:
            found, own = rule.at(release)
            problems += found
            charges += own
        return [*problems, *_over_total(charges, release)]


def _with_rules(location: Location, holders: set[int]) -> Iterator[Location]:
    for child in location.children() if holders else ():
        if id(child.node.written) in holders:
            yield from _with_rules(child, holders)
    if location.node.rules:
        yield location


def _problem(code: Code, message: str, location: Location, index: int, field: str) -> Problem:
    pointer = (*location.pointer, RULES, index, field)
    server_path = location.server_path((RULES, index), (field,))
    source = text(location.node.rules[index].get("rule"))
    is_error = code.severity == "error"
    return Problem(code, message, pointer, server_path if is_error else None, rule=source)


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


def _judge(
    location: Location, decl_type: DeclType, index: int, excuses: Excuses, release: Release
) -> _Judged:
    rule, charges = location.node.rules[index], list[RuleCost]()
    optional_old = rule.get("optionalOldSelf")
    is_dropped = optional_old is not None and not release.has(Feature.OPTIONAL_OLD_SELF)
    environment = rule_environment(decl_type, optional_old is True and not is_dropped, stored=False)
    faults = [(codes.RULE_FIELD_DROPPED, _DROPPED, "optionalOldSelf")] if is_dropped else []
    results: dict[str, Compiled] = {}
    for field, gives in (("rule", BOOL), ("messageExpression", STRING)):
        if source := text(rule.get(field)):
            result = compiled(source, environment, gives, release)
            if isinstance(result, CompileError) and excuses.is_stored(field, source):
                result = compiled(source, environment._replace(stored=True), gives, release)
            result = results[field] = _if_estimated(result, release)
            if not isinstance(result, Expression):
                code, message = _not_compiled(result, field, source)
                faults.append((code, f"{message} {_DROPPED}" if is_dropped else message, field))
                break
            charges.append(charge := RuleCost(location, index, field, result, release))
            if charge.cost > limits.ESTIMATE_PER_RULE and not excuses.is_schema_unchanged():
                excess = overrun([charge], limits.ESTIMATE_PER_RULE)
                message = f"The estimated cost of the {field} is {excess}"
                faults.append((codes.RULE_COST, message, field))
    main = results["rule"]
    if isinstance(main, Expression) and "oldSelf" in main.names:
        if unpaired := location.unpaired_list:
            message = (
                f"The rule uses oldSelf inside {unpaired.path}, whose old and new items cannot be "
                "paired. Make that list x-kubernetes-list-type: map, or move the rule up to it."
            )
            faults.append((codes.RULE_OLD_SELF, message, "rule"))
    elif optional_old is not None and not is_dropped and not isinstance(main, Unsupported):
        message = "optionalOldSelf may be set only on a rule that compiles and uses oldSelf."
        faults.append((codes.RULE_FIELD, message, "optionalOldSelf"))
    return [_problem(code, why, location, index, field) for code, why, field in faults], charges


def _if_estimated(result: Compiled, release: Release) -> Compiled:
    try:
        if isinstance(result, Expression):
            result.estimates.at(release)
    except RecursionError:
        return Unsupported(TOO_DEEP)
    return result


def _not_compiled(problem: CompileError | Unsupported, field: str, source: str) -> tuple[Code, str]:
    if isinstance(problem, Unsupported):
        return codes.RULE_NOT_CHECKED, f"The {field} was not checked: {problem}."
    code = codes.RULE_SYNTAX if isinstance(problem, ParseError) else codes.RULE_TYPE
    return code, f"The {field} does not compile: {described(problem, source)}"


def _over_total(charges: list[RuleCost], release: Release) -> Iterator[Problem]:
    budget = limits.ESTIMATE_PER_SCHEMA
    if sum(each.cost for each in charges) <= budget:
        return
    # A charge may have been worked out for another release, which need not advise as this one does.
    charges = [replace(each, release=release) for each in charges]
    for each in sorted(charges, key=lambda each: -each.cost)[:_NAMED_CONTRIBUTORS]:
        if each.cost >= budget // 100:
            message = f"This {each.field} is among the costliest of a schema that is over budget."
            yield _problem(codes.RULE_COST_TOTAL, message, each.location, each.index, each.field)
    message = f"The estimated cost of all the schema's rules is {overrun(charges, budget)}"
    yield Problem(codes.RULE_COST_TOTAL, message, (), "")
