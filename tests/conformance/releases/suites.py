"""The sorts of case: how each is put to a server, and how the answer is held to ours."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from schemas.apiserver.release import parse_releases
from tests.apiserver.crd import cases as crd_cases
from tests.cel import subject
from tests.cel.cases import VERDICTS
from tests.conformance import cel_server, dry_runs
from tests.conformance.random_cel import random_expressions
from tests.conformance.random_crds import random_crd
from tests.conformance.random_objects import random_case
from tests.conformance.random_objects import random_crd as crd_for_objects
from tests.conformance.releases import updates
from tests.conformance.verdicts import disagreement, their_verdict
from tests.dry_run import cases as object_cases
from tests.formats.strings import EDGES
from tests.releases import cases
from tests.samples import STRING, crd

OBJECTS_PER_CRD = 20
EXPRESSIONS_PER_RUN = 25
# Go's own parsers read these formats, so they change with the Go that built the server.
KNOWN_DIFFERENCES = {
    "format-email": parse_releases("1.29-1.31"),
    "format-ipv6": parse_releases("1.29-1.31"),
    "format-uri": parse_releases("1.29-1.33"),
}


class Suite(NamedTuple):
    written: dict
    # (count) -> that many seeded cases, by name.
    random: Callable
    # (server, cases, release) -> the answers, by name.
    ask: Callable
    # (case, answer, release) -> what we say otherwise, or None.
    difference: Callable
    # The live release's answers, as far as other tests have recorded them.
    recorded: Callable = dict
    # (case, release) -> what of our own goes into the question.
    premise: Callable = lambda case, release: None


def _expressions(count):
    drawn = random_expressions(1, count)
    return {x: x for x in drawn if not subject.outcome(x).startswith("rule not checked")}


def _expression_difference(expression, theirs, release):
    ours = cel_server.our_answers([expression], release)[expression]
    return None if ours == theirs else f"ours {ours}, theirs {theirs}"


def _runs(expressions):
    return {each[0]: each for each in cel_server.batches(list(expressions), EXPRESSIONS_PER_RUN)}


def _run_answers(server, runs, release):
    """What the expressions cost, which the server can only confirm or deny."""
    return {
        name: sum(cel_server.run_time_costs(run, release).values())
        if cel_server.overdrawn(server, run, release) == [False, True]
        else [x for x in run if cel_server.overdrawn(server, [x], release) != [False, True]]
        for name, run in runs.items()
    }


def _run_difference(run, theirs, release):
    ours = sum(cel_server.run_time_costs(run, release).values())
    return None if ours == theirs else f"ours {ours}, theirs {theirs}"


def _with_schema(schema):
    made = crd()
    made["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    return made


def _format_cases():
    for name, (good, bad) in EDGES.items():
        group = f"{name}.formats.example.com"
        made = crd(group=group, spec={"type": "array", "items": STRING | {"format": name}})
        head = {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": "a"}}
        yield f"format-{name}", (made, head | {"spec": good + bad}, None)


def _random_objects(count):
    crds = [crd_for_objects(seed) for seed in range(count // OBJECTS_PER_CRD)]
    numbered = ((made, number) for made in crds for number in range(OBJECTS_PER_CRD))
    return {f"{made['spec']['group']}-{n}": random_case(made, n) for made, n in numbered}


def _object_answers(server, given, release):
    crds = {made["metadata"]["name"]: made for made, _, _ in given.values()}
    verdicts = {name: their_verdict(server, made) for name, made in crds.items()}
    found = {name: {"crd": verdicts[case[0]["metadata"]["name"]]} for name, case in given.items()}
    served = [name for name in given if found[name]["crd"]["accepted"]]
    for batch in cel_server.batches(served, 50 * OBJECTS_PER_CRD):
        found |= zip(batch, dry_runs.answers(server, [given[x] for x in batch]), strict=True)
    return found


@lru_cache(maxsize=256)
def _kinds(written):
    return dry_runs.kinds_of(json.loads(written))


def _object_difference(case, theirs, release):
    made, new, old = case
    if "crd" in theirs:
        return disagreement(made, theirs["crd"], release)
    ours = dry_runs.our_answer(_kinds(json.dumps(made)), new, old, release)
    return None if dry_runs.is_same(ours, theirs) else f"ours {ours}, theirs {theirs}"


_TABLE = [*subject.table(), *cases.EXPRESSIONS]
SUITES = {
    "expressions": Suite(
        dict(zip(_TABLE, _TABLE, strict=True)),
        _expressions,
        lambda server, given, release: cel_server.answers(server, list(given), release),
        _expression_difference,
        lambda: json.loads((subject.FIXTURES / "recorded.json").read_text(encoding="utf-8")),
        lambda case, release: cel_server.priced([case], release)["properties"]["e0"]["maxItems"],
    ),
    "costs at run time": Suite(
        _runs(_TABLE),
        lambda count: _runs(_expressions(count)),
        _run_answers,
        _run_difference,
        premise=cel_server.run_time_costs,
    ),
    "crds": Suite(
        {name: case.crd for name, case in crd_cases.CASES.items()}
        | {f"rule: {name}": _with_schema(schema) for name, (schema, _) in VERDICTS.items()}
        | {f"release: {name}": made for name, made in cases.CRDS.items()},
        lambda count: {f"seed {seed}": random_crd(seed) for seed in range(count)},
        lambda server, given, _: {name: their_verdict(server, x) for name, x in given.items()},
        disagreement,
        crd_cases.recorded,
    ),
    "objects": Suite(
        object_cases.CASES | dict(_format_cases()) | cases.OBJECTS,
        _random_objects,
        _object_answers,
        _object_difference,
        lambda: json.loads(object_cases.RECORDED.read_text(encoding="utf-8")),
    ),
    "updates": Suite(
        cases.UPDATES,
        lambda count: {},
        lambda server, given, _: updates.answers(server, given),
        updates.difference,
    ),
}
