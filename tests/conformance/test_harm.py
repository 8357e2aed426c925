"""Each harm rule's proof, sent to the real API server."""

from contextlib import ExitStack

import pytest

from schemas.documents import read_documents
from tests.lint.cases import fixed, lint_files
from tests.lint.harm_cases import HARMFUL

STATUSES = {"accepted": (200, 201), "refused": (422,), "conflict": (409,)}
TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io"


@pytest.fixture(scope="module")
def server(apiserver):
    # The server holds back creates for a CRD's first seconds, which these spend together.
    with ExitStack() as stack:
        for case in HARMFUL:
            stack.enter_context(apiserver.installed(case.crd))
        yield apiserver


def body_of(value):
    return {name: each for name, each in value.items() if name != "metadata"}


def replay(server, proof, collection_of):
    """Sends a proof's requests, and gives the last reply and the URL of the object."""
    collection = collection_of(proof.object)
    url = f"{collection}/{proof.object['metadata']['name']}"
    is_status = proof.via.endswith("status")
    if is_status or (proof.old and proof.via == "write"):
        first = proof.old or proof.object
        created = server.request("POST", collection_of(first), first)
        assert created.status == 201, created.body
    if proof.via.startswith("apply"):
        target, kind = f"{url}{'/status' * is_status}?fieldManager=", "application/apply-patch+yaml"
        assert server.request("PATCH", f"{target}a", proof.old, kind).status in (200, 201)
        return server.request("PATCH", f"{target}b", proof.object, kind), url
    if not (is_status or proof.old):
        return server.request("POST", collection, proof.object), url
    updated = proof.object | {"metadata": created.body["metadata"]}
    return server.request("PUT", url + "/status" * is_status, updated), url


def widgets(value):
    return f"/apis/{value['apiVersion']}/widgets"


@pytest.mark.parametrize("case", HARMFUL, ids=str)
def test_the_server_does_what_the_proof_says(server, case):
    (finding,) = lint_files(case.files)
    proof = finding.proof
    reply, url = replay(server, proof, widgets)
    assert reply.status in STATUSES[proof.outcome], reply.body
    if proof.stored:
        assert body_of(server.request("GET", url).body) == body_of(proof.stored)
    if case.code.startswith("column"):
        (row,) = server.request("GET", url, accept=TABLE).body["rows"]
        assert row["cells"][1:] == [None]
    if case.code == "status-without-subresource":
        assert server.request("GET", f"{url}/status").status == 404
    if case.name == "erased":
        assert "b" in proof.old["spec"]
        assert "b" not in server.request("GET", f"{widgets(proof.old)}/example").body["spec"]
    if case.name == "misspelt":
        assert server.request("GET", f"{url}/scale").status == 500
    (mended,) = read_documents(fixed(case.files, finding)["crd.yaml"], "crd.yaml")
    crd = mended.value | {"metadata": {"name": "widgets.mended.example.com"}}
    crd["spec"] |= {"group": "mended.example.com"}
    assert server.check(crd).status == 201
