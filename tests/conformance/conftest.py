import pytest

from tests.conformance.apiserver import running


@pytest.fixture(scope="session")
def apiserver(tmp_path_factory):
    with running(tmp_path_factory.mktemp("apiserver")) as server:
        yield server
