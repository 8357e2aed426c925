"""A slip such as `{password:hunter2}` makes a key of a Secret's data, and paths name keys."""

import json

from schemas.dry_run.objects import dry_run
from tests import samples
from tests.conformance.dry_runs import kinds_of
from tests.dry_run.trying import documents


def without_object(outcome):
    return json.dumps(outcome.to_json() | {"object": None})


def test_it_is_not_among_the_defaulted_paths():
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {'password:hunter2': null}\n"
    (outcome,) = dry_run(documents(secret), lambda *_: ())
    assert outcome.refused and outcome.defaulted == ("type",)
    assert "hunter2" not in without_object(outcome)


def test_it_is_hidden_in_the_pruned_paths():
    crd = samples.crd(spec=samples.obj(kind=samples.STRING, data={"type": "object"}))
    gadget = "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\n"
    gadget += "spec: {kind: Secret, data: {'password:hunter2': null}}\n"
    (outcome,) = dry_run(documents(gadget), kinds_of(crd))
    assert outcome.pruned == ("spec.data.(hidden)",)
    assert "hunter2" not in without_object(outcome)
