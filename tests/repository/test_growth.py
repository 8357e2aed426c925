from dataclasses import replace
from functools import partial

import pytest

from schemas.dry_run.lookup import Schemas
from schemas.repository.job import dry_run_files
from tests.counting import lines_run
from tests.repository import flux_apps
from tests.samples import inputs


def tried(size, layout):
    files = [replace(x, is_in_folder=True) for x in inputs(flux_apps.apps(size, layout))]
    pods = [each for each in dry_run_files(files, Schemas()).results if each.kind == "Pod"]
    filled = 0 if layout is flux_apps.source_elsewhere else size
    assert (len(pods), sum(not (x.refused or x.unknown) for x in pods)) == (size, filled)


@pytest.mark.parametrize("name", ["overlay", "own_variables", "artifact", "source_elsewhere"])
def test_work_grows_in_line_with_the_apps(name):
    layout = getattr(flux_apps, name)
    tried(2, layout)
    small, large = (lines_run(partial(tried, size, layout)) for size in (8, 80))
    assert large / small < 10.5
