"""Replays what each release's real server said. `make record` asks them again."""

import pytest

from schemas.apiserver.release import RELEASES
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.releases import recording, updates
from tests.conformance.releases.suites import KNOWN_DIFFERENCES, SUITES
from tests.releases.cases import MOVED_UPDATES


@pytest.mark.parametrize("release", RELEASES, ids=str)
@pytest.mark.parametrize("name", SUITES)
def test_we_answer_as_the_server_did(name, release):
    suite, theirs = SUITES[name], recording.read(name, release)
    found = {k: suite.difference(case, theirs[k], release) for k, case in suite.written.items()}
    known = {k for k, releases in KNOWN_DIFFERENCES.items() if release in releases and k in found}
    assert {k: each for k, each in found.items() if bool(each) != (k in known)} == {}


@pytest.mark.parametrize("name", MOVED_UPDATES)
def test_an_update_of_a_crd_that_another_release_took(name):
    _, *case = MOVED_UPDATES[name]
    assert updates.difference(case, recording.read_moved()[name], LIVE_RELEASE) is None
