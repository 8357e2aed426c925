"""Real projects' manifests, and our samples, against those projects' CRDs."""

import pytest

from schemas.documents import read_documents
from schemas.dry_run.manifests import manifests_in
from schemas.exports.sample import sample_yaml
from tests.conformance import dry_runs
from tests.conformance.apiserver import running
from tests.environment import shared

# The two channels of Gateway API, and the two sets of Prometheus, have CRDs of the same name.
ROUNDS = {
    "standard": lambda path: "experimental" not in path and "operator-full" not in path,
    "experimental": lambda path: "experimental" in path or "operator-full" in path,
}


def objects_in(folder, is_wanted=lambda path: True):
    for path in sorted(shared(folder).rglob("*.y*ml")):
        if is_wanted(path.relative_to(shared(folder)).as_posix()):
            documents = read_documents(path.read_text(encoding="utf-8"), path.name)
            yield from (each for each in manifests_in(documents) if each.kind)


@pytest.fixture(scope="module", params=ROUNDS)
def installed(request, tmp_path_factory):
    """On a server of its own, which is quicker to start than the CRDs are to delete."""
    crds = {}
    for each in objects_in("corpus/crds", ROUNDS[request.param]):
        if each.api_version == "apiextensions.k8s.io/v1":
            each.value["spec"].pop("conversion", None)
            crds[each.value["spec"]["group"], each.value["spec"]["names"]["kind"]] = each.value
    with running(tmp_path_factory.mktemp("corpus")) as server, server.kept_open():
        dry_runs.install(server, list(crds.values()))
        yield server, crds


def test_every_manifest_gets_the_servers_answer(installed):
    server, crds = installed
    kinds_for, differences, compared = dry_runs.kinds_of(*crds.values()), [], 0
    for each in objects_in("corpus/manifests"):
        if crd := crds.get((each.group, each.kind)):
            if namespace := each.value.get("metadata", {}).get("namespace"):
                dry_runs.add_namespace(server, namespace)
            ours = dry_runs.our_answer(kinds_for, each.value)
            theirs = dry_runs.server_answer(server, crd, each.value)
            compared += 1
            if not dry_runs.is_same(ours, theirs):
                differences.append((each.document.file, each.line_of(), ours, theirs))
    print(f"{compared} manifests")
    assert differences == []
    assert compared > 50


@pytest.mark.parametrize("everything", [False, True])
def test_the_server_takes_every_sample_whole(installed, everything):
    server, crds = installed
    kinds_for, refused = dry_runs.kinds_of(*crds.values()), {}
    kinds = [kind for key in crds for kind in kinds_for(*key) if kind.served]
    for kind in kinds:
        (document,) = read_documents(sample_yaml(kind, everything), "sample.yaml")
        theirs = dry_runs.server_answer(server, crds[kind.group, kind.name], document.value)
        if "object" not in theirs or theirs["pruned"]:
            refused[kind.key] = theirs
        else:
            assert dry_runs.is_same(dry_runs.our_answer(kinds_for, document.value), theirs)
    print(f"{len(kinds)} samples")
    assert refused == {}
    assert len(kinds) > 10
