import re

import pytest

from explorer.catalog.importing import seed_default_release
from tests.api.conftest import documented_paths


@pytest.fixture
def seeded(db):
    seed_default_release(str)


def test_every_example_in_the_docs_works(client, seeded):
    for path, operations in documented_paths().items():
        replies = []
        if "post" in operations:
            example = operations["post"]["requestBody"]["content"]["application/json"]["example"]
            replies.append(client.post(path, example, "application/json"))
        # A new catalog has no job, and no CRD to make models from.
        if "get" in operations and not re.search("jobs|exports/(go|python)/", path):
            parameters = operations["get"]["parameters"]
            given = {each["name"]: each["example"] for each in parameters if "example" in each}
            replies.append(client.get(path.format(**given), {} if "{" in path else given))
        for reply in replies:
            assert (reply.status_code, "CRD-Explorer-Warning" in reply) == (200, False), path
            assert b'"severity":"error"' not in reply.content, path
