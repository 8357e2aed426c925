"""What the server says of a schema's rules when a CRD is created."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from schemas.cel import codes, limits
from schemas.cel.budget import Charge, overrun
from schemas.cel.compiler import Compiled, Expression, compiled, described
from schemas.cel.errors import BadSyntax, Refused, Unsupported
from schemas.cel.places import Place
from schemas.cel.results import RuleProblem
from schemas.cel.rule_fields import field_problems
from schemas.cel.structure import Schema, rules_of, text
from schemas.cel.types import BOOL, STRING, Shape
from schemas.documents import Pointer
from schemas.extensions import RULES
from schemas.findings import Code

_NAMED_CONTRIBUTORS = 4
_NO_TYPE = (
    "Rules need a type for `self`. A schema without `type`, or a list or map of such, has none."
)


def check_rules(
    schema: Schema, *, faults: Iterable[Pointer] = (), compiles: bool = True
) -> list[RuleProblem]:
    """The problems of the rules in one version's openAPIV3Schema.

    The server compiles no rule of a schema that has a faulty keyword in it or below it: `faults`
    points at those. It compiles none at all unless the schema is structural and its defaults are
    valid: `compiles` says so.
    """
    places = list(_places_with_rules(Place(schema)))
    problems = [
        _problem(codes.RULE_FIELD, message, place, index, field)
        for place in places
        for index, rule in enumerate(rules_of(place.schema))
        for field, message in field_problems(rule, place.schema)
    ]
    faulty = [*faults, *(each.pointer for each in problems)]
    spoilt = {pointer[:length] for pointer in faulty for length in range(len(pointer) + 1)}
    charges: list[Charge] = []
    for place in places if compiles else ():
        if not place.is_branch and place.pointer not in spoilt:
            problems += _compile_all(place, charges)
    return [*problems, *_over_total(charges)]


def _places_with_rules(place: Place) -> Iterator[Place]:
    for child in place.children():
        yield from _places_with_rules(child)
    if place.schema.get(RULES):
        yield place


def _problem(code: Code, message: str, place: Place, index: int, field: str) -> RuleProblem:
    pointer = (*place.pointer, RULES, index, field)
    server_path = place.server_path((RULES, index), (field,))
    return RuleProblem(code, message, pointer, place.path, server_path)


def _compile_all(place: Place, charges: list[Charge]) -> Iterator[RuleProblem]:
    if place.shape is None:
        pointer, server_path = (*place.pointer, RULES), place.server_path((RULES,))
        yield RuleProblem(codes.RULE_TYPE, _NO_TYPE, pointer, place.path, server_path)
        return
    for index, rule in enumerate(rules_of(place.schema)):
        for code, message, field in _compile(place, place.shape, index, rule, charges):
            yield _problem(code, message, place, index, field)


def _compile(
    place: Place, shape: Shape, index: int, rule: Schema, charges: list[Charge]
) -> Iterator[tuple[Code, str, str]]:
    optional_old = rule.get("optionalOldSelf") is True
    results: dict[str, Compiled] = {}
    for field, gives in (("rule", BOOL), ("messageExpression", STRING)):
        if source := text(rule, field):
            result = results[field] = compiled(source, shape, gives, optional_old, False)
            if not isinstance(result, Expression):
                yield *_not_compiled(result, field, source), field
                break
            charges.append(charge := Charge(place, index, field, result))
            if charge.cost > limits.ESTIMATE_PER_RULE:
                excess = overrun([charge], limits.ESTIMATE_PER_RULE)
                yield codes.RULE_COST, f"The estimated cost of the {field} is {excess}", field
    main = results["rule"]
    if isinstance(main, Expression) and main.uses_old_self:
        if unpaired := place.unpaired_list:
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
    code = codes.RULE_SYNTAX if isinstance(problem, BadSyntax) else codes.RULE_TYPE
    return code, f"The {field} does not compile: {described(problem, source)}"


def _over_total(charges: list[Charge]) -> Iterator[RuleProblem]:
    budget = limits.ESTIMATE_PER_SCHEMA
    if sum(each.cost for each in charges) <= budget:
        return
    for each in sorted(charges, key=lambda each: -each.cost)[:_NAMED_CONTRIBUTORS]:
        if each.cost >= budget // 100:
            message = f"This {each.field} is among the costliest of a schema that is over budget."
            yield _problem(codes.RULE_COST_TOTAL, message, each.place, each.index, each.field)
    message = f"The estimated cost of all the schema's rules is {overrun(charges, budget)}"
    yield RuleProblem(codes.RULE_COST_TOTAL, message, (), ".", "")
