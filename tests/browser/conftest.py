import re
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.product import serving

expect.set_options(timeout=30_000)
# A refusal is a 4xx reply, htmx logs a request that a newer one or a link cuts off, and some tests
# make requests fail.
NORMAL = re.compile("status of 40|^htmx:(afterRequest|sendAbort|sendError)|ERR_CONNECTION_REFUSED")


@pytest.fixture(scope="package")
def browser():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home")) as running:
        yield running


@cache
def _window(browser, url):
    """Kept open by a blank tab: a new window and a cold cache cost more than most tests do."""
    context = browser.new_context(base_url=url, viewport={"width": 1400, "height": 900})
    context.new_page()
    return context


@pytest.fixture
def page(browser, site):
    """A page that fails its test on a script error, a CSP breach or a request to another host."""
    faults = []

    def on_console(message):
        if message.type == "error" and not NORMAL.search(message.text):
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith((site.url, "data:", "blob:")):
            faults.append(request.url)

    context = _window(browser, site.url)
    # A tab has its own session storage, so only cookies would outlive a test.
    page = context.new_page()
    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", on_request)
    yield page
    for tab in context.pages[1:]:
        tab.close()
    context.clear_cookies()
    assert faults == []
