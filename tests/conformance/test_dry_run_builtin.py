"""Built-in kinds: written manifests and samples, against a real API server."""

import copy
from collections import Counter

import pytest

from schemas.apiserver.resource import resource_of
from schemas.documents import Document, read_documents
from schemas.dry_run.objects import dry_run
from schemas.exports.sample import sample_yaml
from schemas.json_types import value_at
from schemas.loaders import default_kinds
from schemas.structural.walking import containers
from tests.conformance import dry_runs
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.builtin.cases import WEIGHTS
from tests.environment import ROOT

FIXTURE = ROOT / "tests/dry_run/fixtures/builtin.yaml"
MANIFESTS = [each.value for each in read_documents(FIXTURE.read_text(), FIXTURE.name)]


@pytest.fixture
def create(apiserver):
    def send(manifest):
        kind = kind_of(manifest)
        scope = "/namespaces/default" if kind.scope == "Namespaced" else ""
        url = f"/api{'s' if kind.group else ''}/{kind.api_version}{scope}/{kind.plural}"
        return apiserver.request("POST", f"{url}?dryRun=All", manifest)

    with apiserver.kept_open():
        yield send


def kind_of(manifest):
    key = manifest["apiVersion"], manifest["kind"]
    return next(kind for kind in default_kinds() if (kind.api_version, kind.name) == key)


def ours(manifest):
    return dry_run(
        [Document(manifest, "manifest.yaml")], lambda group, name: (), release=LIVE_RELEASE
    )[0]


def with_change(manifest, at, change):
    changed = copy.deepcopy(manifest)
    change(value_at(changed, at))
    return changed


def test_ordinary_manifests_pass_and_lose_the_same_fields(create):
    for manifest in MANIFESTS:
        for at in ((), ("metadata",)):
            changed = with_change(manifest, at, lambda holder: holder.update(surplus={"a": 1}))
            reply, outcome = create(changed), ours(changed)
            assert (reply.status, outcome.valid) == (201, True), reply.body
            assert list(outcome.pruned) == dry_runs.pruned_paths(reply)


def test_a_required_field_is_missed_by_us_only_if_by_the_server(create):
    verdicts = Counter()
    for manifest in MANIFESTS:
        resource = resource_of(kind_of(manifest))
        for holder, node, at in containers(manifest, resource.root):
            listed = node.loosely_required if resource.has_go_rules else ()
            for name in (*node.required, *listed) if at[:1] != ("status",) else ():
                changed = with_change(manifest, at, lambda each, name=name: each.pop(name, None))
                is_taken = create(changed).status == 201
                assert ours(changed).valid == is_taken, (node.short_type_name, name, holder)
                verdicts[is_taken] += 1
    assert verdicts[False] > 50
    assert verdicts[True] > 0


@pytest.mark.parametrize("name", ["Upper", "with.dot", "a:b", "a/b"])
def test_a_name_is_refused_where_the_server_refuses_it(create, name):
    verdicts = set()
    for manifest in MANIFESTS:
        changed = with_change(manifest, ("metadata",), lambda meta: meta.update(name=name))
        outcome, is_taken = ours(changed), create(changed).status == 201
        # By a schema alone we may take more than the server does, but never less.
        assert outcome.valid == is_taken or (outcome.valid and outcome.checked == "schema")
        verdicts.add(outcome.valid)
    assert False in verdicts


@pytest.mark.parametrize(
    "quantity",
    ["1", "1.", ".5", "+1k", "1e3", "1E", "1Ki", "1ki", "1K", "1 Gi", " 1", "", "Mi", "1GB"],
)
def test_quantities(create, quantity):
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "quota"}}
    quota["spec"] = {"hard": {"cpu": quantity}}
    assert ours(quota).valid == (create(quota).status == 201)


@pytest.mark.parametrize("key", [*WEIGHTS, "apiextensions.k8s.io/v1/CustomResourceDefinition"])
def test_the_server_takes_each_sample_that_is_called_complete(create, key):
    api_version, _, name = key.rpartition("/")
    text = sample_yaml(kind_of({"apiVersion": api_version, "kind": name}))
    assert not text.startswith("#")
    assert create(read_documents(text, "sample.yaml")[0].value).status == 201
