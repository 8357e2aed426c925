"""What every page with an editor shares: kept text, short headers, retries and links to lines."""

import json
import random
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from schemas.documents import read_documents
from tests.browser.editing import (
    downloaded,
    drop,
    open_files,
    settle,
    text_in,
    unreachable,
    write,
)
from tests.samples import STRING, WIDGET, crd_yaml, obj

# Each page's first editor.
EDITORS = {
    "/preview/": "editor",
    "/check/": "editor",
    "/dry-run/": "editor",
    "/review/": "editor",
    "/merge/": "editor",
    "/merge/managers/": "editor",
    "/compare/": "old-editor",
    "/exports/kustomize/": "editor",
}
PROXY_HEADER_BYTES = 8000


def noise(size):
    """A comment that does not compress."""
    return f"# {b64encode(random.Random(0).randbytes(size)).decode()}\n"


def come_back_by_the_menu(page, address):
    page.get_by_role("link", name="Catalog", exact=True).click()
    expect(page.locator("#findings")).to_have_count(0)
    page.goto(address)


@pytest.mark.parametrize("address", EDITORS)
def test_text_survives_and_no_header_holds_it(page, site, address):
    requests, editor, text = [], EDITORS[address], noise(20_000)
    page.on("request", lambda request: requests.append(request))
    page.goto(address)
    settle(page)
    write(page, text, f"#{editor}")
    settle(page)
    assert len(page.url) > 2 * PROXY_HEADER_BYTES
    for request in requests:
        headers = request.all_headers()
        assert len(request.url) + len(json.dumps(headers)) < PROXY_HEADER_BYTES / 4
        assert not any(site.url + address in value for value in headers.values())

    page.get_by_role("link", name="Skip to the content").press("Enter")
    expect(page.locator("main")).to_be_focused()
    page.reload()
    settle(page)
    assert text_in(page, editor) == text

    write(page, "# Typed just before leaving", f"#{editor}")
    come_back_by_the_menu(page, address)
    settle(page)
    assert text_in(page, editor) == "# Typed just before leaving"


def test_text_too_large_for_a_link_survives(page):
    text = noise(800_000)
    page.goto("/check/")
    settle(page)
    open_files(page, {"large.yaml": text})
    settle(page)
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#notice")).to_contain_text("too large")
    page.reload()
    settle(page)
    assert text_in(page) == text
    come_back_by_the_menu(page, "/check/")
    settle(page)
    assert text_in(page) == text


def test_text_that_a_link_replaces_can_be_had_back_after_a_reload(page):
    page.goto("/check/")
    settle(page)
    write(page, "# Theirs")
    settle(page)
    link = page.url
    write(page, "# Mine")
    settle(page)
    page.goto(link)
    expect(page.locator("#editor")).to_contain_text("Theirs")
    settle(page)
    page.reload()
    page.get_by_role("button", name="Undo").click()
    assert text_in(page) == "# Mine"
    settle(page)
    page.reload()
    page.get_by_role("button", name="Redo").click()
    assert text_in(page) == "# Theirs"


def test_a_dropped_file_opens_in_the_editor_that_it_fell_on(page):
    page.goto("/merge/")
    settle(page)
    base, patch = text_in(page), text_in(page, "patch-editor")
    drop(page, "mine.yaml", "mine: 1\n", "#patch-editor")
    expect(page.locator("#patch-editor")).to_contain_text("mine: 1")
    assert text_in(page) == base
    page.keyboard.press("ControlOrMeta+Z")
    assert text_in(page, "patch-editor") == patch


def test_a_download_in_a_result_waits_for_the_text_shown(page):
    page.goto("/exports/kustomize/")
    settle(page)
    write(page, WIDGET)
    settle(page)
    write(page, WIDGET.replace("Widget", "Gizmo"))
    assert "Gizmo" in downloaded(page, page.locator("#download"))


def test_a_download_under_a_form_waits_for_the_values_shown(page):
    page.goto("/exports/patch-table/")
    page.get_by_label("Format").select_option("go")
    page.get_by_label("Go package").fill("typedjustnow")
    assert "package typedjustnow" in downloaded(page, page.locator("#table [download]"))


def test_a_branch_that_failed_is_tried_again_under_a_banner_that_is_in_view(page, site):
    fields = {f"field{number:03}": obj(inner=STRING) for number in range(80)}
    site.json("/api/v1/sources/", {"name": "tall", "text": crd_yaml(**fields)})
    page.goto("/kinds/tall/default/example.com/v1/Gadget/")
    with unreachable(page, "**/*children=*"):
        page.get_by_label("Fields of field079").click()
        expect(page.locator("#offline")).to_contain_text("cannot be reached")
        expect(page.locator("#offline")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tree").get_by_role("link", name="inner")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()


def test_a_write_that_failed_is_not_repeated(page):
    page.goto("/preview/")
    settle(page)
    page.get_by_text("Save to catalog").click()
    page.get_by_label("Source name").fill("unsent")
    with unreachable(page, "**/import/"):
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#offline")).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_be_hidden()


def test_a_findings_link_brings_its_line_and_column_into_view_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 500})
    crd = read_documents(WIDGET.replace("type: integer", "type: intger"), "")[0].value
    line = json.dumps(crd, ensure_ascii=False)
    page.goto("/check/")
    settle(page)
    write(page, line)
    place = page.locator("#findings .error button.place").first
    place.evaluate("(place) => place.scrollIntoView()")
    place.click()
    expect(page.locator("#editor .ace_cursor")).to_be_in_viewport()
    column = page.evaluate("ace.edit('editor').getCursorPosition().column")
    assert "intger" in line[column : column + 30]
