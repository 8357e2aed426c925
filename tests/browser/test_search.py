"""Search, the Fields page and the Kind page's tree, on a catalog of their own."""

import csv

import pytest
from playwright.sync_api import expect

from tests.product import command, serving
from tests.samples import STRING, as_bytes, crd, obj

LONG = "requiredDuringSchedulingIgnoredDuringExecution"
ROUTE = "/kinds/a/default/example.com/v1/Route/"


def deep(levels):
    return obj(level=deep(levels - 1)) if levels else obj()


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    route = crd(
        "Route",
        a=obj(b=STRING | {"description": "The nested one, whose text was\nwrapped by hand."}),
        rules={"type": "array", "items": obj(matches=STRING)},
        tolerances=STRING,
        wide=obj(**{f"item{number:03}": obj() for number in range(210)}),
        deep=deep(14),
        **{"a.b": STRING | {"description": "The dotted one."}},
    )
    retired = crd("ValidatingAdmissionPolicyBinding", "old.io", **{LONG: STRING})
    retired["spec"]["versions"][0]["served"] = False
    legacy = crd("Legacy", spec=obj())
    legacy["spec"]["preserveUnknownFields"] = True
    sources = {
        "a": [route, *(crd(f"Toy{letter}", size=STRING) for letter in "ABCDEFGHIJ")],
        "b": [retired, crd("Ball", size=STRING)],
        "c": [legacy, crd("Kite", size=STRING)],
    }
    for name, crds in sources.items():
        command(home, "import", "-", "--name", name, stdin=as_bytes(crds).decode())
    with serving(home) as running:
        yield running


def test_the_catalogs_search_leads_to_all_kinds_and_to_the_right_spelling(page):
    page.goto("/?search=toy")
    expect(page.locator(".kind-results tr")).to_have_count(8)
    page.get_by_role("link", name="All 10 kinds").click()
    expect(page.locator(".kind-results tr")).to_have_count(10)

    box, paths = page.locator("main input[type=search]"), page.locator(".field-table a")
    box.fill("tollerances")
    page.get_by_role("link", name="tolerances", exact=True).click()
    expect(paths.first).to_have_text("tolerances")
    for search, path in (("rules[0].matches", "rules[].matches"), ("tolerances:", "tolerances")):
        box.fill(search)
        expect(paths.first).to_have_text(path)
    box.fill("apiVersion: old.io/v1")
    expect(page.locator(".kind-results tr")).to_contain_text(["not served"])
    expect(page.locator(".field-table tbody tr")).to_contain_text(["not served"])


def test_a_marker_that_holds_only_by_default_leads_to_those_fields(page):
    page.goto("/fields/?source=c&marker=preserve-unknown-fields")
    page.get_by_role("link", name="1 field has it by default").click()
    expect(page.locator(".field-table a")).to_have_text(["spec"])


def test_a_download_is_of_the_search_just_typed_with_its_implied_markers(page):
    page.goto("/fields/?search=size")
    page.get_by_label("Search fields").fill("Route.rules")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert [(row["path"], row["implied"]) for row in rows] == [
        ("rules", "list-type: atomic (from default)"),
        ("rules[].matches", ""),
    ]


def test_sources_add_up(page):
    page.goto("/fields/?search=size&source=b")
    page.locator(".facets").get_by_role("link", name="c@default").click()
    expect(page.locator(".field-table b")).to_have_text(["Ball", "Kite"])
    page.locator(".facets").get_by_role("link", name="b@default").click()
    expect(page.locator(".field-table b")).to_have_text(["Kite"])


def test_a_facet_shows_its_results_from_their_start_and_keeps_the_focus(page):
    page.set_viewport_size({"width": 1280, "height": 600})
    page.goto("/fields/?source=a")
    page.evaluate("scrollTo(0, 900)")
    facet = page.locator(".facets").get_by_role("link", name="Route")
    facet.press("Enter")
    expect(facet).to_have_attribute("aria-current", "true")
    expect(facet).to_be_focused()
    expect(facet).to_be_in_viewport()
    expect(page.locator("#count")).to_be_in_viewport()
    page.get_by_role("link", name="kind: Route").press("Enter")
    expect(page.locator("#count")).to_be_focused()


def test_long_names_wrap_between_their_words(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"/fields/?source=b&search={LONG}")
    lines_of_each_word = """name => [...name.childNodes].filter((node) => node.data).map((node) => {
        const range = document.createRange();
        range.selectNodeContents(node);
        return range.getClientRects().length;
    })"""
    for name in (".field-table b", ".field-table a"):
        assert set(page.locator(name).evaluate(lines_of_each_word)) == {1}


def test_a_filtered_tree_has_its_field_and_ignores_the_kinds_name(page):
    page.goto(f"{ROUTE}?search=item&path=wide.item209")
    expect(page.locator(".tree [aria-current]")).to_have_text("item209")
    page.get_by_label("Filter fields").fill("Route")
    expect(page.locator("#tree")).to_contain_text("0 fields match")


def test_a_dotted_name_has_its_own_link_and_descriptions_are_reflowed(page):
    page.goto(f"{ROUTE}?path=a.b")
    assert page.locator(".description").inner_text() == (
        "The nested one, whose text was wrapped by hand."
    )
    page.locator(".tree").get_by_role("link", name="a.b").click()
    expect(page.locator(".description")).to_have_text("The dotted one.")
    page.reload()
    expect(page.locator(".tree [aria-current]")).to_have_text("a.b")


def test_the_verdicts_of_a_deep_field_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{ROUTE}?path=deep{'.level' * 14}")
    expect(page.locator("#panel")).to_contain_text("Merging")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    edges = "all => all.map((each) => each.getBoundingClientRect().right)"
    assert max(page.locator(".tree .verdicts").evaluate_all(edges)) <= 360


def test_an_unserved_version_says_so_and_offers_nothing_to_try(page):
    page.goto("/kinds/b/default/old.io/v1/ValidatingAdmissionPolicyBinding/")
    expect(page.locator("main .banner")).to_contain_text("not served")
    expect(page.get_by_role("link", name="JSON Schema")).to_have_count(0)
