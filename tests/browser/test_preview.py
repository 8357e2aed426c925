import re

import pytest
from playwright.sync_api import expect

from schemas.documents import read_documents
from tests.browser.editing import downloaded, drop, open_files, settle, unreachable, write
from tests.browser.editing import text_in as source
from tests.samples import WIDGET, zipped

GO = """package v1

type ToySpec struct {
	Size int32 `json:"size"`
	Parts Parts `json:"parts"`
}

type Parts struct {
	Wheel string `json:"wheel"`
}
"""
SPEC, PARTS = GO.replace("type Parts", "\0package v1\n\ntype Parts").split("\0")
BROKEN = GO.replace("int32", "map[string]interface{}")
PYTHON = "from pydantic import BaseModel\n\nclass Database(BaseModel):\n    size: int\n"


@pytest.fixture
def editor(page):
    page.goto("/preview/")
    expect(page.locator("#yaml")).to_contain_text("CustomResourceDefinition")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tabs(page):
    return page.locator("#file-tabs button")


def cursor(page):
    return page.evaluate("ace.edit('editor').getCursorPosition()")


def save(page, name):
    if not page.get_by_label("Source name").is_visible():
        page.get_by_text("Save to catalog").click()
    page.get_by_label("Source name").fill(name)
    button(page, "Save").click()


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


def test_a_tree_field_leads_to_its_line_after_lines_were_added_with_a_syntax_error(editor):
    write(editor, GO)
    button(editor, "Tree").click()
    settle(editor)
    write(editor, GO.replace("v1\n", "v1\n\ntype {\n\n") + "func (\n")
    expect(editor.locator("#stale")).to_be_visible()
    button(editor.locator("#trees"), "size").click()
    assert "Size int32" in source(editor).splitlines()[cursor(editor)["row"]]


def test_a_fix_by_keyboard_keeps_the_focus_and_is_undone_with_no_click(editor):
    write(editor, BROKEN)
    editor.locator("#findings .error [data-fix]:enabled").first.press("Enter")
    expect(editor.locator("#findings .error")).to_have_count(0)
    assert "import" in source(editor) and "interface{}" not in source(editor)
    expect(editor.locator("#editor textarea")).to_be_focused()
    assert "Size " in source(editor).splitlines()[cursor(editor)["row"]]
    editor.keyboard.press("ControlOrMeta+Z")
    assert source(editor) == BROKEN
    editor.keyboard.press("ControlOrMeta+Z")
    assert "Backup" in source(editor)


def test_a_fix_in_another_file_is_shown_and_undone(editor):
    files = {"toy_types.go": SPEC, "parts.go": PARTS.replace("string", "interface{}")}
    open_files(editor, files)
    button(editor, "toy_types.go").click()
    editor.locator("#findings .error [data-fix]:enabled").first.click()
    expect(editor.locator("#file-tabs [aria-pressed=true]")).to_have_text("parts.go")
    assert "apiextensionsv1.JSON" in source(editor)
    button(editor, "toy_types.go").click()
    editor.keyboard.press("ControlOrMeta+Z")
    for name, text in files.items():
        button(editor, name).click()
        assert source(editor) == text


def test_undoing_a_fix_leaves_what_was_since_typed_in_the_other_language(editor):
    write(editor, BROKEN)
    editor.locator("#findings .error [data-fix]:enabled").first.click()
    expect(editor.locator("#notice")).to_contain_text("Edited")
    editor.get_by_label("Language").select_option("python")
    write(editor, PYTHON)
    button(editor, "Undo").click()
    assert source(editor) == BROKEN
    editor.get_by_label("Language").select_option("python")
    assert source(editor) == PYTHON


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


def test_both_languages_survive_a_reload_and_an_example(editor):
    write(editor, GO)
    editor.get_by_label("Language").select_option("python")
    write(editor, PYTHON)
    editor.reload()
    settle(editor)
    assert source(editor) == PYTHON
    editor.get_by_label("Language").select_option("go")
    assert source(editor) == GO

    editor.get_by_text("Examples").click()
    editor.get_by_role("link", name="A Python list").click()
    expect(editor.get_by_label("Language")).to_have_value("python")
    button(editor, "Undo").click()
    assert source(editor) == GO
    editor.get_by_label("Language").select_option("python")
    assert source(editor) == PYTHON


def test_files_that_are_opened_dropped_or_made_are_added(editor):
    open_files(editor, {"go.mod": "module example.com/toys\n"})
    expect(editor.get_by_label("Language")).to_have_value("go")
    open_files(editor, {"toy.go": SPEC})
    expect(tabs(editor)).to_have_text(["go.mod", "toy.go"])
    drop(editor, "parts.go", PARTS)
    expect(tabs(editor)).to_have_count(3)
    editor.once("dialog", lambda dialog: dialog.accept("more"))
    button(editor, "New file").click()
    expect(tabs(editor)).to_have_text(["go.mod", "toy.go", "parts.go", "more.go"])
    button(editor, "parts.go").click()
    button(editor, "Remove").dblclick()
    expect(tabs(editor)).to_have_count(3)
    button(editor, "Undo").click()
    assert source(editor) == PARTS


