"""What keeps a large catalog quick and steady: query counts, the caches, and racing readers."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from explorer.catalog import document_cache, release_writer, search, sources
from explorer.catalog.index import stored
from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import kind_json, kinds_in
from explorer.catalog.search import FieldSearch
from explorer.models import IndexPart, Release
from schemas import limits
from schemas.index.query import FieldQuery
from tests.samples import STRING, WIDGET, crd

ADDRESSES = (
    "/",
    "/?search=size",
    "/?search=example",
    "/fields/",
    "/fields/?search=size&type=string",
    "/fields/?kind=wiget",
    "/sources/demo/",
    "/sources/demo/?search=example",
    "/kinds/demo/default/example.com/v1/Widget/",
    "/api/v1/sources/",
    "/api/v1/kinds/",
    "/api/v1/kinds/?kind=wd",
    "/api/v1/fields/?facets=true&search=size",
    "/api/v1/fields/?download=csv",
    "/api/v1/fields/?declared=true&source=demo",
    "/api/v1/explain/?target=wd.spec.size&source=demo",
)


def paths(found):
    return [f"{row['source']}@{row['release']} {row['path']}" for row in found]


@pytest.mark.parametrize("address", ADDRESSES)
def test_no_page_makes_more_queries_of_a_larger_catalog(store, client, monkeypatch, address):
    def forget_documents():
        monkeypatch.setattr(document_cache, "_recent", {})

    def queries():
        with CaptureQueriesContext(connection) as made:
            response = client.get(address)
            assert (response.status_code, bool(response.getvalue())) == (200, True)
        return len(made)

    def files(count):
        return {"w.yaml": WIDGET} | {f"{n}": crd(f"Kind{n}", size=STRING) for n in range(count)}

    for release in ("first", "default"):
        store(files(8), release=release)
    forget_documents()
    cold, warm = queries(), queries()
    for name, release in (("demo", "a"), ("demo", "b"), ("other", "1"), ("demo", "default")):
        store(files(16), name, release)
    forget_documents()
    assert (queries(), queries()) == (cold, warm)


def test_a_search_keeps_to_the_release_that_it_began_with(store):
    store({"a": crd(old=STRING)})
    begun = FieldSearch(FieldQuery())
    store({"a": crd(new=STRING, newer=STRING)})
    release_writer.delete_release(Release.objects.get(source=None).pk)
    assert paths(FieldSearch(FieldQuery())) == ["demo@default new", "demo@default newer"]
    assert (begun.count(), paths(begun[:9])) == (1, ["demo@default old"])
    assert begun.facets()["source"] == [{"value": "demo@default", "count": 1}]


def test_a_release_deleted_before_it_is_read_gives_way_to_its_successor(store, monkeypatch):
    store({"a": crd(old=STRING)})
    looked_up = [search.releases_in()]
    store({"a": crd(new=STRING)})
    release_writer.delete_release(looked_up[0][0].pk)
    looked_up.append(search.releases_in())
    monkeypatch.setattr(search, "releases_in", lambda references: looked_up.pop(0))
    assert paths(FieldSearch(FieldQuery())) == ["demo@default new"]


@pytest.mark.parametrize("references", [[], ["demo"]])
def test_a_list_of_kinds_keeps_to_the_release_that_it_began_with(store, references):
    store({"a": crd("Old")})
    begun = search_kinds(kinds_in(references), "")
    store({"a": crd("New"), "b": crd("Newer")})
    assert begun.count() == 1
    assert [(row["source"], row["kind"]) for row in map(kind_json, begun)] == [("demo", "Old")]


def test_a_process_forgets_the_index_of_a_release_that_is_gone(store):
    store({"a": crd(a=STRING)}, "kept")
    store({"a": crd(a=STRING)}, "removed")
    FieldSearch(FieldQuery())
    sources.remove("removed")
    for name in ("old", "new"):
        store({"a": crd(**{name: STRING})})
        FieldSearch(FieldQuery(), ["demo"])
    assert {pk for pk, _ in stored.PARTS._values} == {each.pk for each in sources.published()}


def test_an_index_of_an_earlier_version_is_replaced(widgets, django_capture_on_commit_callbacks):
    imported = bytes(IndexPart.objects.get().content)
    IndexPart.objects.update(version=stored.VERSION - 1, content=b"of another layout")
    with django_capture_on_commit_callbacks(execute=True):
        assert FieldSearch(FieldQuery()).count() == widgets["fields"]
    part = IndexPart.objects.get()
    assert (part.version, len(part.content)) == (stored.VERSION, pytest.approx(len(imported), 0.1))


def test_a_release_with_no_fields_can_be_searched(store):
    store({"a": crd()})
    for query in (FieldQuery(), FieldQuery(search="gadget a.b ."), FieldQuery(path="a", key="a")):
        found = FieldSearch(query)
        assert (found.count(), found[:5], any(found.facets().values())) == (0, [], False)


def test_a_stored_kind_past_a_newer_limit_leaves_the_others_searchable(store, monkeypatch, caplog):
    store({"a": crd("Long", **{"a" * 60: STRING}), "b": crd("Short", b=STRING)})
    IndexPart.objects.all().delete()
    monkeypatch.setattr(limits, "PATH_CHARACTERS", 50)
    assert paths(FieldSearch(FieldQuery())) == ["demo@default b"]
    assert "Long of demo@default is not searched" in caplog.text
