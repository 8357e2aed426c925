import json
from dataclasses import dataclass

import pytest

from explorer.cli.main import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(line):
        status = run(line.split())
        return Outcome(status, *capsys.readouterr())

    return call
