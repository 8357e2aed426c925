"""Patches against the API server.

The server adds defaults, so its answer to a patch is compared with its answer to an update that
holds our result. Both are dry runs.
"""

import random
from contextlib import contextmanager
from http.client import RemoteDisconnected

import pytest

from schemas.merge.json_patches import MAX_OPERATIONS, json_patch, merge_patch
from schemas.merge.strategic import strategic_merge
from schemas.merge.strategic.client_apply import client_side_apply
from tests.conformance.apiserver import CRDS
from tests.conformance.random_patches import (
    WORDS,
    Outline,
    random_object,
    random_operations,
    random_patch,
)
from tests.merge.strategic.outcomes import merged, names, outcome
from tests.merge.strategic.real_tools import GADGETS, same, seeds
from tests.merge.strategic.scenarios import built_in, flow, manifest

STRATEGIC, MERGE, JSON = (
    f"application/{each}-patch+json" for each in ("strategic-merge", "merge", "json")
)
DEFAULT = "/api/v1/namespaces/default"
TEMPLATE = built_in("PodTemplate")
WORD = Outline(WORDS)
ENGINES = {
    STRATEGIC: lambda base, patch: strategic_merge(base, patch, built_in(base["kind"])),
    MERGE: merge_patch,
    JSON: json_patch,
}


def fields(**children):
    return Outline(fields=children)


def keyed(keys, *strategies, **children):
    return Outline(items=fields(**children), keys=tuple(keys.split()), strategies=strategies)


# Unlike an outline drawn from the schema, this one gives objects that mostly pass validation.
PORTS = {"containerPort": Outline((1, 2, 3)), "protocol": Outline(("TCP", "UDP"))}
CONTAINERS = keyed(
    "name image",
    name=WORD,
    image=Outline(("x",)),
    args=Outline(items=WORD),
    env=keyed("name", name=WORD, value=WORD),
    ports=keyed("containerPort protocol", **PORTS),
)
VOLUMES = keyed("name", "retainKeys", name=WORD, emptyDir=fields(medium=Outline(("Memory",))))
FINALIZERS = Outline(items=Outline(tuple(f"example.com/{word}" for word in WORDS)), is_set=True)
OUTLINE = fields(
    template=fields(
        metadata=fields(labels=fields(a=WORD, b=WORD), finalizers=FINALIZERS),
        spec=fields(containers=CONTAINERS, volumes=VOLUMES, nodeSelector=fields(a=WORD, b=WORD)),
    )
)


@contextmanager
def stored(apiserver, collection, new):
    reply = apiserver.request("POST", collection, new)
    url = f"{collection}/{new['metadata']['name']}"
    try:
        yield url, reply.body if reply.status == 201 else None
    finally:
        apiserver.request("DELETE", url)


def dry_run(apiserver, method, url, body, media_type="application/json"):
    try:
        reply = apiserver.request(method, f"{url}?dryRun=All", body, media_type)
    except RemoteDisconnected:
        # Some JSON patches make the library panic, and the server refuses them by hanging up.
        if media_type != JSON:
            raise
        return None
    if reply.status != 200:
        return None
    reply.body["metadata"].pop("managedFields", None)
    return reply.body


def random_case(rng, source, first, base):
    """(media type, patch, our answer, our problems), for an object that was created as `first`."""
    if source == "apply":
        new = random_object(rng, TEMPLATE, OUTLINE)
        last = first if rng.random() < 0.5 else random_object(rng, TEMPLATE, OUTLINE)
        answer, problems = outcome(client_side_apply, last, base, new, TEMPLATE)
        return STRATEGIC, answer and answer.patch, answer, problems
    if source == JSON:
        patch = random_operations(rng, base)
    else:
        patch = random_patch(rng, TEMPLATE, OUTLINE, base, directives=source == STRATEGIC)
    return source, patch, *outcome(ENGINES[source], base, patch)


@pytest.mark.parametrize("source", [*ENGINES, "apply"])
def test_random_patches(apiserver, source):
    rng, wrong, verdicts = random.Random(source), [], []
    with apiserver.kept_open():
        while len(verdicts) < len(seeds(100)):
            first = random_object(rng, TEMPLATE, OUTLINE)
            with stored(apiserver, f"{DEFAULT}/podtemplates", first) as (url, base):
                for _ in range(10 if base else 0):
                    media_type, patch, answer, problems = random_case(rng, source, first, base)
                    if patch is None:
                        continue
                    theirs = dry_run(apiserver, "PATCH", url, patch, media_type)
                    ours = answer and dry_run(apiserver, "PUT", url, answer.object)
                    verdicts.append(theirs is not None)
                    if not same(ours, theirs) and "strategic-unpredictable" not in names(problems):
                        wrong.append((base, patch, theirs))
    assert not wrong
    # Most random operations break a type, so the server takes few JSON patches.
    assert sum(verdicts) > len(verdicts) / (10 if source == JSON else 5)


