"""The order of releases, their names, and which one is current."""

import psycopg
import pytest

from explorer.catalog import sources
from explorer.catalog.importing import Request, import_files
from explorer.cli.main import run
from tests.catalog.test_backups import backed_up, paths, restore
from tests.product import serving
from tests.samples import STRING, crd, crd_yaml, inputs

# From semver.org, and then the spellings that projects use.
OLDEST_FIRST = [
    *("0.9", "1.0.0-alpha", "1.0.0-alpha.1", "1.0.0-alpha.beta", "1.0.0-beta", "1.0.0-beta.2"),
    *("1.0.0-beta.11", "1.0.0-rc.1", "v1.0.0+build.5", "v1.1-rc9", "v1.1.0-rc10", "V1.1", "1.9"),
    "1.10",
]


def order(name="demo"):
    return [f"{each.name}{'*' * each.current}" for each in sources.releases_of(name)]


def test_versions_sort_as_semver_even_beside_other_names(store):
    for release in (*OLDEST_FIRST[::-2], "main", *OLDEST_FIRST[::2]):
        store({"a": crd()}, release=release)
    assert [name for name in order() if name != "main"] == ["1.10*", *OLDEST_FIRST[-2::-1]]


def test_a_release_with_no_name_takes_its_place_from_its_folder(store):
    import_files(Request(inputs({"a": crd()}), "demo", origin="argo-rollouts-v1.9.1"))
    store({"a": crd()}, release="v0.8.3")
    assert order() == ["default*", "v0.8.3"]


@pytest.fixture(params=["command", "API", "page"])
def change(request, client):
    """Renames a release and its source, or with no new name makes the release current."""

    def by_command(old, new):
        if not new:
            return run(["current", old])
        source = old.partition("@")[0]
        name, release = new.split("@")
        return run(["rename", old, f"{source}@{release}"]) or run(["rename", source, name])

    def by_api(old, new):
        def patch(query, **body):
            url = f"/api/v1/sources/{source}/{query}"
            return client.patch(url, body, content_type="application/json").status_code != 200

        source, release = old.split("@")
        if not new:
            return patch(f"?release={release}", current=True)
        return patch(f"?release={release}", new_release=new.split("@")[1]) or patch(
            "", new_name=new.split("@")[0]
        )

    def by_page(old, new):
        name, _, release = new.partition("@")
        form = {"old": old, "name": name, "release": release} if new else {"release": old}
        return client.post("/rename/" if new else "/current/", form).status_code != 302

    face = {"command": by_command, "API": by_api, "page": by_page}[request.param]
    return lambda old, new="": not face(old, new)


def test_renaming_and_choosing_the_current_release(store, change):
    store({"a": crd(new=STRING)})
    store({"a": crd(old=STRING)}, release="v0.8.3")
    store({"a": crd()}, "other")
    assert change("demo@default", "argo@v1.9.1")
    assert (order("argo"), paths("argo")) == (["v1.9.1*", "v0.8.3"], ["new"])
    for taken_or_bad in ("argo@v0.8.3", "other@v1.9.1", "argo@a/b"):
        assert not change("argo@v1.9.1", taken_or_bad)
    assert change("argo@v0.8.3")
    store({"a": crd()}, "argo", "v2.0.0")
    store({"a": crd(again=STRING)}, "argo", "v0.8.3")
    restore(backed_up(), replace=True)
    assert (order("argo"), paths("argo")) == (["v2.0.0", "v1.9.1", "v0.8.3*"], ["again"])
    assert change("argo@v2.0.0")
    store({"a": crd()}, "argo", "v3.0.0")
    assert order("argo")[0] == "v3.0.0*"


def test_a_release_moves_to_another_source(store):
    store({"a": crd()}, release="v1")
    store({"a": crd()}, "demo-2")
    assert run(["rename", "demo-2@default", "demo@v2"]) == 0
    assert (order(), len(sources.all_sources())) == (["v2*", "v1"], 1)


def test_postgresql_lists_kinds_as_sqlite_does_whatever_its_locale(postgresql, tmp_path):
    with psycopg.connect(postgresql, autocommit=True) as server:
        server.execute(
            "CREATE DATABASE english TEMPLATE template0 LOCALE_PROVIDER icu "
            "ICU_LOCALE 'en-US-u-ka-shifted'"
        )
    url = f"{postgresql.rpartition('/')[0]}/english"
    text = "---\n".join(crd_yaml(kind) for kind in ("Pod", "PodA", "Éclair", "Zone"))
    with serving(tmp_path, worker=False, DATABASE_URL=url) as site:
        for name in ("b", "B", "a"):
            site.json("/api/v1/sources/", {"name": name, "text": text})
        rows = site.json("/api/v1/kinds/?group=example.com")["results"]
    assert [(row["kind"], row["source"]) for row in rows] == [
        (kind, name) for kind in ("Pod", "PodA", "Zone", "Éclair") for name in "Bab"
    ]
