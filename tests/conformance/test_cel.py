"""Our CEL against the API server's. CEL_EXPRESSIONS and CEL_SEED widen the random run."""

import json
import os

import pytest

from schemas.cel import RuleCheck
from schemas.cel.locations import Location
from schemas.documents import decode, read_documents
from schemas.extensions import EMBEDDED
from schemas.structural.node import Node
from tests.cel.cases import UPDATES, VERDICTS, WALKED
from tests.cel.subject import RULES, outcome, table
from tests.conformance import cel_server
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.cel_server import answers, batches, causes, detail, our_answers
from tests.conformance.random_cel import random_expressions
from tests.environment import shared, wait_for
from tests.samples import PRESERVE, crd, obj

COUNT, SEED = int(os.environ.get("CEL_EXPRESSIONS", 400)), int(os.environ.get("CEL_SEED", 1))


def checkable():
    drawn = random_expressions(SEED, COUNT)
    kept = [each for each in drawn if not outcome(each).startswith("rule not checked")]
    assert len(kept) >= 0.99 * COUNT
    return kept


EXPRESSIONS = {"table": table, "random": checkable}


@pytest.mark.parametrize("source", EXPRESSIONS)
def test_verdicts_estimates_and_results(apiserver, source):
    differences = {}
    for batch in batches(EXPRESSIONS[source](), 50):
        ours, theirs = our_answers(batch), answers(apiserver, batch)
        differences |= {
            each: (ours[each], theirs[each]) for each in batch if ours[each] != theirs[each]
        }
    assert differences == {}


@pytest.mark.parametrize("source", EXPRESSIONS)
def test_costs_at_run_time(apiserver, source):
    for batch in batches(EXPRESSIONS[source](), 200):
        assert cel_server.overdrawn(apiserver, batch) == [False, True], batch


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(apiserver, name):
    schema, expected = VERDICTS[name]
    assert cel_server.server_verdict(apiserver, schema) == expected


def test_updates(apiserver):
    """Old objects go in through a version without rules, as they may break them."""
    definition = crd("Walk", "cel.example.com", spec=WALKED)
    lax = {"openAPIV3Schema": obj() | PRESERVE}
    definition["spec"]["versions"] += [
        {"name": "v0", "served": True, "storage": False, "schema": lax}
    ]
    url = "/apis/cel.example.com/{}/namespaces/default/walks".format
    found = {}
    with apiserver.installed(definition):
        wait_for(lambda: apiserver.request("GET", url("v0")).status == 200, "v0")
        for place, (name, (old, new, _)) in enumerate(UPDATES.items()):
            body = {"apiVersion": "cel.example.com/v1", "kind": "Walk", "spec": new}
            body["metadata"] = {"name": f"w{place}"}
            if old is None:
                reply = apiserver.dry_run(definition, body)
            else:
                first = body | {"apiVersion": "cel.example.com/v0", "spec": old}
                body["metadata"] = apiserver.request("POST", url("v0"), first).body["metadata"]
                reply = apiserver.request("PUT", f"{url('v1')}/w{place}?dryRun=All", body)
            found[name] = [("error", each["field"], detail(each)) for each in causes(reply)]
            for warning in reply.warnings:
                path, _, message = json.loads(warning.split(" ", 2)[2]).partition(": ")
                found[name].append(("ratcheted", path, detail({"message": message})))
    assert {name: sorted(each) for name, each in found.items()} == {
        name: expected for name, (_, _, expected) in UPDATES.items()
    }


def without_extras(value):
    """A schema without what makes it large or has it validated, and has no bearing on cost."""
    dropped = (RULES, "description", "anyOf", "oneOf", "allOf", "not")
    kept = {key: each for key, each in value.items() if key not in dropped}
    for key in ("items", "additionalProperties"):
        if isinstance(kept.get(key), dict):
            kept[key] = without_extras(kept[key])
    if "properties" in kept:
        kept["properties"] = {k: without_extras(v) for k, v in kept["properties"].items()}
    return kept


def corpus_schemas():
    for file in sorted(shared("corpus/crds").rglob("*.y*ml")):
        if RULES.encode() in (data := file.read_bytes()):
            for document in read_documents(decode(data, file.name), file.name):
                for version in (document.value or {}).get("spec", {}).get("versions", []):
                    yield version["schema"]["openAPIV3Schema"]


def test_every_rule_of_the_corpus_has_the_servers_estimate(apiserver):
    lists = {}
    for schema in corpus_schemas():
        assert RuleCheck(schema).problems(LIVE_RELEASE) == []
        pending = [Location(Node(schema))]
        while pending:
            place = pending.pop()
            pending += place.children()
            for rule in place.node.rules:
                alone = without_extras(place.node.written) | (
                    {} if place.parent else {EMBEDDED: True}
                )
                lists[rule["rule"], place.decl_type] = cel_server.magnified(alone, rule)
    assert len(lists) > 100
    for batch in batches(list(lists.values()), 8):
        schema = obj(**{f"e{place}": each for place, each in enumerate(batch)})
        ours, theirs = cel_server.our_verdict(schema), cel_server.server_verdict(apiserver, schema)
        assert cel_server.by_expression(ours, 8) == cel_server.by_expression(theirs, 8)
