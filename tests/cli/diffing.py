"""What the tests of `diff` share."""

import subprocess
from pathlib import Path

import pytest

from tests.environment import tool


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def breaking(outcome):
    return [(each["code"], each["path"]) for each in outcome.json["changes"] if each["breaking"]]


@pytest.fixture(name="git")
def repository(cli, monkeypatch):
    def run(*arguments):
        identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
        subprocess.run([tool("git"), *identity, *arguments], check=True, capture_output=True)

    def commit(files):
        write(files)
        run("add", ".")
        run("commit", "-m", "Change")

    monkeypatch.delenv("PRE_COMMIT_FROM_REF", raising=False)
    run("init", "--initial-branch=main")
    run.commit = commit
    return run
