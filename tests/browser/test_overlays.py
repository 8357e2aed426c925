from contextlib import chdir

from playwright.sync_api import expect

from tests.browser.looks import assert_looks_right
from tests.browser.test_review import drop_folder
from tests.overlays.folders import ONLY_A, base, gadget, overlay
from tests.services.faces import written


def test_a_folder_that_is_dropped_on_the_merge_page_shows_its_losses(page, tmp_path):
    with chdir(tmp_path):
        written(base() | overlay(gadget(items=ONLY_A)))
    page.goto("/merge/")
    expect(page.locator("#outcome")).to_be_attached()
    drop_folder(page, tmp_path)
    page.wait_for_url("**/merge/overlays/*")
    expect(page.locator("#verdict")).to_contain_text("1 item or field is silently dropped")
    expect(page.locator("#findings")).not_to_have_attribute("aria-busy", "true")
    page.get_by_role("button", name="base/gadget.yaml:11").click()
    line = "ace.edit('editor').session.getLine(ace.edit('editor').getCursorPosition().row)"
    assert page.evaluate(line) == "  - name: b"
    assert_looks_right(page)
