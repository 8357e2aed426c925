import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.samples import PRESERVE, STRING, WIDGET, crd, obj

pytestmark = pytest.mark.usefixtures("widgets")

KIND = "/kinds/demo/default/example.com/v1/Widget/"
PAGES = ["/", "/?search=spec", "/sources/demo/", KIND, "/fields/", "/fields/?search=spec"]


def text(client, url, status=200, target=None):
    reply = client.get(url, headers={"HX-Request": "true", "HX-Target": target} if target else {})
    assert reply.status_code == status
    return reply.content.decode()


def tree_paths(page):
    return [html.unescape(path) for path in re.findall(r'class="name"[^>]*data-path="(.*?)"', page)]


def test_the_tree_is_lazy_and_a_deep_link_opens_it_in_place(client):
    assert "spec.ports[].port" not in tree_paths(text(client, KIND))
    page = text(client, f"{KIND}?path=spec.ports[].port")
    assert "spec.ports[].protocol" in tree_paths(page)
    assert re.search(r'data-path="spec.ports\[\].port"[^>]*aria-current', page)
    assert page.count("<ul") == page.count("</ul>") and page.count("<li>") == page.count("</li>")
    assert len(tree_paths(text(client, f"{KIND}?children=spec.ports"))) == 3


def test_a_filtered_tree_has_only_the_matches_and_the_way_to_them(client):
    page = text(client, f"{KIND}?marker=preserve-unknown-fields&search=sett", target="tree")
    assert tree_paths(page) == ["spec", "spec.ports", "spec.ports[].settings"]


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("spec", ["self.size &lt;= 9", "too large", "are pruned"]),
        ("spec.size", ["required", "minimum", "default", "How many tables."]),
        ("spec.mode", ["enum", "slow"]),
        ("spec.tags", ["list: atomic (default)"]),
        ("spec.manifests", ["Each item", "embedded-resource"]),
    ],
)
def test_the_panel(client, path, shown):
    panel = text(client, f"{KIND}?path={path}", target="panel")
    assert [each for each in shown if each not in panel] == []
    assert "<html" not in panel


def test_a_field_that_another_version_lacks_opens_its_parent(client):
    page = text(client, KIND.replace("v1", "v1beta1") + "?path=spec.mode")
    assert "has no field mode" in page and "Use v1." in page


def test_each_count_in_the_grid_links_to_that_many_fields(client):
    links = re.findall(r'href="(/fields/\?.*?)">(\d+)<', text(client, "/sources/demo/"))
    assert len(links) == 12
    for url, count in links:
        assert f'tabindex="-1">{count} field' in text(client, html.unescape(url))


def test_search_leads_with_whichever_is_exact(client, store):
    store({"a": crd("SizeRule")}, "other")
    by_field, by_kind = text(client, "/?search=size"), text(client, "/?search=wd")
    assert by_field.index("<h2>Fields") < by_field.index("<h2>Kinds")
    assert by_kind.index("<h2>Kinds") < by_kind.index("<h2>Fields")


def test_import_and_remove_work_without_scripts(client):
    done = client.post("/import/", {"name": "pasted", "text": WIDGET, "files": ""}, follow=True)
    assert "pasted@default" in done.content.decode()
    client.post("/remove/", {"release": "pasted@default"})
    assert "No source is named pasted" in text(client, "/sources/pasted/", 404)


def test_each_paste_without_a_name_is_its_own_source(client):
    for expected in ("pasted@", "pasted-2@"):
        assert expected in client.post("/import/", {"text": WIDGET}, follow=True).content.decode()


def test_a_failed_import_shows_the_line(client):
    assert (
        "pasted:2"
        in client.post("/import/", {"text": "a: 1\n\tb: 2"}, follow=True).content.decode()
    )


def test_users_text_stays_text(client, store):
    markup = '<i>"&`</i>`'
    field = {"description": markup, "enum": [markup], f"x-kubernetes-{markup}": markup} | PRESERVE
    store({markup: crd(spec=obj(**{markup: field})), "b": f"kind: '{markup}'"}, "odd")
    kind = "/kinds/odd/default/example.com/v1/Gadget/"
    for url in (
        "/?search=%3Ci",
        "/sources/odd/",
        "/fields/",
        kind,
        f"{kind}?path=spec.%3Ci%3E%22%26`%3C/i%3E`",
    ):
        page = text(client, url)
        assert "<i>" not in page and "&lt;i&gt;" in page, url


def test_named_schemas_have_pages(client, store):
    store({"api.json": {"definitions": {"a/b c": obj(name=STRING)}}}, "plain")
    (url,) = re.findall(r'href="(/kinds/.*?)"', text(client, "/sources/plain/"))
    assert tree_paths(text(client, url)) == ["name"]


@pytest.mark.parametrize("url", ["/absent", "/sources/demo/9/", KIND + "x/", "/preview/?example=x"])
def test_what_is_missing_gets_a_page(client, url):
    assert "Not found" in text(client, url, 404)


@pytest.mark.parametrize("url", PAGES)
def test_queries_do_not_grow_with_the_catalog(client, store, url):
    def queries():
        text(client, url)
        with CaptureQueriesContext(connection) as captured:
            text(client, url)
        return len(captured)

    before = queries()
    store({"w": WIDGET} | {kind: crd(kind, spec=PRESERVE) for kind in "ABCDE"})
    store({"w": WIDGET}, "other")
    assert queries() == before
