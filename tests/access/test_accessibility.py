"""The pages that need login, a job or Swagger UI: axe, and no sideways scrolling."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import conftest
from tests.browser.looks import assert_looks_right
from tests.catalog.servers import web_server
from tests.product import command, serving

# For this module only: Django refuses queries while Playwright's event loop runs.
browser = pytest.fixture(scope="module")(conftest.browser.__wrapped__)
page = conftest.page


@pytest.fixture(scope="module")
def remote():
    with web_server() as running:
        yield running


@pytest.fixture(scope="module")
def site(browser, remote, new_home):
    home = new_home()
    command(home, "user", "add", "ada", "--password-stdin", stdin="correct horse", check=True)
    settings = {"LOGIN": 1, "READS": "public", "IMPORT_HOSTS": remote.host}
    with serving(home, **{f"CRD_EXPLORER_{k}": v for k, v in settings.items()}) as running:
        yield running


def assert_accessible(page, once_shown):
    expect(page.get_by_text(once_shown).first).to_be_visible()
    assert_looks_right(page)


def sign_in(page, password="correct horse"):
    page.goto("/account/sign-in/")
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_signing_in_and_the_account(page):
    page.goto("/")
    assert_accessible(page, "Only signed-in users")
    sign_in(page, "wrong")
    assert_accessible(page, "password is wrong")
    sign_in(page)
    page.get_by_role("link", name="ada", exact=True).click()
    page.get_by_role("button", name="Make a token").click()
    assert_accessible(page, "Copy it now")
    page.goto("/account/sign-out/")
    assert_accessible(page, "You are signed in")


def test_jobs(page, remote):
    sign_in(page)
    page.locator("#import [name=url]").fill(f"{remote.url}/slow")
    page.locator("#import button.primary").click()
    assert_accessible(page, "Fetching")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#job")).to_contain_text("was cancelled")
    page.locator("#import [name=url]").fill(f"{remote.url}/absent")
    page.locator("#import button.primary").click()
    assert_accessible(page, "Nothing was imported")
    page.goto(page.locator("#job form").get_attribute("action"))
    assert_accessible(page, "Nothing was imported")


def test_the_api_docs(page):
    page.goto("/api/docs/")
    for operation in ("check_create", "kinds_retrieve"):
        page.locator(f"[id$='-{operation}'] .opblock-summary-path").click()
        expect(page).to_have_url(re.compile(f"/{operation}$"))
        page.get_by_role("button", name="Try it out").click()
    assert_accessible(page, "Execute")
