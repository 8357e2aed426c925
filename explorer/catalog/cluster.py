"""A live cluster's schemas, read through kubectl so that any kubeconfig or login plugin works."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import orjson

from explorer.catalog import names
from explorer.catalog.importing import Request
from explorer.catalog.programs import output_of
from explorer.codes import CLUSTER_PARTIAL, FETCH_FAILED
from schemas.builtin.resources import builtin_groups
from schemas.findings import Finding, Unusable
from schemas.loaders import InputFile

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def read_cluster(context: str | None) -> Request:
    """CRDs as they were written, and OpenAPI v3 for the API groups that no CRD defines."""
    # Fails where no context is set, in which case `get` would quietly try localhost:8080.
    context = context or output_of("kubectl", "config", "current-context").decode().strip()
    findings: list[Finding] = []

    def get(path: str) -> bytes:
        return output_of("kubectl", f"--context={context}", "get", "--raw", path)

    def get_or_warn(path: str) -> bytes | None:
        try:
            return get(path)
        except Unusable as refusal:
            findings.append(CLUSTER_PARTIAL.at(f"Could not read {path}. {refusal}"))
            return None

    group_versions = [
        path
        for path in _parsed(get("/openapi/v3")).get("paths", {})
        if path == "api/v1" or (path.startswith("apis/") and path.count("/") == 2)
    ]
    crds = _parsed(get_or_warn(_CRDS) or b"{}").get("items") or []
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
    wanted = [path for path in group_versions if path not in from_crds]
    with ThreadPoolExecutor(4) as pool:
        documents = pool.map(get_or_warn, [f"/openapi/v3/{path}" for path in wanted])
        files += [
            InputFile.of(f"{path}.json", document)
            for path, document in zip(wanted, documents, strict=True)
            if document
        ]
    return Request(files, names.made_from(context), "", f"cluster {context}", tuple(findings))


def _parsed(reply: bytes) -> Any:
    try:
        return orjson.loads(reply)
    except orjson.JSONDecodeError:
        raise Unusable(FETCH_FAILED.at("The cluster's reply is not JSON.")) from None