def test_a_link_remembers_the_open_file_and_view(editor):
    open_files(editor, {"toy_types.go": SPEC, "parts.go": PARTS})
    button(editor, "parts.go").click()
    button(editor, "Tree").click()
    button(editor, "Copy link").click()
    expect(editor.locator("#notice")).to_contain_text("link")
    colleague = editor.context.new_page()
    colleague.goto(editor.url)
    expect(colleague.locator("#trees h2")).to_be_visible()
    assert source(colleague) == PARTS


def test_python_pasted_as_go_is_named_and_moved_in_one_click(editor):
    write(editor, PYTHON)
    button(editor, "Preview it as Python").click()
    expect(editor.locator("#yaml")).to_contain_text("databases.example.com")
    assert source(editor) == PYTHON


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("go", 'type Plugin struct {\n\tSize int32 `json:"size"`\n}\n', "Plugin"),
        ("python", PYTHON, "Database"),
    ],
    ids=["go", "python"],
)
def test_each_action_just_after_an_edit_uses_the_lone_type(editor, language, text, kind):
    editor.get_by_label("Language").select_option(language)
    write(editor, text)
    file = downloaded(editor, button(editor, "Download"))
    assert f"kind: {kind}" in file and "Backup" not in file
    expect(editor.locator("#findings .info").first).to_contain_text(kind)
    write(editor, text.replace(kind, "Saved"))
    save(editor, f"lone-{language}")
    expect(editor.locator("#job")).to_contain_text("Imported")
    kinds = editor.request.get(f"/api/v1/kinds/?source=lone-{language}").json()["results"]
    assert [each["kind"] for each in kinds] == ["Saved"]
    editor.keyboard.press("Escape")
    write(editor, text.replace(kind, "Tried"))
    button(editor, "Dry run").click()
    expect(editor.locator("#editor")).to_contain_text("kind: Tried")


def test_no_action_uses_the_last_good_result(editor):
    downloads = []
    editor.on("download", downloads.append)
    write(editor, "type {")
    for name in ("Download", "Dry run", "Compare"):
        button(editor, name).click()
        expect(editor.locator("#notice")).to_contain_text("generates no CRD")
    save(editor, "nothing")
    expect(editor.locator("#save")).to_contain_text("generates no CRD")
    expect(editor.locator("#job")).to_be_empty()
    assert "/preview/" in editor.url and downloads == []


def test_each_action_says_when_the_source_generates_no_such_crd(editor):
    write(editor, BROKEN)
    file = downloaded(editor, button(editor, "Download"))
    assert "generates no such CRD" in file.splitlines()[0]
    assert "controller-gen.kubebuilder.io/version" not in file
    expect(editor.locator("#notice")).to_contain_text("generates no such CRD")
    save(editor, "drafted")
    expect(editor.locator("#save")).to_contain_text("generates no such CRD")
    button(editor, "Dry run").click()
    expect(editor).to_have_url(re.compile("/dry-run/"))
    expect(editor.locator("#findings")).to_contain_text("generates no such CRD")
    expect(editor.locator("#findings")).not_to_contain_text("is valid")


def test_after_a_failed_request_download_waits_and_fixes_come_back(editor):
    with unreachable(editor, "**/preview/result/"):
        write(editor, BROKEN)
        expect(editor.locator("#offline")).to_be_in_viewport()
        expect(editor.locator("#behind")).to_be_visible()
        button(editor, "Download").click()
        expect(editor.locator("#notice")).to_contain_text("Waiting")
    assert editor.wait_for_event("download").suggested_filename == "toys.example.com.yaml"
    expect(editor.locator("#findings [data-fix]").first).to_be_enabled()
    expect(editor.locator("#offline")).to_be_hidden()


def test_a_second_save_under_one_name_asks_and_a_draft_displaces_no_release(editor, site):
    def kinds(reference):
        return {each["kind"] for each in site.json(f"/api/v1/kinds/?source={reference}")["results"]}

    site.json("/api/v1/sources/", {"name": "shop", "release": "v1.0.0", "text": WIDGET})
    save(editor, "shop")
    expect(editor.locator("#job")).to_contain_text("Imported")
    assert kinds("shop") == {"Widget"}
    editor.keyboard.press("Escape")
    write(editor, GO)
    expect(editor.locator("#job")).to_be_empty()
    save(editor, "shop")
    expect(button(editor, "Replace it")).to_be_visible()
    expect(button(editor, "Keep both")).to_be_visible()
    button(editor, "Add to it").click()
    expect(editor.locator("#job")).to_contain_text("Imported")
    assert kinds("shop@preview") == {"Backup", "Toy"}
    assert kinds("shop") == {"Widget"}


def test_menus_fit_the_window_and_close_on_escape(editor):
    for width in (390, 910, 1000, 1100, 1366):
        editor.set_viewport_size({"width": width, "height": 800})
        for name in ("Options", "Save to catalog"):
            summary = editor.get_by_text(name, exact=True)
            summary.click()
            card = editor.locator(".menu[open] > .card")
            expect(card).to_be_in_viewport(ratio=0.999)
            card.locator("input:visible").first.press("Escape")
            expect(card).to_have_count(0)
            expect(summary).to_be_focused()


def test_a_notice_goes_with_the_text_that_it_describes(editor):
    editor.locator("#editor").click()
    button(editor, "Copy link").dispatch_event("click")
    expect(editor.locator("#notice")).to_contain_text("link")
    editor.keyboard.type("x")
    expect(editor.locator("#notice")).to_be_empty()
