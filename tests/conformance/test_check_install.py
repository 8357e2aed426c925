"""What only a real install shows: strict validation, names in use, and etcd's limit."""

import json
import subprocess

import pytest

from schemas.check.crds import check_files
from schemas.dry_run.lookup import Schemas
from schemas.repository.job import dry_run_files
from tests.conformance.apiserver import CRDS
from tests.environment import tool, wait_for
from tests.samples import STRING, crd, inputs, loaded

GROUP = "install.example.com"


def accepted(*crds):
    files = inputs({f"{number}.json": each for number, each in enumerate(crds)})
    return [each.accepted for each in check_files(files, strict=True).results]


@pytest.mark.parametrize(
    "field",
    [
        STRING,
        STRING | {"minimun": 0},
        STRING | {"x-kubernetes-patch-strategy": "merge"},
        {"type": "array", "items": STRING | {"minimun": 0}},
    ],
)
def test_kubectl_apply_refuses_the_unknown_fields_that_we_do(apiserver, field):
    definition = crd("Strict", GROUP, a=field)
    options = f"--kubeconfig={apiserver.kubeconfig}", f"--cache-dir={apiserver.folder}"
    command = [tool("kubectl"), *options, "apply", "--dry-run=server", "-f", "-"]
    done = subprocess.run(command, input=json.dumps(definition), text=True, capture_output=True)
    assert accepted(definition) == [done.returncode == 0], done.stderr


def test_the_server_withholds_the_names_that_we_do(apiserver):
    def names_accepted(name):
        status = apiserver.request("GET", f"{CRDS}/{name}").body["status"]
        conditions = status["conditions"] or ()
        return [each["status"] == "True" for each in conditions if each["type"] == "NamesAccepted"]

    wishes = {
        "First": {"shortNames": ["one"]},
        "Short": {"shortNames": ["one"]},
        "Singular": {"singular": "firsts"},
        "Listed": {"listKind": "First"},
        "Plural": {"shortNames": ["shorts"]},
        "Free": {"shortNames": ["two"], "categories": ["one"]},
    }
    crds, theirs = [], []
    for kind, names in wishes.items():
        crds.append(definition := crd(kind, GROUP))
        definition["spec"]["names"] |= names
        name = definition["metadata"]["name"]
        assert apiserver.request("POST", CRDS, definition).status == 201
        wait_for(lambda name=name: names_accepted(name), name)
        theirs += names_accepted(name)
    for definition in crds:
        apiserver.request("DELETE", f"{CRDS}/{definition['metadata']['name']}")
    assert accepted(*crds) == theirs == [True, False, False, False, False, True]


def test_etcd_refuses_the_sizes_that_we_do(apiserver):
    definition = crd("Large", GROUP, text=STRING)
    schemas = Schemas(loaded(definition))
    head = {"apiVersion": f"{GROUP}/v1", "kind": "Large"}
    with apiserver.installed(definition):
        for number, text in enumerate(("a" * 1_560_000, "a" * 1_580_000, "<" * 300_000)):
            manifest = head | {"metadata": {"name": f"n{number}"}, "text": text}
            reply = apiserver.request(
                "POST", f"/apis/{GROUP}/v1/namespaces/default/larges", manifest
            )
            (ours,) = dry_run_files(inputs({"a.json": manifest}), schemas).results
            assert ours.valid == (reply.status == 201) == (number == 0)
    huge = crd("Huge", GROUP, a=STRING | {"description": "a" * 1_600_000})
    assert accepted(huge) == [apiserver.request("POST", CRDS, huge).status == 201] == [False]
