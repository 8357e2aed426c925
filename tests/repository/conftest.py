import pytest

from tests.cli.conftest import cli  # noqa: F401
from tests.repository.objects import Answer
from tests.services.faces import written


@pytest.fixture
def repository(cli):  # noqa: F811
    """Writes {name: text} and gives the dry run of the folder."""

    def tried(files, options=""):
        written(files)
        outcome = cli(f"dry-run . --json {options}")
        return Answer(outcome.status, outcome.json)

    return tried
