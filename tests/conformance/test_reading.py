"""Reading and browsing, against the real kubectl and API server."""

import json
import subprocess

import pytest

from schemas.documents import read_documents, write_yaml
from schemas.index.explain import explain, find_field
from schemas.loaders.protobuf import read_protobuf
from tests.conformance.apiserver import CRDS, running
from tests.documents.cases import REFUSED, VALUES
from tests.environment import tool, wait_for
from tests.product import command
from tests.samples import PRESERVE, STRING, WIDGET, codes, crd, loaded, obj

HEADER = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n"


@pytest.fixture
def kubectl_reads(apiserver):
    def read(text):
        kubectl = [tool("kubectl"), f"--kubeconfig={apiserver.kubeconfig}"]
        arguments = ["label", "--local", "--filename=-", "--output=json", "a=b"]
        done = subprocess.run(
            [*kubectl, *arguments], input=HEADER + text, capture_output=True, text=True
        )
        return json.loads(done.stdout)["v"] if done.returncode == 0 else done.stderr

    return read


def test_kubectl_reads_values_as_recorded(kubectl_reads):
    text = "v:\n" + "".join(f"- {written}\n" for written, _ in VALUES)
    assert kubectl_reads(text) == [expected for _, expected in VALUES]


@pytest.mark.parametrize("written", REFUSED)
def test_kubectl_refuses_what_is_recorded_as_refused(kubectl_reads, written):
    assert "error" in kubectl_reads(f"v: {written}\n")


def test_kubectl_ends_the_last_line_of_a_block_scalar(kubectl_reads):
    text = "v: |\n  one\n  two"
    assert kubectl_reads(text) == read_documents(text, "a.yaml")[0].value["v"] == "one\ntwo\n"


def test_kubectl_reads_back_what_we_write(kubectl_reads):
    texts = [{written: written} for written, _ in VALUES]
    assert kubectl_reads(write_yaml({"v": texts})) == texts


def test_what_we_say_is_pruned_is_what_the_server_prunes(apiserver):
    unknown = {"unknown": {"a": 1}}
    embedded = obj(metadata=obj()) | {"x-kubernetes-embedded-resource": True}
    definition = crd(
        "Pruned",
        plain=obj(),
        kept=obj(inner=obj()) | PRESERVE,
        list={"type": "array", "items": obj(inner=obj())} | PRESERVE,
        map={"type": "object", "additionalProperties": obj()} | PRESERVE,
        anything={"type": "object", "additionalProperties": True} | PRESERVE,
        embedded=embedded,
    )
    values = {
        "plain": unknown,
        "kept": unknown | {"inner": unknown},
        "list": [unknown | {"inner": unknown}],
        "map": {"key": unknown},
        "anything": unknown,
        "embedded": {"apiVersion": "v1", "kind": "A", "metadata": {"labels": {"a": "b"}}},
    }
    header = {"apiVersion": "example.com/v1", "kind": "Pruned", "metadata": {"name": "a"}}
    with apiserver.installed(definition):
        stored = apiserver.dry_run(definition, header | values).body
    (kind,) = loaded(definition).kinds
    for path, value in {
        "plain": stored["plain"],
        "kept": stored["kept"],
        "kept.inner": stored["kept"]["inner"],
        "list": stored["list"][0],
        "list.inner": stored["list"][0]["inner"],
        "map{}": stored["map"]["key"],
    }.items():
        assert ("are kept" in explain(find_field(kind, path))["pruning"]) == ("unknown" in value), (
            path
        )
    assert stored["anything"] == {"unknown": {}}
    assert codes(explain(find_field(kind, "anything"))["findings"]) == ["nested-objects-emptied"]
    assert stored["embedded"]["metadata"]["labels"]
    assert "keeps" in explain(find_field(kind, "embedded.metadata"))["pruning"]


@pytest.mark.parametrize("major", [2, 3])
def test_protobuf_holds_the_keywords_that_json_does(apiserver, major):
    number = {"type": "number", "minimum": 1, "maximum": 9.5, "multipleOf": 0.5, "example": 2}
    definition = crd(
        "Bounded",
        "bounds.example.com",
        number=number | {"exclusiveMinimum": True, "exclusiveMaximum": True, "default": 2.5},
        text=STRING
        | {"minLength": 1, "maxLength": 2, "pattern": "^a", "enum": ["a", "y"], "title": "T"},
        list={"type": "array", "items": STRING | {"format": "byte"}, "minItems": 1, "maxItems": 2},
        map={
            "type": "object",
            "additionalProperties": STRING,
            "minProperties": 1,
            "maxProperties": 2,
        },
        choice=obj(a=STRING | {"nullable": True})
        | {"oneOf": [{"required": ["a"]}, {"not": {"required": ["a"]}}]},
    )
    path = "/openapi/v2" if major == 2 else "/openapi/v3/apis/bounds.example.com/v1"
    accept = f"application/com.github.proto-openapi.spec.v{major}.v1.0+protobuf"

    def published(document):
        definitions = document.get("definitions") or document.get("components", {}).get(
            "schemas", {}
        )
        return definitions.get("com.example.bounds.v1.Bounded")

    with apiserver.installed(definition):
        as_json = wait_for(lambda: published(apiserver.request("GET", path).body), "the schema")
        data = apiserver.request("GET", path, accept=accept).data
    assert published(read_protobuf(data, "api.pb").value) == as_json


@pytest.fixture
def cluster(tmp_path_factory):
    """A server of its own, since the shared one still lists the APIs that other tests removed."""
    with running(tmp_path_factory.mktemp("cluster")) as server:
        yield server


def test_importing_a_live_cluster(cluster, tmp_path):
    def run(*arguments):
        done = command(tmp_path, *arguments, "--json", KUBECONFIG=cluster.kubeconfig, HOME=tmp_path)
        return json.loads(done.stdout)

    with cluster.installed(read_documents(WIDGET, "")[0].value):
        result = run("import", "--cluster", "--context", "loopback")
    assert (result["source"], result["findings"]) == ("loopback", [])
    widget = run("explain", "wd.spec.size", "--source", "loopback")
    assert (widget["storage"], widget["constraints"]["default"]) == (True, 3)
    protocol = run("explain", "svc.spec.ports.protocol", "--source", "loopback")
    assert (protocol["source"], protocol["constraints"]["default"]) == ("loopback", "TCP")
    declared = run("fields", "--declared", "--marker", "patch-merge-key")["results"]
    assert len(declared) == 53
    assert codes(run("import", "--cluster", "--context", "absent")["findings"]) == ["fetch-failed"]

    guest = crd("Guest", "storage.k8s.io")
    guest["metadata"]["annotations"] = {"api-approved.kubernetes.io": "unapproved"}
    assert cluster.request("POST", CRDS, guest).status == 201
    assert "storage.k8s.io, whose built-in kinds" in str(run("import", "--cluster")["findings"])
