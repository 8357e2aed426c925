"""Mutations of our seeds, which no record holds, against the API server on PATH."""

from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.builtin.cases import WEIGHTS, cases
from tests.conformance.builtin.comparison import difference, our_answer
from tests.conformance.builtin.servers import answer, server_of

# The server refuses these for its range of node ports, and for having no IPv6.
OF_THE_CLUSTER = {
    "v1/Service#network-0-0": "left to the cluster",
    "v1/Service#network-0-19": "paths",
}


def test_we_answer_as_a_live_server_does():
    release = str(LIVE_RELEASE)
    listed = [case for kind in WEIGHTS for case in cases(kind, 300, release) if "#" in case.name]
    with server_of(release) as server:
        told = [answer(server, case) for case in listed]
    found = {
        case.name: difference(case, theirs, our_answer(case, release))
        for case, theirs in zip(listed, told, strict=True)
    }
    assert {name: each.sort for name, each in found.items() if each} == OF_THE_CLUSTER
    assert 0.2 < sum("errors" in each for each in told) / len(told) < 0.8
