"""Keeps the recorded answers true. RECORD=1 writes them anew."""

import json
import os

from tests.conformance.dry_runs import answers
from tests.dry_run.cases import CASES, RECORDED


def test_the_server_still_gives_the_recorded_answers(apiserver):
    given = dict(zip(CASES, answers(apiserver, list(CASES.values())), strict=True))
    if os.environ.get("RECORD"):
        rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in given.items())
        RECORDED.write_text(f"{{\n{rows}\n}}\n")
    assert given == json.loads(RECORDED.read_text("utf-8"))
