"""Kubernetes' definitions come from a third party's package."""

import tomllib
from pathlib import Path

import pytest

from schemas.builtin.releases import RELEASES, release_document
from schemas.findings import InputError
from tests.environment import ROOT


def test_every_installed_release_has_its_hash_and_the_package_is_pinned():
    assert all(b"io.k8s.api.core.v1.Pod" in release_document(release) for release in RELEASES)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert any(each.startswith("kubernetes-validate==") for each in project["dependencies"])


def test_an_altered_file_is_refused(monkeypatch):
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path).replace(b"merge", b"MERGE"))
    with pytest.raises(InputError, match="not the expected ones"):
        release_document("1.36")
