"""Run as a module, records the real server's verdict on each written case."""

import json
import tempfile
from pathlib import Path

from tests.apiserver.crd.cases import CASES, RECORDED
from tests.conformance.apiserver import running
from tests.conformance.verdicts import their_verdict


def record(apiserver):
    lines = [
        f"{json.dumps(name)}: {json.dumps(their_verdict(apiserver, case.crd))}"
        for name, case in CASES.items()
    ]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as server:
        record(server)
