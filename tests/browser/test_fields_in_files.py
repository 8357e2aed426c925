from playwright.sync_api import expect

from tests.browser.editing import open_files, settle
from tests.browser.looks import assert_looks_right
from tests.samples import WIDGET


def test_files_are_searched_and_explained_without_an_import(page):
    page.goto("/fields/")
    page.get_by_role("link", name="Search files").click()
    settle(page)
    open_files(page, {"widget.yaml": WIDGET})
    page.get_by_label("Marker", exact=True).fill("list-type=map")
    expect(page.locator("#findings tbody tr")).to_have_count(1)
    settle(page)
    page.get_by_role("button", name="spec.ports").click()
    expect(page.locator("#findings h2")).to_have_text("ports")
    settle(page)
    page.reload()
    expect(page.locator("#findings")).to_contain_text("Server-side apply")
    assert_looks_right(page)
    page.get_by_role("button", name="All matches").click()
    expect(page.locator("#findings")).to_contain_text("1 field")


def test_the_merge_page_keeps_its_engine_and_its_choice_of_no_source(page):
    page.goto("/merge/")
    settle(page)
    page.locator("#source").select_option(label="no source")
    page.get_by_label("Engine").select_option("merge-patch")
    expect(page.locator(".cards > *")).to_have_count(1)
    page.reload()
    expect(page.locator(".cards > *")).to_have_count(1)
    expect(page.locator("#source option:checked")).to_have_text("no source")
