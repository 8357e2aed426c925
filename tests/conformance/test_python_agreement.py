"""The real API server stores and prunes as the proofs of a model's disagreements say."""

import yaml

from schemas.findings import Proof
from tests.conformance.test_harm import body_of, replay
from tests.review.test_agreement import PRESERVE, crd, disagreements, review, source

MODEL = """
needed: int
size: int = Field(1, le=10)
colour: Colour = Colour.RED
every: timedelta | None = None
name: str = ""
closed: Closed | None = None
settings: dict[str, Any] = {}
undeclared: list[Port] = []
"""
STATUS = "class WidgetStatus(BaseModel):\n    ready: bool = False\n    reason: str = ''"
FIELDS = f"""
needed: {{type: integer}}
size: {{type: integer}}
colour: {{type: string}}
every: {{type: string, format: duration}}
name: {{type: string, nullable: true}}
closed: {{type: object, {PRESERVE}: true}}
settings: {{type: object}}
"""


def test_the_server_does_what_each_proof_says(apiserver):
    status = {"type": "object", "properties": {"ready": {"type": "string"}}}
    written = yaml.safe_load(crd(FIELDS, {"status": status}))
    written["spec"]["versions"][0]["subresources"] = {"status": {}}
    found = disagreements(review(source(MODEL, STATUS), yaml.safe_dump(written)))
    assert len(found) == 10
    with apiserver.installed(written):
        for proof in (Proof(**each["proof"]) for each in found):
            reply, url = replay(
                apiserver, proof, lambda _: "/apis/toys.io/v1/namespaces/default/widgets"
            )
            assert reply.status in (200, 201), reply.body
            assert body_of(reply.body) == body_of(proof.stored)
            apiserver.request("DELETE", url)
