"""Puts cases to a real kube-apiserver of one release, which runs no admission plugin."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from http.client import RemoteDisconnected
from pathlib import Path
from urllib.parse import quote

import pytest

from schemas.builtin.resources import builtin_resource
from schemas.formats import path_segment_problems
from tests.conformance.apiserver import Reply, running
from tests.environment import tool

# What these add depends on the cluster, and is left out of our answers.
_ADMISSION = (
    "ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook,LimitRanger,ResourceQuota,"
    "Priority,DefaultTolerationSeconds,DefaultStorageClass,StorageObjectInUseProtection,PodSecurity,"
    "PersistentVolumeClaimResize,RuntimeClass,DefaultIngressClass,NamespaceLifecycle"
)
_FLAGS = (
    "--allow-privileged=true",
    f"--disable-admission-plugins={_ADMISSION}",
)
_STRICT = "fieldValidation=Strict"
_MERGE = "application/merge-patch+json"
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
def server_of(release, is_dual_stack=False):
    ranges = "--service-cluster-ip-range=10.0.0.0/16" + ",fd00::/108" * is_dual_stack
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(running(folder, *_FLAGS, ranges, binary=binary_of(release)))
        stack.enter_context(server.kept_open())
        yield server


def collection_of(manifest):
    group = manifest["apiVersion"].rpartition("/")[0]
    resource = builtin_resource(group, manifest["kind"])
    namespace = "/namespaces/default" if resource.scope == "Namespaced" else ""
    return f"/api{'s' if group else ''}/{manifest['apiVersion']}{namespace}/{resource.plural}"


def answer(server, case):
    """The reply to a case, or to its old object where the server refuses that."""
    url, dry = collection_of(case.object), "&dryRun=All" * case.is_dry_run
    if case.old is None:
        # For a Service with no usable name, 1.34 and 1.35 try addresses until they time out.
        name = case.object["metadata"].get("name")
        dry = dry if name and not path_segment_problems(name) else "&dryRun=All"
        reply = _sent(server, "POST", f"{url}?{_STRICT}{dry}", case.object)
        if reply.status < 300 and not dry:
            _remove(server, f"{url}/{reply.body['metadata']['name']}")
        return _told(reply)
    one = f"{url}/{quote(str(case.old['metadata'].get('name')), safe='')}"
    if case.operation == "apply":
        first = _sent(server, "PATCH", f"{one}?fieldManager=a", case.old, _APPLY)
    else:
        first = _sent(server, "POST", f"{url}?{_STRICT}", case.old)
    if first.status >= 300:
        return _told(first) | {"of_old": True}
    if case.status:
        first = _sent(server, "PATCH", f"{one}/status", {"status": case.status}, _MERGE)
        assert first.status == 200, (case.name, first.body)
    if case.operation == "apply":
        reply = _sent(server, "PATCH", f"{one}?fieldManager=a{dry}", case.object, _APPLY)
    else:
        # As `kubectl replace` does.
        version = {"resourceVersion": first.body["metadata"]["resourceVersion"]}
        new = case.object | {"metadata": case.object["metadata"] | version}
        reply = _sent(server, "PUT", f"{one}?{_STRICT}{dry}", new)
    _remove(server, f"{url}/{quote(first.body['metadata']['name'], safe='')}")
    return _told(reply)


def _sent(server, *request):
    """A handler that panics drops the connection, which refuses the write as surely."""
    try:
        return server.request(*request)
    except RemoteDisconnected:
        return Reply(500, {"message": "the server dropped the connection"}, [], b"")


def _remove(server, url):
    """Does the work of the controllers too, which would clear the finalizers."""
    options = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
    left = server.request("DELETE", url, options).body
    if left.get("metadata", {}).get("finalizers"):
        patch = {"metadata": {"finalizers": None}}
        left = server.request("PATCH", url, patch, _MERGE).body
    if left.get("kind") == "Namespace":
        server.request("PUT", f"{url}/finalize", left | {"spec": {}})


def _told(reply):
    # Each header is `299 - "text"`.
    warnings = [json.loads(each.partition(" - ")[2]) for each in reply.warnings]
    if reply.status < 300:
        reply.body["metadata"].pop("managedFields", None)
        return {"stored": reply.body, "warnings": warnings}
    causes = (reply.body.get("details") or {}).get("causes") or []
    errors = [[each.get("field", ""), each.get("message", "")] for each in causes]
    return {"errors": errors or [["", reply.body.get("message", "")]], "status": reply.status}
