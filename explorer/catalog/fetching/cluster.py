"""A live cluster's schemas, read through kubectl so that any kubeconfig or login plugin works."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import orjson

from explorer.catalog import names
from explorer.catalog.fetching.programs import output_of
from explorer.catalog.importing import Request
from explorer.codes import CLUSTER_PARTIAL, FETCH_FAILED
from schemas.builtin.resources import builtin_groups
from schemas.findings import Code, Finding, InputError
from schemas.loaders import InputFile
from schemas.loaders.codes import API_UNAVAILABLE

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def read_cluster(context: str | None) -> Request:
    """The import of a cluster: its CRDs, and OpenAPI v3 for the groups that no CRD defines."""
    context = context or _current_context()
    get = _getter(context)
    findings: list[Finding] = []

    def get_or_warn(path: str, code: Code = API_UNAVAILABLE) -> bytes | None:
        try:
            return get(path)
        except InputError as refusal:
            findings.append(code.at(f"Could not read {path}. {refusal}"))
            return None

    group_versions = [
        path
        for path in _parsed(get("/openapi/v3")).get("paths", {})
        if path == "api/v1" or (path.startswith("apis/") and path.count("/") == 2)
    ]
    crds = _parsed(get_or_warn(_CRDS, CLUSTER_PARTIAL) or b"{}").get("items") or []
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    files = [
        InputFile.of(f"crds/{crd['metadata']['name']}.json", orjson.dumps(header | crd))
        for crd in crds
    ]
    # The server publishes either the CRD's document for such a group or its own, by turns.
    shared_groups = builtin_groups() & {crd["spec"]["group"] for crd in crds}
    for group in sorted(shared_groups):
        message = f"A CRD uses Kubernetes' own group {group}, whose built-in kinds may be missing."
        findings.append(CLUSTER_PARTIAL.at(message))
    from_crds = {
        f"apis/{crd['spec']['group']}/{version['name']}"
        for crd in crds
        for version in crd["spec"]["versions"]
        if crd["spec"]["group"] not in shared_groups
    }
    # An aggregated API that is down is still in discovery, but may not be in OpenAPI's index.
    for group in _parsed(get("/apis")).get("groups") or []:
        findings += [
            API_UNAVAILABLE.at(f"The cluster publishes no schema for {name}, so it is left out.")
            for name in (version["groupVersion"] for version in group["versions"])
            if f"apis/{name}" not in from_crds and f"apis/{name}" not in group_versions
        ]
    wanted = [path for path in group_versions if path not in from_crds]
    with ThreadPoolExecutor(4) as pool:
        documents = pool.map(get_or_warn, [f"/openapi/v3/{path}" for path in wanted])
        files += [
            InputFile.of(f"{path}.json", document)
            for path, document in zip(wanted, documents, strict=True)
            if document
        ]
    label = context or "in-cluster"
    name = names.made_from(label)
    return Request(files, name, "", f"cluster {label}", tuple(findings), name_is_guess=True)


def _current_context() -> str:
    """Empty in a Pod that has none, where kubectl uses the service account."""
    try:
        return output_of("kubectl", "config", "current-context").decode().strip()
    except InputError:
        # Anywhere else, `get` would quietly try localhost:8080.
        if not os.environ.get("KUBERNETES_SERVICE_HOST"):
            raise
        return ""


def _getter(context: str) -> Callable[[str], bytes]:
    """A function that GETs a path from the context's API server."""
    kubectl, prefix = ["kubectl"], ""
    if context:
        kubectl.append(f"--context={context}")
        view = ("config", "view", "--minify", "--output=jsonpath={.clusters[0].cluster.server}")
        server = urlsplit(output_of(*kubectl, *view).decode().strip())
        # Before 1.34, `get --raw` drops the server's own path, by which a proxy such as Rancher
        # chooses the cluster. Moved into the request, it holds in every release.
        if prefix := server.netloc and server.path.rstrip("/"):
            kubectl.append(f"--server={server.scheme}://{server.netloc}")
    return lambda path: output_of(*kubectl, "get", "--raw", prefix + path)


def _parsed(reply: bytes) -> Any:
    try:
        return orjson.loads(reply)
    except orjson.JSONDecodeError:
        raise InputError(FETCH_FAILED.at("The cluster's reply is not JSON.")) from None
