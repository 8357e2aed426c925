"""The walker's shortcuts give what the rules give by themselves."""

import random
from contextlib import suppress
from copy import deepcopy

from schemas.apiserver.pipeline import admit
from schemas.apiserver.resource import Resource
from schemas.apiserver.strategies.builtin.rules import walker
from schemas.documents import read_documents
from schemas.loaders import default_kinds
from tests.environment import ROOT

ODD = [-1, 0, 1, 65535, 65536, "", "A b", "-1", "5%", "Never", True, False, {}, [], {"A b": "c"}]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutated(value, rng):
    value = deepcopy(value)
    for holder, key in rng.sample(list(places(value["spec"])), 2):
        with suppress(LookupError):
            if isinstance(holder, list):
                holder.append(deepcopy(holder[key]))
            elif alike := [each for each in ODD if type(each) is type(holder[key])]:
                holder[key] = deepcopy(rng.choice(alike))
    return value


def test_changed_deployments_fare_alike_with_no_shortcut(monkeypatch):
    written = (ROOT / "benchmarks/fixtures/deployment.yaml").read_text()
    (kind,) = (each for each in default_kinds() if each.key == ("apps", "v1", "Deployment"))
    # As it is stored too, so that the defaults are there to change.
    first = read_documents(written, "")[0].value
    seeds, rng = (first, admit(first, Resource(kind)).object), random.Random(1)
    values = [mutated(rng.choice(seeds), rng) for _ in range(600)]

    def answers():
        resource = Resource(kind)
        return [(x.object, x.defaulted, x.problems) for x in (admit(y, resource) for y in values)]

    quick, step = answers(), walker._Plan._step
    monkeypatch.setattr(walker, "_may_hold", lambda *_: True)
    monkeypatch.setattr(
        walker._Plan, "_step", lambda *given: step(*given)._replace(takes=None, constant=None)
    )
    assert quick == answers()
    assert 100 < sum(bool(problems) for _, _, problems in quick) < 550
