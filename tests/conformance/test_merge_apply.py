"""The written stories, and what the engine takes for granted, against a real API server."""

import json
from collections import Counter

import pytest

from schemas.apiserver.resource import resource_of
from schemas.index.fields import index_kind
from schemas.loaders import default_kinds
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from schemas.merge.apply.topology import apply_root, field_of, key_default, list_keys, list_type
from tests.conformance import applies, random_applies
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.dry_runs import all_installed
from tests.environment import shared
from tests.merge.apply.stories import GADGET, GADGET_CRD, STORIES, builtin, kind_and_steps, manifest
from tests.merge.apply.test_quantities import CANONICAL
from tests.samples import loaded


@pytest.fixture(scope="module")
def server(apiserver):
    with apiserver.kept_open(), all_installed(apiserver, [GADGET_CRD]):
        yield apiserver


@pytest.mark.parametrize("title", STORIES)
def test_story(server, title):
    (kind, steps), tally = kind_and_steps(STORIES[title]), Counter()
    assert applies.compare(server, kind, steps, tally) is None
    assert tally["stored"] + tally["conflict"] + tally["refused"] == len(steps)


@pytest.mark.parametrize(("seed", "status"), list(enumerate([409, *[200] * 5, *[409] * 3, 200])))
def test_an_object_read_from_the_server_is_taken_with_its_owners(server, seed, status):
    kind = builtin("Deployment")
    *earlier, last = applies.named(random_applies.builtin_steps(seed, kind), "pasted")
    labels, pod = {"app": "web"}, {"containers": [{"name": "a", "image": "web:0"}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    first = manifest(kind, {"spec": spec}, "pasted")
    for step in (Step("creator", first, operation="update"), *earlier):
        applies.send(server, kind, step)
    live = server.request("GET", applies.object_url(kind, "pasted")).body
    theirs = applies.server_answer(server, kind, last)
    applies.remove(server, kind, "pasted")
    adopted, ours = apply_steps([Step("reader", live), last], kind, release=LIVE_RELEASE)
    entries = live["metadata"]["managedFields"]
    assert adopted.managed_fields == [{k: v for k, v in e.items() if k != "time"} for e in entries]
    assert theirs["status"] == status
    assert applies.difference(kind, last, ours, theirs) is None


def test_quantities_are_stored_in_their_canonical_form(server):
    kind = builtin("PersistentVolumeClaim")
    limits = {f"example.com/r{number}": each for number, each in enumerate(CANONICAL)}
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": limits | {"storage": 1}}}
    reply = applies.send(server, kind, Step("ann", manifest(kind, {"spec": spec})), "&dryRun=All")
    stored = reply.body["spec"]["resources"]["requests"]
    assert {each: stored[name] for name, each in limits.items()} == CANONICAL


def test_every_builtin_key_has_the_default_of_the_servers_own_schema():
    """The default release is published without defaults, and the server's OpenAPI v3 has them."""
    compared, schemas = 0, {}
    for path in shared("corpus/openapi/kubernetes-v1.34-v3").glob("*.json"):
        schemas |= json.loads(path.read_bytes())["components"]["schemas"]
    seen = set()
    for kind in (each for each in default_kinds() if resource_of(each).is_builtin):
        for node in keyed_lists(apply_root(resource_of(kind)), seen):
            theirs = schemas.get(node.items.definition, {}).get("properties", {})
            for key in theirs.keys() & list_keys(node):
                assert key_default(node.items, key) == theirs[key].get("default"), (kind, key)
                compared += 1
    assert compared > 60


def keyed_lists(node, seen):
    if node and node.identity not in seen:
        seen.add(node.identity)
        yield from [node] if list_keys(node) else []
        for below in (node.items, *node.properties.values()):
            yield from keyed_lists(below, seen)


def list_type_at(node, field):
    for each in [field, *field.ancestors()][-2::-1]:
        node = node.items if each.name == "[]" else field_of(node, each.name)
    return list_type(node)


def test_the_index_implies_the_list_type_that_a_server_uses(server):
    """With their list types taken away, as old releases have them, by the patch markers alone."""
    kind = builtin("PodTemplate")
    text = json.dumps(kind.document).replace("x-kubernetes-list-", "x-unused-")
    (old,) = (each for each in loaded(text, "old.json").kinds if each.key == kind.key)
    for each in (old, GADGET):
        node = apply_root(resource_of(each))
        implied = [field for field in index_kind(each)[0] if "list-type" in field.implied]
        assert implied
        for field in implied:
            assert field.implied["list-type"]["value"] == list_type_at(node, field), field.path
    steps = [
        Step(name, manifest(old, {"template": {"spec": spec}}), force=True)
        for name in "ab"
        for spec in [{"containers": [{"name": name, "image": "a"}], "tolerations": [{"key": name}]}]
    ]
    assert applies.compare(server, old, steps, Counter()) is None
