"""Asks the API server about many expressions at once. Run it to record the table's results."""

import json
import re
import tempfile
from http.client import RemoteDisconnected
from pathlib import Path

from schemas.cel import RuleCheck, Rules
from schemas.cel.compiler import Expression, compiled
from schemas.cel.environment import rule_environment
from schemas.cel.limits import COST_PER_CALL, COST_PER_OBJECT
from schemas.cel.runtime.objects import typed
from schemas.cel.static.decl_types import decl_type
from schemas.cel.types import BOOL
from schemas.structural.node import Node
from tests.cel.cases import WALKED
from tests.cel.subject import (
    FIXTURES,
    RULES,
    SCHEMA,
    VALUE,
    array,
    comparable,
    outcome,
    probe,
    table,
)
from tests.conformance.apiserver import LIVE_RELEASE, running
from tests.samples import crd, obj

FACTOR = re.compile(r"by (?:a )?factor of (more than 100x|[\d.]+x)")


def causes(reply):
    assert reply.status in (200, 201, 422), reply.body
    return reply.body["details"]["causes"] if reply.status == 422 else []


def detail(cause):
    """The message without the kind of error and the value."""
    return re.sub(r'^[A-Z][a-z]+(?: value)?(?:: "(?:[a-z]*)")?(?:: |$)', "", cause["message"])


def server_verdict(server, schema):
    """Each error's path, with the factor by which a cost is over budget."""
    definition = crd()
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    return sorted(
        (each["field"].partition("openAPIV3Schema")[2][1:], *FACTOR.findall(each["message"]))
        for each in causes(server.check(definition))
    )


def our_verdict(schema, release=LIVE_RELEASE):
    errors = (each for each in RuleCheck(schema).problems(release) if each.code.severity == "error")
    return sorted((each.server_path, *FACTOR.findall(each.message)) for each in errors)


def our_complaints(old, new):
    rules, update = Rules(obj(spec=WALKED)), ({"spec": new}, None if old is None else {"spec": old})
    # The server's warning names the path that its error would have.
    found = zip(rules.validate(*update), rules.validate(*update, ratchet=False), strict=True)
    outcomes = {"rule-ratcheted": "ratcheted", "rule-not-checked": "not-checked"}
    return sorted(
        (outcomes.get(each.code.name, "error"), each.server_path or error.server_path, each.message)
        for each, error in found
    )


def magnified(schema, rule, release=LIVE_RELEASE):
    """The rule in a list just long enough to pass the budget, so that the factor shows its cost."""
    own, optional_old = decl_type(Node(schema)), rule.get("optionalOldSelf", False)
    ours = compiled(rule["rule"], rule_environment(own, optional_old, stored=False), BOOL, release)
    cost = ours.estimates.at(release).cost if isinstance(ours, Expression) else 0
    return array(schema | {RULES: [rule]}, 10_000_000 // max(cost, 1) + 1)


def priced(expressions, release):
    """A schema whose verdict tells whether each expression compiles, and its estimated cost."""
    rules = ({"rule": probe(each)["rule"]} for each in expressions)
    return obj(
        **{f"e{place}": magnified(SCHEMA, rule, release) for place, rule in enumerate(rules)}
    )


def by_expression(verdict, count):
    """For each expression of `priced`: the factor, "refused", or "free" if it costs nothing."""
    found = ["free"] * count
    # A rule with a factor may be named again, without one, as a contributor to the total.
    for path, *factor in sorted(verdict, key=len):
        if place := re.match(r"properties\[e(\d+)\]", path):
            found[int(place[1])] = factor[0] if factor else "refused"
    return found


def our_answers(expressions, release=LIVE_RELEASE):
    verdicts = by_expression(our_verdict(priced(expressions, release), release), len(expressions))
    return {
        each: [verdict, outcome(each, release)]
        for each, verdict in zip(expressions, verdicts, strict=True)
    }


def as_default(rules, **more):
    """The server runs rules on a default, which spares installing a CRD."""
    fields = SCHEMA["properties"] | {name: {"type": "string"} for name in more}
    return crd(it=obj(**fields) | {RULES: rules, "default": VALUE | more})


def server_outcomes(server, expressions):
    reply = server.check(as_default([probe(each) for each in expressions]))
    return [comparable(detail(each)) for each in causes(reply)]


def batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def answers(server, expressions, release=LIVE_RELEASE):
    """For each expression: the verdict with the estimated cost, and the result."""
    found = {}
    for batch in batches(expressions, 50):
        try:
            verdicts = by_expression(server_verdict(server, priced(batch, release)), len(batch))
            outcomes = server_outcomes(server, batch)
        except RemoteDisconnected:
            # The handler panics on one of them, which is a refusal too.
            for half in batches(batch, len(batch) // 2) if batch[1:] else ():
                found |= answers(server, half, release)
            found.setdefault(batch[0], ["refused", "does not compile"])
            continue
        found |= zip(batch, map(list, zip(verdicts, outcomes, strict=True)), strict=True)
    return found


def burning(cost):
    """Rules that hold and cost just so much, given a string `pad` of 9,990 characters."""
    rules = []
    while cost:
        # contains costs the product of a tenth of each string.
        rows = min(cost - 2, COST_PER_CALL - 2) // 999
        rule, spent = f"self.pad.contains('{'a' * 10 * rows}')", rows * 999 + 2
        if rows < 1:
            rule, spent = f"'{'a' * 10 * cost}'.contains('a')", cost
        rules.append({"rule": rule, "message": "burnt"})
        cost -= spent
    return rules


def run_time_costs(expressions, release):
    """A rule for each expression that compiles, and what we say that it costs to run."""
    node, costs = Node(SCHEMA), {}
    environment = rule_environment(decl_type(node), False, stored=True)
    for rule in (f"[{expression}].size() == 0" for expression in expressions):
        if isinstance(ours := compiled(rule, environment, BOOL, release), Expression):
            values = (typed(VALUE, node, release) for _ in range(2))
            costs[rule] = ours.program.run(release, *values)[1]
    return costs


def overdrawn(server, expressions, release=LIVE_RELEASE):
    """With the rest of the budget burnt the rules should just fit, and with one more not."""
    costs, found = run_time_costs(expressions, release), []
    for extra in (0, 1):
        rest = burning(COST_PER_OBJECT - sum(costs.values()) + extra)
        rules = [{"rule": rule} for rule in costs] + rest
        try:
            last = causes(server.check(as_default(rules, pad="a" * 9990)))[-1:]
        except RemoteDisconnected:
            return []
        found.append(any("out of cost budget" in detail(each) for each in last))
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as started:
        recorded = json.dumps(answers(started, table()), indent=1, ensure_ascii=False)
    (FIXTURES / "recorded.json").write_text(recorded + "\n", encoding="utf-8")
