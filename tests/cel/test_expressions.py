import json

import pytest

from schemas.apiserver.release import RELEASES
from schemas.cel import RuleCheck, Rules
from schemas.cel.compiler import Expression, compiled
from schemas.cel.environment import rule_environment
from schemas.cel.library import FUNCTIONS, authorizer
from schemas.cel.static.decl_types import decl_type
from schemas.cel.types import BOOL
from schemas.structural.node import Node
from tests.cel.cases import ruled
from tests.cel.subject import FIXTURES, INTEGER, SCHEMA, array, probe, table
from tests.conformance.cel_server import our_answers
from tests.releases.cases import EXPRESSIONS
from tests.samples import STRING, codes, obj

RECORDED = json.loads((FIXTURES / "recorded.json").read_text(encoding="utf-8"))


def test_verdicts_estimates_and_results_are_the_recorded_ones():
    assert our_answers(table()) == RECORDED


def test_the_table_calls_every_overload():
    called, environment = set(), rule_environment(decl_type(Node(SCHEMA)), False, stored=True)
    rules = [probe(each)["rule"] for each in [*table(), *EXPRESSIONS]]
    # The last release has one function more than the one before it, and one overload fewer.
    results = [compiled(rule, environment, BOOL, at) for rule in rules for at in RELEASES[-2:]]
    pending = [each.root for each in results if isinstance(each, Expression)]
    while pending:
        node = pending.pop()
        called |= {(node.name, each) for each in node.overloads}
        pending += node.args
    declared = {(name, each) for name, overloads in FUNCTIONS.items() for each in overloads}
    declared = {each for each in declared if each[0] not in authorizer.METHODS}
    assert sorted(f"{name}{each.params}" for name, each in declared - called) == []


@pytest.mark.parametrize(
    "rule",
    [
        "google.protobuf.Int64Value{value: 1} == 1",
        "[1]" + ".map(x, {x: x})" * 40 + ".size() == 1",
        "optional.of(1)" + ".optMap(x, x)" * 40 + ".hasValue()",
    ],
)
def test_what_cannot_be_compiled_here_is_not_checked(rule):
    schema = ruled(obj(), rule)
    assert codes(RuleCheck(schema).problems()) == ["rule-not-checked"]
    assert codes(Rules(schema).validate({})) == ["rule-not-checked"]


@pytest.mark.parametrize(
    "rule",
    [
        "timestamp(0).getHours('Local') == 0 || true",
        "self.s.replace('', self.s).size() > 0",
        "self.grid + [[1]] == [[1]]",
    ],
)
def test_what_cannot_be_run_here_is_not_checked(rule):
    schema = ruled(obj(s=STRING, grid=array(array(INTEGER))), rule)
    violations = Rules(schema).validate({"s": "a" * 10_000, "grid": []})
    assert codes(violations) == ["rule-not-checked"]


@pytest.mark.parametrize(
    "rule", ["!sets.intersects(self, self.map(x, -x))", "self.distinct().size() > 0"]
)
def test_a_call_that_compares_every_pair_of_a_long_list_meets_the_limit(rule):
    violations = Rules(ruled(array(INTEGER), rule)).validate(list(range(1, 30_000)))
    assert codes(violations) == ["rule-over-limit"]
