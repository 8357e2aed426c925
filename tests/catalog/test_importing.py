import zlib
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from explorer import models
from explorer.catalog import expiry, sources
from explorer.catalog.importing import Request, import_files, rebuild
from explorer.catalog.kinds import engine_kinds, kinds_in
from explorer.catalog.search import FieldSearch
from schemas import limits
from schemas.findings import InputError, NotFound
from schemas.index.query import FieldQuery
from tests.samples import STRING, WIDGET, crd, inputs, loaded, rows

TABLES = ("Source", "Release", "Original", "Document", "Kind", "IndexPart")


def paths(*references):
    return [row["path"] for row in FieldSearch(FieldQuery(), references)]


def row_counts():
    return {name: getattr(models, name).objects.count() for name in TABLES}


def test_migrations_match_the_models(db):
    call_command("makemigrations", "explorer", check=True, dry_run=True, verbosity=0)


def test_stored_kinds_are_the_kinds_that_were_imported(widgets):
    stored, original = engine_kinds(kinds_in()), loaded(WIDGET, "widget.yaml").kinds
    assert [rows(kind) for kind in stored] == [rows(kind) for kind in original]
    assert [repr(kind) for kind in stored] == [repr(kind) for kind in original]
    assert (widgets["kinds"], widgets["fields"]) == (2, 15)


def test_a_replaced_release_stays_for_its_readers_and_then_leaves_nothing_behind(store):
    store({"a": crd(old=STRING)})
    before, begun = row_counts(), kinds_in(["demo"])
    store({"a": crd("Other", new=STRING)})
    expiry.sweep()
    assert (paths(), [kind.name for kind in engine_kinds(begun)]) == (["new"], ["Gadget"])
    models.Release.objects.update(expires_at=F("expires_at") - expiry.GRACE * 1.01)
    expiry.sweep()
    assert (paths(), row_counts()) == (["new"], before)


def test_readers_see_the_old_release_until_the_new_one_is_whole(store, monkeypatch):
    monkeypatch.setattr("explorer.catalog.release_writer._ROWS_PER_TRANSACTION", 0)
    store({"a": crd(old=STRING)})
    seen = []
    files = inputs({name: crd(name, new=STRING) for name in "ABC"})
    import_files(
        Request(files, "demo"), lambda *_: seen.append((paths(), models.Kind.objects.count()))
    )
    assert seen == [(["old"], 1), (["old"], 2), (["old"], 3)]
    assert paths() == ["new"] * 3


@pytest.mark.parametrize("name", ["demo", "other"])
@pytest.mark.parametrize("content", ["a: [", "kind: Pod"])
def test_a_failed_import_changes_nothing(widgets, store, name, content):
    before = paths(), row_counts()
    with pytest.raises(InputError):
        store({"bad.yaml": content}, name)
    assert (paths(), row_counts()) == before


def test_an_import_that_fails_part_way_changes_nothing(widgets, store, monkeypatch):
    before = paths(), row_counts()
    monkeypatch.setattr("explorer.catalog.release_writer._ROWS_PER_TRANSACTION", 0)
    monkeypatch.setattr(limits, "FIELDS_PER_IMPORT", 2)
    with pytest.raises(InputError, match="more than 2 fields"):
        store({name: crd(name, a=STRING) for name in "ABC"})
    assert (paths(), row_counts()) == before


def test_what_a_killed_import_left_is_swept_but_a_running_one_is_not(store):
    now = timezone.now()
    models.Release.objects.create(name="killed", imported_at=now - timedelta(hours=1))
    models.Release.objects.create(name="running", imported_at=now)
    store({"a": crd()})
    assert set(models.Release.objects.values_list("name", flat=True)) == {"running", "default"}


@pytest.mark.parametrize(
    ("releases", "current"),
    [(["1.10", "1.9"], "1.10"), (["v2.0.0", "v2.0.0-rc.1"], "v2.0.0"), (["2.0", "main"], "main")],
)
def test_the_current_release_is_the_highest_version_or_else_the_latest(store, releases, current):
    for release in releases:
        store({"a": crd(**{release: STRING})}, release=release)
    assert paths("demo") == [current]
    assert paths(f"demo@{releases[1]}") == [releases[1]]
    assert sorted(paths()) == sorted(releases)


def test_removing_a_release_and_then_the_source(store):
    for release in "123":
        store({"a": crd(**{release: STRING})}, release=release)
    sources.remove("demo@3")
    assert paths("demo") == ["2"]
    with pytest.raises(InputError, match="empty"):
        sources.remove("demo@")
    sources.remove("demo")
    assert set(row_counts().values()) == {0}
    with pytest.raises(NotFound):
        sources.remove("demo")


@pytest.mark.parametrize("name", ["", "a/b", "a@b", "..", "x" * 101])
def test_names_that_would_not_survive_a_url_are_refused(store, name):
    with pytest.raises(InputError, match="cannot be"):
        store({"a": crd()}, name)


def test_the_original_bytes_are_kept_and_rebuild_the_index(store):
    saved = WIDGET.encode("utf-16")
    result = store({"a.yaml": saved, "b.yaml": "a: ["})
    assert zlib.decompress(models.Original.objects.get().content) == saved
    before = paths()
    models.IndexPart.objects.all().delete()
    assert rebuild(sources.find_release("demo")) == result
    assert paths() == before


def test_a_rebuild_does_not_undo_an_import_that_arrived_meanwhile(store):
    store({"a": crd(old=STRING)})
    with pytest.raises(InputError, match="replaced or removed"):
        rebuild(sources.find_release("demo"), lambda *_: store({"a": crd(new=STRING)}))
    assert paths() == ["new"]


def test_an_import_that_was_swept_as_abandoned_cannot_land(store):
    def stall(share, file):
        models.Release.objects.filter(source=None).update(expires_at=timezone.now() - timedelta(1))
        expiry.sweep()

    store({"a": crd(old=STRING)})
    before = row_counts()
    with pytest.raises(InputError, match="stalled"):
        import_files(Request(inputs({"a": crd(new=STRING)}), "demo"), stall)
    assert (paths(), row_counts()) == (["old"], before)
