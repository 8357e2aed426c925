import gc
import os
import shutil
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Go's compiler and the tools written in Go take less time when they collect garbage less often.
os.environ.setdefault("GOGC", "400")
# As the command does, since parsing makes millions of objects that stay alive.
gc.set_threshold(200_000)
# In a shell's background SIGINT is ignored, which the processes that tests start would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """The collector would keep visiting every test and its cases."""
    gc.freeze()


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
def new_home(tmp_path_factory):
    """Makes homes as `serve` leaves one after its first start, which is too slow to repeat."""
    from tests.product import serving

    with serving(template := tmp_path_factory.mktemp("template"), worker=False):
        pass
    return lambda: shutil.copytree(template, tmp_path_factory.mktemp("home"), dirs_exist_ok=True)


@pytest.fixture(scope="session")
def postgresql():
    """The URL of a server that tests share. Each works in a `postgres.new_database` of its own."""
    from tests import postgres

    with postgres.running() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The environment variables that give a process a new catalog on each database in turn."""
    from tests import postgres

    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": postgres.new_database(request.getfixturevalue("postgresql"))}


@pytest.fixture(scope="session")
def apiserver(tmp_path_factory):
    from tests.conformance.apiserver import running

    with running(tmp_path_factory.mktemp("apiserver")) as server:
        yield server
