"""The recorded answers of each release's API server. `make record` records them again."""

import pytest

from schemas.apiserver.release import RELEASES
from tests.conformance.builtin.cases import Case
from tests.conformance.builtin.comparison import difference, digests
from tests.conformance.builtin.recording import replay

CASE = Case("a", "create", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})
TAKEN = {"stored": CASE.object, "warnings": []}
REFUSED = {"errors": [["data", "bad"]], "status": 422}


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_we_answer_as_the_recorded_server_did(release):
    differing, known = replay(release)
    assert differing == known


@pytest.mark.parametrize(
    ("theirs", "ours", "sort"),
    [
        (TAKEN, {"errors": [["data", "bad"]]}, "we refuse"),
        (REFUSED, TAKEN, "we take"),
        (REFUSED | {"of_old": True}, {"errors": [["data", "bad"]]}, "we take"),
        (TAKEN, TAKEN | {"stored": CASE.object | {"data": {}}}, "stored"),
        (REFUSED, {"errors": [["data[a]", "bad"]]}, "paths"),
        (TAKEN, TAKEN | {"warnings": ["old"]}, "warnings"),
    ],
)
def test_each_sort_of_difference_shows_in_a_comparison_and_in_a_digest(theirs, ours, sort):
    assert difference(CASE, theirs, ours).sort == sort
    assert digests(CASE, theirs)[0] not in digests(CASE, ours)
