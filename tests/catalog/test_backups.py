import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from django.contrib.auth.models import User

from explorer.access.models import Token
from explorer.access.tokens import make_token, stored_form
from explorer.catalog import sources
from explorer.catalog.backups import layout
from explorer.catalog.backups.restoring import restore_backup
from explorer.catalog.backups.writing import backup_file, write_backup
from explorer.catalog.search import FieldSearch
from explorer.models import Release, Seeded
from schemas.findings import InputError
from schemas.index.query import FieldQuery
from tests import postgres
from tests.product import command, serving
from tests.samples import STRING, WIDGET, codes, crd, zipped

# Written by the first version of the format. Never make it again: later versions must read it.
FIRST_FORMAT = Path(__file__).parent / "fixtures/backup-v1.zip"
_VARYING = {"created_at": None, "version": 1, "revoked_tokens": []}
SOUND = FIRST_FORMAT.read_bytes()


def backed_up(progress=None):
    write_backup(stream := io.BytesIO(), progress)
    return stream.getvalue()


def restore(data, **options):
    return restore_backup(io.BytesIO(data), **options)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(held[layout.MANIFEST]) | _VARYING
    for user in manifest["users"]:
        if "key" in (token := user["token"] or {}):
            user["token"] = {**stored_form(token["key"]), "created": token["created"]}
    return held | {layout.MANIFEST: manifest}


def altered(change):
    held = members(SOUND)
    held[layout.MANIFEST]["created_at"] = "2026-01-01T00:00:00Z"
    change(held, held[layout.MANIFEST])
    return zipped(held)


def refusal(data, **options):
    with pytest.raises(InputError) as refused:
        restore(data, **options)
    return f"{refused.value.findings[-1].code.name}: {refused.value}"


def paths(*references):
    return [row["path"] for row in FieldSearch(FieldQuery(), references)]


def test_a_backup_in_the_first_format_restores_with_nothing_lost(db):
    result = restore(SOUND)
    assert [(each["source"], each["release"], each["kinds"]) for each in result["results"]] == [
        ("shop", "main", 1),
        ("shop", "1.0", 3),
    ]
    assert codes(sources.find_release("shop").findings) == ["syntax"]
    assert User.objects.get(username="ada").password.startswith("pbkdf2_sha256$")
    assert (Token.objects.get().user.username, Seeded.objects.count()) == ("ada", 1)
    assert members(backed_up()) == members(SOUND)


def test_files_of_one_name_keep_their_order(store):
    store({"a.zip": zipped({"x.json": crd(loser=STRING)}), "a.zip/x.json": crd(winner=STRING)})
    before = paths()
    restore(backed_up(), replace=True)
    assert paths() == before and len(before) == 1


@pytest.mark.parametrize("what", ["shop@main", "the user ada"])
def test_restore_replaces_only_when_asked_and_keeps_the_rest(store, what):
    store({"a": crd(kept=STRING)}, "other")
    if what == "shop@main":
        store({"a": crd(mine=STRING)}, "shop", "main")
    else:
        make_token(User.objects.create(username="ada"))
    before = members(backed_up())
    assert f"restore-conflict: The catalog already has {what}." in refusal(SOUND)
    assert members(backed_up()) == before
    restore(SOUND, replace=True)
    assert (paths("other"), paths("shop@main")) == (["kept"], ["size"])
    assert (
        members(backed_up())[layout.MANIFEST]["users"] == members(SOUND)[layout.MANIFEST]["users"]
    )


