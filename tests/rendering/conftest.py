import pytest


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    """The working folder is the top of an empty repository."""
    (tmp_path / "repository/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repository")
