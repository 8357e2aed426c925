import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """CI installs everything that tests need, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CRD_EXPLORER_NO_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nCRD_EXPLORER_NO_SKIPS is set, and tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def store(db):
    """Imports files, given as name and content, into the test database."""
    from explorer.catalog.importing import Request, import_files
    from tests.samples import inputs

    return lambda files, name="demo", release="": import_files(
        Request(inputs(files), name, release)
    )


@pytest.fixture
def widgets(store):
    from tests.samples import WIDGET

    return store({"widget.yaml": WIDGET})


@pytest.fixture(scope="session")
def apiserver(tmp_path_factory):
    from tests.conformance.apiserver import running

    with running(tmp_path_factory.mktemp("apiserver")) as server:
        yield server
