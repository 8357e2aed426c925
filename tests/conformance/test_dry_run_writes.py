"""The answers that every way of writing is held to are the real server's."""

import pytest

from schemas.merge.apply.steps import Step
from tests.apiserver.writes import WRITES, holds
from tests.conformance import applies
from tests.conformance.dry_runs import all_installed
from tests.merge.apply.stories import GADGET_CRD


@pytest.fixture(scope="module")
def server(apiserver):
    with all_installed(apiserver, [GADGET_CRD]):
        yield apiserver


@pytest.mark.parametrize("operation", ["apply", "update"])
@pytest.mark.parametrize("title", WRITES)
def test_a_write(server, title, operation):
    write = WRITES[title]
    if write.live:
        created = Step("ann", write.manifest(write.live), operation="update")
        assert applies.send(server, write.kind, created).status == 201
        if "deletionTimestamp" in created.object["metadata"]:
            server.request("DELETE", applies.object_url(write.kind, "write"))
    step = Step("bob", write.manifest(write.body), operation == "apply", operation)
    reply = applies.send(server, write.kind, step, "&dryRun=All")
    applies.remove(server, write.kind, "write")
    if isinstance(write.answer, str):
        assert reply.status >= 400, reply.body
    else:
        assert holds(reply.body, write.answer), reply.body
