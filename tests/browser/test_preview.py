import pytest
from playwright.sync_api import expect

from schemas.documents import read_documents
from tests.browser.editing import write
from tests.samples import zipped

GO = """package v1

type ToySpec struct {
	Size int32 `json:"size"`
	Parts Parts `json:"parts"`
}

type Parts struct {
	Wheel string `json:"wheel"`
}
"""


@pytest.fixture
def editor(page):
    page.goto("/preview/")
    expect(page.locator("#yaml")).to_contain_text("CustomResourceDefinition")
    return page


def source(page):
    return page.evaluate("ace.edit('editor').getValue()")


def test_a_syntax_error_is_in_the_gutter_and_the_last_good_result_stays(editor):
    write(editor, GO)
    expect(editor.locator("#yaml")).to_contain_text("toys.example.com")
    editor.keyboard.type("type ")
    expect(editor.locator("#stale")).to_be_visible()
    expect(editor.locator("#editor .ace_error")).to_have_count(1)
    expect(editor.locator("#yaml")).to_contain_text("toys.example.com")

    editor.get_by_role("button", name="Tree").click()
    editor.get_by_label("Fields of parts").click()
    editor.locator("#trees").get_by_role("button", name="wheel").click()
    assert editor.evaluate("ace.edit('editor').getCursorPosition().row") == 8


def test_a_fix_edits_the_source_and_can_be_undone(editor):
    broken = GO.replace("int32", "map[string]interface{}")
    write(editor, broken)
    editor.locator("#findings .error [data-fix]:enabled").first.click()
    expect(editor.locator("#findings .error")).to_have_count(0)
    assert "import" in source(editor) and "interface{}" not in source(editor)
    editor.locator("#editor").click()
    editor.keyboard.press("ControlOrMeta+Z")
    assert source(editor) == broken


def test_a_link_carries_files_and_options(editor):
    write(editor, GO)
    editor.get_by_text("Options").click()
    editor.get_by_label("API group").fill("toys.test")
    expect(editor.locator("#yaml")).to_contain_text("toys.toys.test")
    editor.get_by_role("button", name="Copy link").click()
    expect(editor.locator("#notice")).to_contain_text("link")
    link = editor.url
    editor.goto("/")
    editor.goto(link)
    expect(editor.locator("#yaml")).to_contain_text("toys.toys.test")
    assert source(editor) == GO
    editor.goto(link[:-20])
    expect(editor.locator("#notice")).to_contain_text("damaged")


def test_an_archive_of_several_files_is_previewed_downloaded_and_saved(editor, tmp_path):
    spec, parts = GO.split("type Parts")
    files = {"v1/toy.go": spec, "v1/parts.go": f"package v1\n\ntype Parts{parts}"}
    (tmp_path / "m.zip").write_bytes(zipped(files))
    editor.locator("#open").set_input_files(tmp_path / "m.zip")
    expect(editor.locator("#file-tabs button")).to_have_count(2)
    expect(editor.locator("#yaml")).to_contain_text("toys.example.com")

    with editor.expect_download() as download:
        editor.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "toys.example.com.yaml"
    assert "wheel" in str(read_documents(download.value.path().read_text(), "")[0].value)

    editor.get_by_text("Save to catalog").click()
    editor.get_by_label("Source name").fill("toys")
    editor.get_by_role("button", name="Save", exact=True).click()
    expect(editor.locator("#job")).to_contain_text("Imported toys@preview")


def test_the_gallery_and_switching_language_loses_nothing(editor):
    editor.get_by_text("Examples").click()
    editor.locator(".menu a").nth(2).click()
    expect(editor.locator("#findings [data-fix]").first).to_be_visible()
    before = source(editor)
    editor.get_by_label("Language").select_option("python")
    assert source(editor) != before
    editor.get_by_label("Language").select_option("go")
    assert source(editor) == before
