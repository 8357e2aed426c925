from playwright.sync_api import expect

from tests.browser.editing import write
from tests.samples import WIDGET


def marked(page, editor, class_name):
    script = """([id, name]) => {
        const { session } = ace.edit(id);
        const markers = Object.values(session.getMarkers()).filter(({ clazz }) => clazz === name);
        return markers.map(({ range }) => session.getTextRange(range));
    }"""
    return page.evaluate(script, [editor, class_name])


def test_pruned_text_is_struck_out_defaults_are_marked_and_strict_refuses(page):
    page.goto("/dry-run/")
    expect(page.locator("#findings")).to_contain_text("is not valid")
    assert marked(page, "editor", "pruned") == [
        *("intreval: 5m", "apiVersion: v1", "kind: ConfigMap", "data:", "colour: blue")
    ]
    assert marked(page, "stored", "defaulted") == ["replicas: 1"]
    expect(page.locator("#editor .pruned").first).to_be_visible()
    expect(page.locator("#editor .ace_error").first).to_be_visible()
    page.get_by_label("Strict").uncheck()
    expect(page.locator("#findings")).to_contain_text("is valid")
    page.reload()
    expect(page.locator("#findings")).to_contain_text("is valid")


def test_a_syntax_error_is_in_the_gutter(page):
    page.goto("/dry-run/")
    expect(page.locator("#stored")).to_contain_text("Bundle")
    write(page, "a: 1\nb: }")
    expect(page.locator("#editor .ace_error")).to_have_count(1)
    expect(page.locator("#stale")).to_be_visible()


def test_an_imported_kind_shows_its_verdict_and_opens_a_valid_sample(page, site):
    site.json("/api/v1/sources/", {"name": "tried", "text": WIDGET})
    page.goto("/kinds/tried/default/example.com/v1/Widget/")
    expect(page.locator("#verdict")).to_contain_text("is accepted")
    page.get_by_role("link", name="Try it in a dry run").click()
    expect(page.locator("#findings h3")).to_contain_text("is valid")
    expect(page.locator("#editor")).to_contain_text("kind: Widget")


def test_a_preview_opens_a_valid_sample(page):
    page.goto("/preview/")
    page.get_by_role("button", name="Dry run").click()
    expect(page.locator("#findings h3")).to_contain_text("is valid")
    expect(page.locator("#findings h3")).to_contain_text("Backup")


def test_the_check_page_gives_errors_a_chart_and_the_converted_crd(page):
    page.goto("/check/")
    expect(page.locator("#findings")).to_contain_text("Paste or open")
    write(page, WIDGET.replace("apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"))
    expect(page.locator(".verdict summary").first).to_contain_text("is refused")
    expect(page.locator(".chart progress").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    write(page, download.value.path().read_text(encoding="utf-8"))
    expect(page.locator(".verdict summary").first).to_contain_text("is accepted")
