"""Compares `dry-run --render` of whole repositories with a real API server, object by object.

    python -m tests.conformance.rendered_repositories FOLDER... [--schema PATH] [--kubernetes X.Y]

A kustomization that builds on a remote base is left out, so that no other host is asked.
"""

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import quote

from explorer.rendering import render
from explorer.services.dry_run import DryRunRequest, dry_run
from schemas.apiserver.codes import NO_SCHEMA
from schemas.apiserver.release import MODELLED_RELEASE
from schemas.documents import read_documents
from schemas.dry_run.manifests import manifests_in
from schemas.kustomization import on_disk
from schemas.loaders import files_at
from schemas.loaders.items import CRD_KIND
from schemas.loaders.kustomizations.files import NAMES
from schemas.rendering.disk import Disk
from schemas.rendering.kustomizations import Kustomizations
from tests.conformance.apiserver import CRDS
from tests.conformance.builtin.servers import server_of
from tests.environment import tool, wait_for

AGREEMENTS = ("both take", "both refuse", "neither has the kind")
_TAKEN, _ABSENT, _EXISTS, _INVALID = 201, 404, 409, 422


def with_remote_bases(files):
    disk = Disk(files)
    reader = Kustomizations(disk.tree)
    return [
        disk.tree.name(path)
        for path in disk.given_named(*NAMES)
        if any(each.remote for each in reader.closure(reader.at(path)))
    ]


def our_run(folder, schemas, release):
    """The command's result, what it rendered, and the kustomizations that were left out."""
    files, kept = files_at([folder]), []

    def keeping(*arguments):
        kept.append(render(*arguments))
        return kept[0]

    far = with_remote_bases(files)
    request = DryRunRequest(
        files=files, schema=files_at(schemas), exclude=far, kubernetes=[release], beside=on_disk
    )
    return dry_run(request, None, keeping), kept[0], far


def differs_from_kustomize(build):
    """Asking for origins must change nothing in what is built."""
    command = [tool("kustomize"), "build", "--load-restrictor=LoadRestrictionsNone"]
    ran = subprocess.run([*command, Path(build.file).parent], capture_output=True, text=True)
    theirs = [each.value for each in read_documents(ran.stdout, "")]
    ours = [each.value for each in build.documents]
    return (bool(ran.returncode), sorted(map(_key, theirs))) != (
        build.failed,
        sorted(map(_key, ours)),
    )


def _key(value):
    return json.dumps(value, sort_keys=True)


def _value(outcome):
    found = list(manifests_in([outcome.document]))
    return next((x for x in found if x.line_of() == outcome.line), found[0]).value


def _sent(server, manifest):
    """To the resource that the server's own discovery names."""
    version = str(manifest.get("apiVersion"))
    root = f"/api{'s' * ('/' in version)}/{quote(version)}"
    for resource in server.request("GET", root).body.get("resources", ()):
        if resource["kind"] == manifest.get("kind") and "/" not in resource["name"]:
            namespace = (manifest.get("metadata") or {}).get("namespace") or "default"
            scope = f"/namespaces/{quote(str(namespace), safe='')}" * resource["namespaced"]
            url = f"{root}{scope}/{resource['name']}?dryRun=All&fieldValidation=Strict"
            return server.request("POST", url, manifest)
    return None


def _replies(server, crd, manifests):
    if crd is None:
        return [_sent(server, each) for each in manifests]
    # No webhook is there to convert.
    spec = {key: value for key, value in crd["spec"].items() if key != "conversion"}
    crd = crd | {"metadata": _name_and_approval(crd), "spec": spec}
    if server.request("POST", f"{CRDS}?dryRun=All", crd).status != _TAKEN:
        return [None] * len(manifests)
    with server.installed(crd):
        served = next(each["name"] for each in spec["versions"] if each["served"])
        url = f"/apis/{spec['group']}/{served}"
        wait_for(lambda: spec["names"]["plural"] in str(server.request("GET", url).body), url)
        return [_sent(server, each) for each in manifests]


def _name_and_approval(crd):
    metadata = crd["metadata"]
    return {"name": metadata["name"], "annotations": metadata.get("annotations") or {}}