def test_a_release_that_arrives_during_the_restore_is_not_replaced(store):
    said = refusal(SOUND, progress=lambda *_: store({"a": crd(mine=STRING)}, "shop", "main"))
    assert (said.partition(":")[0], paths()) == ("restore-conflict", ["mine"])


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "not a backup"),
        (SOUND[:-30], "damaged"),
        (zipped({"a.yaml": WIDGET}), "no manifest.json"),
        (zipped({"manifest.json": []}), "another program's"),
        (altered(lambda held, _: held.pop("files/2")), "no files/2"),
        (altered(lambda _, facts: facts.update(version=layout.VERSION + 1)), "Upgrade"),
        (altered(lambda _, facts: facts["releases"][1].pop("origin")), "releases[1]"),
        (altered(lambda _, facts: facts["users"][0].update(date_joined="x")), "date_joined"),
        (altered(lambda _, facts: facts["releases"][1].update(name="main")), "twice"),
        (altered(lambda _, facts: facts["releases"][1].update(source="a/b")), "cannot be"),
    ],
    ids=range(10),
)
def test_a_damaged_or_newer_file_is_refused_before_any_query(
    db, django_assert_num_queries, data, said
):
    with django_assert_num_queries(0):
        assert said in refusal(data)


def test_a_flipped_bit_is_refused_or_is_harmless(db):
    chance, refused = random.Random(7), 0
    for _ in range(60):
        data = bytearray(SOUND)
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        try:
            restore(data, replace=True)
        except InputError as error:
            refused += 1
            assert error.findings[0].code.name == "backup-unusable"
        else:
            assert members(backed_up()) == members(SOUND)
    assert refused > 30


def test_if_one_release_cannot_be_indexed_none_is_restored(db):
    data = altered(lambda held, _: held.update({"files/1": "a: [", "files/2": "a: ["}))
    assert "nothing-found" in refusal(data)
    assert not Release.objects.exists() and not User.objects.exists()


def test_a_file_that_this_version_cannot_read_is_not_dropped_in_silence(db):
    _, shop = restore(altered(lambda held, _: held.update({"files/2": "a: ["})))["results"]
    assert [each["file"] for each in shop["findings"]] == ["crds/broken.yaml", "crds/widgets.yaml"]


def test_only_a_whole_backup_takes_the_place_of_an_earlier_one(tmp_path):
    (file := tmp_path / "saved.zip").write_bytes(SOUND)
    with pytest.raises(InputError, match="No space"), backup_file(file) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (SOUND, [file])
    with backup_file(file) as stream:
        stream.write(b"whole")
    assert (file.read_bytes(), file.stat().st_mode & 0o077) == (b"whole", 0)
    for other in (file, tmp_path):
        with pytest.raises(InputError, match="not a backup"), backup_file(other):
            pass


def test_an_empty_catalog_does_not_take_the_place_of_a_backup_that_holds_something(tmp_path):
    (full := tmp_path / "full.zip").write_bytes(SOUND)
    done = command(tmp_path / "home", "backup", full)
    assert (done.returncode, "catalog is empty" in done.stderr) == (2, True)
    assert full.read_bytes() == SOUND
    for _ in range(2):
        assert command(tmp_path / "home", "backup", tmp_path / "empty.zip").returncode == 0


def test_from_sqlite_to_postgresql_and_back_gives_the_same_answers(postgresql, tmp_path):
    routes = ("sources/", "sources/shop/", "kinds/", "fields/", "fields/?search=size&facets=true")
    odd = json.dumps(crd("Odd", **{"a\0b": {"description": "c\0d"}})) + '\n---\nkind: "\\0"'

    def answers_and_backup(name, backup, **database):
        home = tmp_path / name
        command(home, "restore", backup, check=True, **database)
        if name == "first":
            command(home, "import", "-", "--name", "odd", stdin=odd, check=True)
        with serving(home, worker=False, **database) as site:
            answers = [site.json(f"/api/v1/{route}") for route in routes]
        command(home, "backup", home / "saved.zip", check=True, **database)
        return answers, members((home / "saved.zip").read_bytes())

    first = answers_and_backup("first", FIRST_FORMAT)
    url = postgres.new_database(postgresql)
    assert answers_and_backup("second", tmp_path / "first/saved.zip", DATABASE_URL=url) == first
    assert answers_and_backup("third", tmp_path / "second/saved.zip") == first
    assert (first[0][0]["count"], len(first[1][layout.MANIFEST]["users"])) == (2, 1)
