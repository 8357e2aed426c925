"""Puts cases to a real kube-apiserver of one release, which runs no admission plugin."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

from schemas.builtin.resources import builtin_resource
from tests.conformance.apiserver import running
from tests.environment import tool

# What these add depends on the cluster, and is left out of our answers.
_ADMISSION = (
    "ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook,LimitRanger,ResourceQuota,"
    "Priority,DefaultTolerationSeconds,DefaultStorageClass,StorageObjectInUseProtection,PodSecurity,"
    "PersistentVolumeClaimResize,RuntimeClass,DefaultIngressClass,NamespaceLifecycle"
)
_FLAGS = (
    "--allow-privileged=true",
    "--service-cluster-ip-range=10.0.0.0/16",
    f"--disable-admission-plugins={_ADMISSION}",
)
_STRICT = "fieldValidation=Strict"
_APPLY = "application/apply-patch+yaml"


def binary_of(release):
    """From `X.Y/bin` in the folder that CRD_EXPLORER_SERVERS names, or else from PATH."""
    kept = Path(os.environ.get("CRD_EXPLORER_SERVERS", ""), release, "bin/kube-apiserver")
    if kept.is_file():
        return str(kept)
    found = tool("kube-apiserver")
    if f"v{release}." not in subprocess.check_output([found, "--version"], text=True):
        pytest.skip(f"kube-apiserver {release} is absent: see `make servers`")
    return found


@contextmanager
def server_of(release):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(running(folder, *_FLAGS, binary=binary_of(release)))
        stack.enter_context(server.kept_open())
        yield server


def collection_of(manifest):
    group = manifest["apiVersion"].rpartition("/")[0]
    resource = builtin_resource(group, manifest["kind"])
    namespace = "/namespaces/default" if resource.scope == "Namespaced" else ""
    return f"/api{'s' if group else ''}/{manifest['apiVersion']}{namespace}/{resource.plural}"


def answer(server, case):
    """The reply to a case, or to its old object where the server refuses that."""
    url = collection_of(case.object)
    if case.old is None:
        return _told(server.request("POST", f"{url}?dryRun=All&{_STRICT}", case.object))
    one = f"{url}/{quote(str(case.old['metadata'].get('name')), safe='')}"
    if case.operation == "apply":
        first = server.request("PATCH", f"{one}?fieldManager=a", case.old, _APPLY)
    else:
        first = server.request("POST", f"{url}?{_STRICT}", case.old)
    if first.status >= 300:
        return _told(first) | {"of_old": True}
    try:
        if case.operation == "apply":
            return _told(
                server.request("PATCH", f"{one}?fieldManager=a&dryRun=All", case.object, _APPLY)
            )
        # As `kubectl replace` does.
        version = {"resourceVersion": first.body["metadata"]["resourceVersion"]}
        new = case.object | {"metadata": case.object["metadata"] | version}
        return _told(server.request("PUT", f"{one}?dryRun=All&{_STRICT}", new))
    finally:
        if first.body["metadata"].get("finalizers"):
            server.request(
                "PATCH", one, {"metadata": {"finalizers": None}}, "application/merge-patch+json"
            )
        server.request("DELETE", one, {"gracePeriodSeconds": 0, "propagationPolicy": "Background"})
        if case.kind == "v1/Namespace":
            # As its controller would.
            left = server.request("GET", one).body
            server.request("PUT", f"{one}/finalize", left | {"spec": {}})


def _told(reply):
    # Each header is `299 - "text"`.
    warnings = [json.loads(each.partition(" - ")[2]) for each in reply.warnings]
    if reply.status < 300:
        reply.body["metadata"].pop("managedFields", None)
        return {"stored": reply.body, "warnings": warnings}
    causes = (reply.body.get("details") or {}).get("causes") or []
    errors = [[each.get("field", ""), each.get("message", "")] for each in causes]
    return {"errors": errors or [["", reply.body.get("message", "")]], "status": reply.status}
