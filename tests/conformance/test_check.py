"""`check` against the real API server. CRD_EXPLORER_RANDOM_CRDS asks for more random CRDs."""

import json
import os
import subprocess

import pytest

from schemas.apiserver.crd.size import Size
from schemas.check.crds import check_crd, check_files
from schemas.documents import Document
from schemas.loaders import files_at
from schemas.loaders.detect import file_documents
from tests.apiserver.crd.building import changed, field
from tests.apiserver.crd.cases import CASES, recorded
from tests.apiserver.crd.legacy_cases import GADGET, MENDED, WITH_WEBHOOK, beta
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.random_crds import mutated, random_crd
from tests.conformance.verdicts import disagreement, their_verdict
from tests.environment import shared, tool
from tests.samples import STRING, inputs

COUNT = int(os.environ.get("CRD_EXPLORER_RANDOM_CRDS", 400))
# Both are refused, with one error more or fewer than the server gives. docs/check.md lists them.
KNOWN_SEEDS = {6859: "oldSelf below an unknown map type", 9868: "fieldPath above a tuple"}
SMALL_BYTES = 30_000


@pytest.fixture(scope="module")
def corpus():
    files = files_at([shared("corpus/crds")])
    values = [each.value for file in files for each in file_documents(file.name, file.read())[0]]
    return [value for value in values if value.get("kind") == "CustomResourceDefinition"]


def in_version(crds, version):
    return [crd for crd in crds if crd["apiVersion"].endswith(f"/{version}")]


def disagreements(apiserver, crds):
    found = {name: disagreement(crd, their_verdict(apiserver, crd)) for name, crd in crds}
    assert found
    return {name: difference for name, difference in found.items() if difference}


def test_the_recording_is_still_what_the_server_says(apiserver):
    assert {name: their_verdict(apiserver, case.crd) for name, case in CASES.items()} == recorded()


def test_every_v1_crd_of_the_corpus(apiserver, corpus):
    crds = (
        (f"{n}: {crd['metadata']['name']}", crd) for n, crd in enumerate(in_version(corpus, "v1"))
    )
    assert disagreements(apiserver, crds) == {}


def test_random_crds(apiserver):
    crds = ((seed, random_crd(seed)) for seed in range(COUNT) if seed not in KNOWN_SEEDS)
    assert disagreements(apiserver, crds) == {}


def test_real_crds_with_random_changes(apiserver, corpus):
    small = [crd for crd in in_version(corpus, "v1") if Size(crd).bytes < SMALL_BYTES]
    crds = ((seed, mutated(small[seed % len(small)], seed)) for seed in range(COUNT // 4))
    assert disagreements(apiserver, crds) == {}


def refusals_after_conversion(apiserver, verdicts):
    replies = [apiserver.check(verdict.converted) for verdict in verdicts]
    assert replies
    return [reply.body.get("message") for reply in replies if reply.status != 201]


def test_our_v1beta1_crds_are_accepted_once_converted(apiserver):
    crds = [beta(), WITH_WEBHOOK, *(beta(written) for written, _ in MENDED.values())]
    files = inputs({"gadget.yaml": GADGET, "others.json": crds})
    assert (
        refusals_after_conversion(apiserver, check_files(files, releases=(LIVE_RELEASE,)).results)
        == []
    )


def test_real_v1beta1_crds_are_accepted_once_converted(apiserver, corpus):
    verdicts = [check_crd(Document(crd, "crd.json")) for crd in in_version(corpus, "v1beta1")]
    assert refusals_after_conversion(apiserver, verdicts) == []


def applies(apiserver, crd, folder):
    (folder / "crd.json").write_text(json.dumps(crd))
    options = [f"--kubeconfig={apiserver.kubeconfig}", f"--cache-dir={folder}", "--dry-run=server"]
    command = [tool("kubectl"), "apply", *options, "-f", folder / "crd.json"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("annotations", [None, {"a": "é"}])
def test_client_side_apply_fails_at_the_byte_that_we_say(apiserver, tmp_path, annotations):
    def padded(size):
        made = field(STRING | {"description": "<é>" + "x" * size})
        return changed(made, "metadata", annotations=annotations)

    limit = Size(padded(0)).limits[0]
    assert applies(apiserver, padded(limit.bytes - limit.used), tmp_path)
    assert not applies(apiserver, padded(limit.bytes - limit.used + 1), tmp_path)


def test_apply_refuses_unknown_fields_except_below_items(apiserver, tmp_path):
    assert not applies(apiserver, CASES["patch_markers"].crd, tmp_path)
    assert applies(apiserver, CASES["unknown_keyword_below_items"].crd, tmp_path)


@pytest.mark.parametrize(
    "schema",
    [
        STRING | {"format": "byte", "default": ["a", "a"]},
        {"type": "object", "additionalProperties": {"type": "integer", "default": "a"}},
    ],
)
def test_the_server_takes_some_defaults_of_the_wrong_type(apiserver, schema):
    theirs = their_verdict(apiserver, field(schema))
    assert theirs["accepted"]
    assert disagreement(field(schema), theirs) is None