@pytest.mark.parametrize(
    ("media_type", "patch", "is_accepted", "codes"),
    [
        (STRATEGIC, "kind: null", True, ["patch-server-only"]),
        (STRATEGIC, "$patch: replace, metadata: {name: sample}", True, ["patch-server-only"]),
        (STRATEGIC, "$patch: delete", False, ["patch-identity-lost"]),
        (STRATEGIC, "metadata: {name: other}", False, ["patch-server-differs"]),
        (STRATEGIC, "kind: Secret", True, ["patch-server-differs"]),
        (STRATEGIC, "data: {a: 1}", False, ["patch-server-differs"]),
        (STRATEGIC, "other: 1", True, ["patch-server-differs"]),
        (STRATEGIC, "metadata: {namespace: other}", False, ["patch-server-differs"]),
        (MERGE, "apiVersion: v2", False, ["patch-server-differs"]),
        (MERGE, "kind: null", True, ["patch-server-only"]),
        (MERGE, "kind: Secret", False, ["patch-server-differs"]),
        (MERGE, "metadata: {name: other}", False, ["patch-server-differs"]),
    ],
)
def test_where_the_server_and_local_differ(apiserver, media_type, patch, is_accepted, codes):
    with stored(apiserver, f"{DEFAULT}/configmaps", manifest("ConfigMap", "")) as (url, base):
        theirs = dry_run(apiserver, "PATCH", url, flow(patch), media_type)
    assert (theirs and theirs["kind"]) == ("ConfigMap" if is_accepted else None)
    assert names(outcome(ENGINES[media_type], base, flow(patch))[1]) == codes


@pytest.mark.parametrize(
    ("operations", "is_accepted"),
    [
        ([{"op": "test", "path": "/kind", "value": "ConfigMap"}] * MAX_OPERATIONS, True),
        ([{"op": "test", "path": "/kind", "value": "ConfigMap"}] * (MAX_OPERATIONS + 1), False),
        ([{"op": "copy", "from": "/data/a", "path": "/data/b"}] * 3072, True),
        ([{"op": "copy", "from": "/data/a", "path": "/data/b"}] * 3073, False),
        ([{"op": "remove", "path": "/data/a", "from": 1}], False),
    ],
)
def test_the_limits_of_a_json_patch(apiserver, operations, is_accepted):
    new = manifest("ConfigMap", f"data: {{a: {'x' * 1022}}}")
    with stored(apiserver, f"{DEFAULT}/configmaps", new) as (url, base):
        assert bool(dry_run(apiserver, "PATCH", url, operations, JSON)) == is_accepted
    assert bool(merged(json_patch, base, operations)) == is_accepted


def test_a_crd_takes_a_strategic_patch_and_its_resources_do_not(apiserver):
    patch = flow("metadata: {labels: {a: x}}")
    collection = "/apis/example.com/v1/namespaces/default/gadgets"
    with apiserver.installed(GADGETS), stored(apiserver, collection, manifest("Gadget", "")) as one:
        assert apiserver.request("PATCH", one[0], patch, STRATEGIC).status == 415
        assert dry_run(apiserver, "PATCH", one[0], {"kind": None}, MERGE) is None
        theirs = dry_run(apiserver, "PATCH", f"{CRDS}/gadgets.example.com", patch, STRATEGIC)
    ours = merged(ENGINES[STRATEGIC], GADGETS, patch)
    assert ours["metadata"]["labels"] == theirs["metadata"]["labels"]


def test_repeated_scalars_are_shuffled_as_they_are_locally(apiserver):
    new = manifest("PodTemplate", "template: {spec: {containers: [{name: a, image: x}]}}")
    new["template"]["metadata"] = {"finalizers": ["a", "b", "a"]}
    patch = {"template": {"metadata": {"finalizers": ["c"]}}}
    with stored(apiserver, f"{DEFAULT}/podtemplates", new) as (url, base):
        theirs = dry_run(apiserver, "PATCH", url, patch, STRATEGIC)
    assert theirs["template"] == strategic_merge(base, patch, TEMPLATE).object["template"]
