"""Updates of CRDs on the live server. tests/releases replays the other releases' answers."""

from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.releases import recording, updates
from tests.releases.cases import UPDATES


def test_the_recording_is_still_what_the_server_says(apiserver):
    assert updates.answers(apiserver, UPDATES) == recording.read("updates", LIVE_RELEASE)
