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
# A new tab then joins a process that is running and has compiled the scripts.
ONE_RENDERER = ["--process-per-site", "--renderer-process-limit=1"]


@pytest.fixture(scope="package")
def browser():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=ONE_RENDERER)


@pytest.fixture(scope="package")
def site(browser, new_home):
    with serving(new_home()) as running:
        yield running


@cache
def _window(browser, url):
    """Kept open by an idle tab: a new window, process and cache cost more than most tests do."""
    context = browser.new_context(base_url=url, viewport={"width": 1400, "height": 900})
    context.new_page().goto("/healthz")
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
