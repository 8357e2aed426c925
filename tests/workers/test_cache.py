import os
from dataclasses import astuple

import pytest
from platformdirs import user_cache_path

from explorer import cache as folder_cache
from explorer.cache import FolderCache
from schemas.apiserver.release import Release
from schemas.caching import lending
from schemas.check import crds
from schemas.check.kinds import crd_findings
from schemas.loaders import crd_files, load
from tests.samples import inputs
from tests.workers.sample import large_crd


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CRD_EXPLORER_CACHE", str(tmp_path))
    return tmp_path / "compiled"


def run(text, name="gadget.yaml", minor=36):
    with lending(FolderCache()):
        (kind,) = load(inputs({name: text})).kinds
        return astuple(kind), crd_findings(kind, Release(minor))


def test_a_crd_is_neither_parsed_nor_checked_a_second_time(monkeypatch):
    first = run(large_crd())
    monkeypatch.setattr(crd_files, "load_file", None)
    monkeypatch.setattr(crds, "check_crd", None)
    assert run(large_crd()) == first
    assert "copy.yaml" in run(large_crd(), "copy.yaml")[0]


def test_another_content_or_release_is_worked_out_anew():
    assert run(large_crd(most=9)) != run(large_crd(most=8))
    newer = large_crd().replace("self.size != 3", "isIP('::1')")
    assert [bool(run(newer, minor=minor)[1]) for minor in (36, 29, 29)] == [False, True, True]


@pytest.mark.parametrize("changed", ["engine/rule.py", "engine/table.json", "re2-2.dist-info"])
def test_an_entry_holds_only_for_the_code_that_made_it(changed, tmp_path, monkeypatch):
    monkeypatch.setattr("orjson.__file__", str(tmp_path / "orjson/__init__.py"))
    (engine := tmp_path / "engine").mkdir()
    monkeypatch.setattr("schemas.__path__", [str(engine)])
    (engine / "rule.py").write_text("most = 1")
    FolderCache().put("test", b"content", b"result")
    assert FolderCache().get("test", b"content") == b"result"
    (tmp_path / changed).write_text("most = 2")
    assert FolderCache().get("test", b"content") is None


@pytest.mark.parametrize(
    "damage", [lambda x: b"", lambda x: x[:-9], lambda x: x.replace(b'"maximum":9', b'"maximum":1')]
)
def test_a_damaged_entry_is_passed_over(folder, damage):
    first = run(large_crd())
    for entry in folder.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert run(large_crd()) == first


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, folder, monkeypatch):
    first = run(large_crd())
    for entry in list(folder.iterdir()):
        entry.unlink()
        entry.mkdir()
    assert run(large_crd()) == first
    assert all(each.is_dir() for each in folder.iterdir())
    (tmp_path / "file").touch()
    monkeypatch.setenv("CRD_EXPLORER_CACHE", str(tmp_path / "file"))
    assert run(large_crd()) == first


def test_a_folder_that_others_can_write_is_not_believed(folder):
    FolderCache().put("test", b"content", b"result")
    folder.chmod(0o777)
    assert FolderCache().get("test", b"content") is None


def test_the_entries_used_longest_ago_make_room(folder, monkeypatch):
    monkeypatch.setattr(folder_cache, "MOST_BYTES", 2500)
    cache = FolderCache()
    for name in "abc":
        cache.put(name, b"", b"x" * 1000)
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    assert [bool(cache.get(name, b"")) for name in "acd"] == [True, True, False]
    cache.trim()
    assert [bool(cache.get(name, b"")) for name in "abc"] == [True, False, True]


def test_making_room_removes_nothing_but_entries(folder, monkeypatch):
    monkeypatch.setattr(folder_cache, "MOST_BYTES", 0)
    cache = FolderCache()
    cache.put("a", b"", b"x")
    (folder / "thesis.pdf").write_text("mine")
    assert cache.get("b", b"") is None
    cache.trim()
    assert [each.name for each in folder.iterdir()] == ["thesis.pdf"]


def test_a_file_that_also_holds_a_secret_is_not_cached(folder):
    run(f"{large_crd()}---\napiVersion: v1\nkind: Secret\nstringData: {{key: hunter2}}\n")
    assert not any(b"hunter2" in entry.read_bytes() for entry in folder.iterdir())


@pytest.mark.parametrize("base", ["", "/var/cache/someone"])
def test_the_folder_is_the_users_own_by_default(monkeypatch, base):
    monkeypatch.delenv("CRD_EXPLORER_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", base)
    assert folder_cache.cache_folder() == user_cache_path("crd-explorer", appauthor=False)