def _judgement(outcome, reply):
    errors = [each for each in outcome.findings if each.severity == "error"]
    if reply is None or reply.status == _ABSENT:
        return "neither has the kind" if errors and not outcome.schema else "only we have the kind"
    if any(each.code.name == NO_SCHEMA.name for each in errors):
        return "only the server has the kind"
    # That a name is taken is found after validation.
    if reply.status in (_TAKEN, _EXISTS):
        return "only we refuse" if errors else "both take"
    if not errors:
        return "only the server refuses"
    causes = (reply.body.get("details") or {}).get("causes") or ()
    # That the rules were not run, after another error, is no error of the object's.
    faults = (each for each in causes if "rules were not checked" not in each["message"])
    theirs = {each.get("field", "").replace("<nil>", "") for each in faults}
    is_same = reply.status != _INVALID or theirs == {each.server_path or "" for each in errors}
    return "both refuse" if is_same else "both refuse, at other fields"


def compared(server, outcomes, rendered):
    """Yields each distinct object's judgement, outcome and reply."""
    own_crds = {}
    for build in rendered.builds:
        crds = [x.value for x in build.documents if x.value.get("kind") == CRD_KIND]
        by_kind = {(x["spec"]["group"], x["spec"]["names"]["kind"]): x for x in crds}
        for each in build.documents:
            key = str(each.value.get("apiVersion")).partition("/")[0], each.value.get("kind")
            own_crds[each.text] = own_crds.get(each.text) or by_kind.get(key)
    by_crd = defaultdict(dict)
    for each in outcomes:
        ours = each.schema.document if each.schema and each.schema.format == "crd" else None
        by_crd[_key(own_crds.get(each.document.text) or ours)].setdefault(_key(_value(each)), each)
    # With no CRD installed first, so that the CRDs among the objects meet no rival.
    for crd, objects in sorted(by_crd.items(), key=lambda each: each[0] != "null"):
        replies = _replies(server, json.loads(crd), list(map(json.loads, objects)))
        for outcome, reply in zip(objects.values(), replies, strict=True):
            yield _judgement(outcome, reply), outcome, reply


def report(server, folder, schemas, release):
    """Prints the counts and every difference, and returns the counts."""
    run, rendered, far = our_run(folder, schemas, release)
    counts, absent = Counter(), Counter()
    print(f"{folder}: {len(rendered.builds)} builds, {len(far)} kustomizations left out as remote")
    for each in rendered.findings:
        print(f"  {each.code.name}: {each.file}:{each.line}: {each.message}")
    for build in rendered.builds:
        if build.tool == "kustomize" and differs_from_kustomize(build):
            counts["builds that differ from kustomize"] += 1
            print(f"  differs from kustomize: {build.title}")
    if server.open_connection:
        # The server has dropped it by now, as idle. The next request opens it again.
        server.open_connection.close()
    texts = {each.text for each in rendered.documents}
    for word, outcome, reply in compared(server, run.results, rendered):
        counts[word, "rendered" if outcome.document.text in texts else "as written"] += 1
        if word == "neither has the kind":
            absent[f"{outcome.api_version} {outcome.kind}"] += 1
        elif word != "both take":
            print(f"  {word}: {outcome.file}:{outcome.line}: {outcome.kind} {outcome.name}")
            for each in (x for x in outcome.findings if x.severity == "error"):
                print(f"    ours: {each.file}:{each.line}: {each.message[:200]}")
            print(f"    server: {reply and reply.body.get('message', '')[:400]}")
    print(f"  with no CRD: {dict(absent)}\n  {dict(counts)}", flush=True)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--schema", action="append", default=[], type=Path)
    parser.add_argument("--kubernetes", default=str(MODELLED_RELEASE))
    given = parser.parse_args()
    with server_of(given.kubernetes) as server:
        counts = [report(server, each, given.schema, given.kubernetes) for each in given.folders]
    return int(any(key[0] not in AGREEMENTS for each in counts for key in each))


if __name__ == "__main__":
    raise SystemExit(main())
