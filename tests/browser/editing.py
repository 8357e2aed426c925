from contextlib import contextmanager

from playwright.sync_api import expect


def write(page, text, editor="#editor"):
    """Replaces what the page's editor holds, as pasting would."""
    page.locator(editor).click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(text)


def text_in(page, editor="editor"):
    return page.evaluate("(id) => ace.edit(id).getValue()", editor)


def settle(page):
    """Waits until a live page shows the answer to what it holds."""
    expect(page.locator("#findings #outcome")).to_be_attached()
    expect(page.locator("#findings")).not_to_have_attribute("aria-busy", "true")


def open_files(page, files, chooser="#open"):
    """Chooses files, given by name and text, with the page's Open…"""
    chosen = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in files.items()
    ]
    page.locator(chooser).set_input_files(chosen)
    expect(page.locator("#notice")).to_contain_text("Opened")


def drop(page, name, text, onto="#editor"):
    script = """([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(script, [name, text])
    page.dispatch_event(onto, "drop", {"dataTransfer": transfer})


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text(encoding="utf-8")


@contextmanager
def unreachable(page, pattern):
    """Requests whose address matches fail, as when the server is down."""
    page.route(pattern, lambda route: route.abort("connectionrefused"))
    yield
    page.unroute(pattern)
