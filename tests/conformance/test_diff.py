"""The real API server keeps each example under the old CRD, and not under the new."""

import copy
from contextlib import contextmanager

from schemas.diff.comparing import compare
from schemas.diff.examples import example_for
from schemas.loaders import files_at, load
from tests.conformance.apiserver import CRDS
from tests.diff.cases import HARMLESS, PROVEN, UNPROVEN
from tests.diff.pairs import INTEGER, compared, edited, keyed, version, x
from tests.diff.random_edits import kinds_of, random_pair
from tests.environment import shared, wait_for
from tests.samples import crd, obj


def in_group(definition, group):
    """A copy in a group of its own, so that the old and the new can be installed together."""
    moved = copy.deepcopy(definition)
    moved["spec"].pop("conversion", None)
    moved["spec"]["group"] = group
    moved["metadata"] = {"name": f"{moved['spec']['names']['plural']}.{group}"}
    return moved


def collection(definition, manifest):
    spec = definition["spec"]
    namespace = "/namespaces/default" * (spec["scope"] == "Namespaced")
    name = manifest["apiVersion"].rpartition("/")[2]
    return f"/apis/{spec['group']}/{name}{namespace}/{spec['names']['plural']}"


def sent_to(definition, manifest):
    name = manifest["apiVersion"].rpartition("/")[2]
    return manifest | {"apiVersion": f"{definition['spec']['group']}/{name}"}


@contextmanager
def installed(server, definitions):
    """All at once: the server waits some seconds before it takes objects of a new CRD."""
    try:
        for each in definitions:
            reply = server.request("POST", CRDS, each)
            assert reply.status == 201, reply.body["message"]
        for each in definitions:
            served = next(v["name"] for v in each["spec"]["versions"] if v["served"])
            url = collection(each, {"apiVersion": served})
            wait_for(lambda url=url: server.request("GET", url).status == 200, url)
        yield
    finally:
        for each in definitions:
            server.request("DELETE", f"{CRDS}/{each['metadata']['name']}")


def tried(server, definition, example):
    manifest = sent_to(definition, example.object)
    url = collection(definition, manifest)
    if not example.stored:
        return server.request("POST", f"{url}?dryRun=All", manifest)
    stored = server.request("POST", url, sent_to(definition, example.stored))
    assert stored.status == 201, stored.body["message"]
    url += f"/{manifest['metadata']['name']}"
    live = {"resourceVersion": stored.body["metadata"]["resourceVersion"]}
    update = manifest | {"metadata": manifest["metadata"] | live}
    reply = server.request("PUT", f"{url}?dryRun=All", update)
    server.request("DELETE", url)
    return reply


def holds(whole, part):
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(
            k in whole and holds(whole[k], part[k]) for k in part
        )
    if isinstance(part, list):
        return isinstance(whole, list) and len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def confirm(server, name, pairs):
    """Each of `pairs` is an old CRD, a new one, and their examples."""
    moved = [
        (in_group(old, f"old{n}.{name}.test"), in_group(new, f"new{n}.{name}.test"), examples)
        for n, (old, new, examples) in enumerate(pairs)
    ]
    with installed(server, [each for old, new, _ in moved for each in (old, new)]):
        for old, new, examples in moved:
            for example in examples:
                before, after = tried(server, old, example), tried(server, new, example)
                assert before.status < 300, (example, before.body["message"])
                assert not any("unknown field" in each for each in before.warnings), example
                if example.outcome == "refused":
                    assert after.status in (400, 422), example
                else:
                    kept = {
                        k: v for k, v in before.body.items() if k not in ("apiVersion", "metadata")
                    }
                    assert after.status < 300 and not holds(after.body, kept), example


def examples_of(old, new):
    return [each for each in map(example_for, compared(old, new).changes) if each]


def side_by_side(cases, side):
    return crd(spec=obj(**{f"f{n}": case[side] for n, case in enumerate(cases)}))


def test_examples_of_each_sort_of_change(apiserver):
    old, new = (side_by_side(PROVEN.values(), side) for side in (0, 1))
    examples = examples_of(old, new)
    assert len(examples) >= len(PROVEN)
    one = edited(crd(), versions=[version("v1")])
    two = edited(one, versions=[version("v1", False), version("v2", spec=obj(count=INTEGER))])
    (lost,) = examples_of(one, two)
    confirm(apiserver, "cases", [(old, new, examples), (one, two, [lost])])


def test_the_other_cases_are_crds_that_the_server_takes(apiserver):
    for side in (0, 1):
        reply = apiserver.check(side_by_side([*UNPROVEN.values(), *HARMLESS.values()], side))
        assert reply.status == 201, reply.body["message"]


def test_examples_of_random_edits(apiserver):
    pairs = [(*pair, examples_of(*pair)) for pair in map(random_pair, range(60)) if pair]
    pairs = [pair for pair in pairs if pair[2]]
    assert len(pairs) >= 10
    confirm(apiserver, "random", pairs)


def test_examples_between_gateway_apis_channels(apiserver):
    name = "gateway.networking.k8s.io_grpcroutes.yaml"
    old, new = (
        load(files_at([shared(f"corpus/crds/gateway-api/{channel}/{name}")])).kinds
        for channel in ("standard", "experimental")
    )
    changes = {each.code.name: each for each in compare(old, new).changes}
    examples = [example_for(changes[code]) for code in ("pattern-added", "rule-added")]
    confirm(apiserver, "gateway", [(old[0].document, new[0].document, examples)])


def test_key_order_and_markers_inside_an_atomic_list_do_not_change_ownership(apiserver):
    def side(keys, **markers):
        whole = {"type": "array", "items": obj(a=INTEGER) | x(**markers)}
        return crd(spec=obj(ports=keyed(*keys), whole=whole))

    old, new = side(["name", "port"]), side(["port", "name"], map_type="atomic")
    assert not compare(kinds_of(old), kinds_of(new)).fails
    spec = {"ports": [{"name": "a", "port": 1}], "whole": [{"a": 1}]}
    manifest = {"apiVersion": "v1", "kind": "Gadget", "metadata": {"name": "a"}, "spec": spec}
    definitions = [in_group(old, "old.owners.test"), in_group(new, "new.owners.test")]
    with installed(apiserver, definitions):
        replies = [
            apiserver.request(
                "PATCH",
                f"{collection(each, manifest)}/a?fieldManager=one&dryRun=All",
                sent_to(each, manifest),
                "application/apply-patch+yaml",
            )
            for each in definitions
        ]
    before, after = (each.body["metadata"]["managedFields"][0]["fieldsV1"] for each in replies)
    assert before == after
