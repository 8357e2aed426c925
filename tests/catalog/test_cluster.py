"""`import --cluster` against a server of our own. tests/conformance has a real one."""

import json

import pytest

from explorer.catalog.fetching.cluster import read_cluster
from schemas.findings import InputError
from tests.catalog.servers import program, web_server
from tests.environment import tool
from tests.samples import codes, crd

CLUSTER = {
    "/openapi/v3": {"paths": {"api/v1": {}}},
    "/openapi/v3/api/v1": {"openapi": "3.0.0"},
    "/apis": {"groups": [{"versions": [{"groupVersion": "example.com/v1"}]}]},
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions": {"items": [crd()]},
}
FILES = ["crds/gadgets.example.com.json", "api/v1.json"]


def test_a_servers_path_prefix_is_kept_and_an_api_that_is_down_is_said(tmp_path, monkeypatch):
    tool("kubectl")
    down = {"/apis": {"groups": [{"versions": [{"groupVersion": "metrics.k8s.io/v1beta1"}]}]}}
    with web_server() as server:
        server.documents = {f"/k8s/c-1{path}": body for path, body in (CLUSTER | down).items()}
        config = {
            "clusters": [{"name": "c", "cluster": {"server": f"{server.url}/k8s/c-1/"}}],
            "contexts": [{"name": "shop", "context": {"cluster": "c"}}],
            "current-context": "shop",
        }
        (tmp_path / "config").write_text(json.dumps(config))
        monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
        request = read_cluster(None)
    assert ([file.name for file in request.files], request.name) == (FILES, "shop")
    assert codes(request.findings) == ["api-unavailable"]
    assert "metrics.k8s.io/v1beta1" in request.findings[0].message


@pytest.fixture
def kubectl(tmp_path, monkeypatch):
    """Stands in for one that takes a raw path as it is, as those before 1.34 do."""

    def install(context, prefix=""):
        documents = {prefix + path: body for path, body in CLUSTER.items()}
        source = f"""
import json
if "current-context" in sys.argv:
    print({context!r}) if {context!r} else sys.exit("error: current-context is not set")
elif "view" in sys.argv:
    print("https://rancher.test{prefix}")
else:
    assert any(each.startswith("--context") for each in sys.argv) == bool({context!r})
    print(json.dumps({documents!r}[sys.argv[-1]]))
"""
        program(tmp_path / "kubectl", source)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    return install


def test_an_older_kubectl_is_given_the_prefix(kubectl):
    kubectl("shop", "/k8s/c-1")
    assert [file.name for file in read_cluster(None).files] == FILES


def test_no_context_is_needed_in_a_pod_and_only_there(kubectl, monkeypatch):
    kubectl("")
    with pytest.raises(InputError, match="current-context is not set"):
        read_cluster(None)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "cluster.test")
    request = read_cluster(None)
    assert ([file.name for file in request.files], request.findings) == (FILES, ())
    assert (request.name, request.name_is_guess) == ("in-cluster", True)
