"""Asks a real API server and our dry run the same question, and gives answers that compare."""

import copy
import json
import re
from contextlib import contextmanager

from schemas.documents import Document
from schemas.dry_run.objects import dry_run
from schemas.loaders.crd import load_crd
from schemas.structural.values import identity, received
from tests.conformance.apiserver import CRDS, LIVE_RELEASE
from tests.environment import wait_for

LIVE = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields")
_ANYTHING = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
_UNREADABLE = {"metadata-malformed"}


def kinds_of(*crds):
    kinds = [kind for crd in crds for kind in load_crd(Document(crd, "crd.yaml")).kinds]
    return lambda group, name: [each for each in kinds if (each.group, each.name) == (group, name)]


def our_answer(kinds_for, manifest, old=None, release=LIVE_RELEASE):
    olds = [Document(old, "old.yaml")] if old else []
    (outcome,) = dry_run([Document(manifest, "new.yaml")], kinds_for, olds, release=release)
    if any(finding.code.name in _UNREADABLE for finding in outcome.findings):
        return {"refused": "unreadable"}
    if any(finding.code.name == "object-version-not-served" for finding in outcome.findings):
        return {"refused": "not served"}
    answer = {"pruned": sorted(set(outcome.pruned))}
    if outcome.valid:
        return answer | {"object": outcome.object}
    places = {each.server_path for each in outcome.findings if each.server_path is not None}
    return answer | {"errors": sorted(places)}


def server_answer(server, crd, manifest, is_update=False):
    meta = manifest.get("metadata") if isinstance(manifest.get("metadata"), dict) else {}
    url = collection(crd, manifest["apiVersion"].split("/")[1], meta.get("namespace"))
    if is_update:
        url += f"/{meta['name']}"
        version = server.request("GET", url).body["metadata"]["resourceVersion"]
        manifest = manifest | {"metadata": meta | {"resourceVersion": version}}
    reply = server.request("PUT" if is_update else "POST", f"{url}?dryRun=All", manifest)
    # It is a 500 when only the storage version cannot read the object.
    if reply.status in (400, 404, 500):
        return {"refused": "not served" if reply.status == 404 else "unreadable"}
    answer = {"pruned": pruned_paths(reply)}
    if reply.status == 422:
        return answer | {"errors": error_paths(reply)}
    assert reply.status in (200, 201), reply.body
    supplied = [name for name in ("name", "namespace") if not meta.get(name)]
    for name in (*LIVE, *supplied):
        reply.body["metadata"].pop(name, None)
    return answer | {"object": reply.body}


def pruned_paths(reply):
    # http.client reads headers as Latin-1.
    texts = (json.loads(each[6:].encode("latin-1")) for each in reply.warnings)
    return sorted(found[1] for text in texts if (found := re.match('unknown field "(.*)"', text)))


def error_paths(reply):
    causes = reply.body["details"]["causes"]
    return sorted({cause.get("field", "").replace("<nil>", "") for cause in causes})


def is_same(ours, theirs):
    """As JSON, since to Python 1 and true are equal."""
    return identity(received(ours)) == identity(received(theirs))


def collection(crd, version=None, namespace=None):
    spec = crd["spec"]
    version = version or next(each["name"] for each in spec["versions"] if each["served"])
    scope = f"/namespaces/{namespace or 'default'}" if spec["scope"] == "Namespaced" else ""
    return f"/apis/{spec['group']}/{version}{scope}/{spec['names']['plural']}"


def add_namespace(server, name):
    server.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}})


def install(server, crds):
    """Together, because the server delays each create in a CRD's first seconds."""
    for crd in crds:
        reply = server.request("POST", CRDS, crd)
        assert reply.status == 201, reply.body.get("message")
    for url in map(collection, crds):
        wait_for(lambda url=url: server.request("GET", url).status == 200, url)


@contextmanager
def all_installed(server, crds, until_gone=True):
    try:
        yield install(server, crds)
    finally:
        urls = [f"{CRDS}/{crd['metadata']['name']}" for crd in crds]
        for url in urls:
            server.request("DELETE", url)
        for url in urls if until_gone else ():
            wait_for(lambda url=url: server.request("GET", url).status == 404, f"{url} to go")


def answers(server, cases):
    """The server's answer to each (crd, manifest, old). An old object need not be valid."""
    crds = {crd["metadata"]["name"]: crd for crd, _, _ in cases}
    loose = [_permissive(crd) for crd in crds.values()]
    with server.kept_open(), all_installed(server, loose):
        for crd, _, old in cases:
            if old:
                url = collection(crd, old["apiVersion"].split("/")[1])
                reply = server.request("POST", url, old)
                assert reply.status == 201, reply.body
        for name, crd in crds.items():
            patch = [{"op": "replace", "path": "/spec/versions", "value": crd["spec"]["versions"]}]
            reply = server.request("PATCH", f"{CRDS}/{name}", patch, "application/json-patch+json")
            assert reply.status == 200, reply.body.get("message")
        for url in map(collection, crds.values()):
            wait_for(lambda url=url: not server.request("GET", url).warnings, f"{url} to change")
        return [server_answer(server, crd, new, old is not None) for crd, new, old in cases]


def _permissive(crd):
    """It takes any object. Its deprecation warning tells for how long it is still in force."""
    loose = copy.deepcopy(crd)
    for version in loose["spec"]["versions"]:
        version.pop("subresources", None)
        version.update(schema=_ANYTHING, deprecated=True)
    return loose
