"""The export forms keep options in the address, and post the user's files."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.samples import WIDGET


def downloaded(page):
    with page.expect_download() as started:
        page.locator("#table [download]").click()
    return Path(started.value.path()).read_bytes()


def test_a_table_of_pasted_schemas_is_downloaded_and_then_verified(page):
    page.goto("/exports/patch-table/?format=json")
    page.get_by_label("Paste: Files of schemas").fill(WIDGET)
    page.keyboard.press("Tab")
    expect(page.locator("#table")).to_contain_text("2 kinds")
    table = {"name": "t.json", "mimeType": "application/json", "buffer": downloaded(page)}
    page.get_by_label("Choose: A table to verify").set_input_files(table)
    expect(page.locator("#table h2")).to_contain_text("Your table agrees")
    page.get_by_label("Leave out atomic lists").check()
    expect(page.locator("#table h2")).to_contain_text("The table differs")
    assert page.url.endswith("/?format=json&package=patchtable&all_markers=false")


def test_a_sample_follows_its_form(page):
    page.goto("/exports/patch-table/")
    page.get_by_role("link", name="Samples").click()
    page.get_by_label("Kind", exact=True).fill("Service")
    assert b"kind: Service" in downloaded(page)
    assert page.url.endswith("/exports/sample/?kind=Service")
    page.goto("/exports/jsonschema/?kubernetes=1.36")


def test_a_kind_leads_to_its_models(page, site):
    site.json("/api/v1/sources/", {"name": "modelled", "release": "1", "text": WIDGET})
    page.goto("/kinds/modelled/1/example.com/v1/Widget/")
    page.get_by_role("link", name="Python", exact=True).click()
    expect(page.locator("#table")).to_contain_text("class Widget(CustomResource):")
    names = ZipFile(BytesIO(downloaded(page))).namelist()
    assert {f"crd_models/example/{x}/widget.py" for x in ("v1", "v1beta1")} <= set(names)
