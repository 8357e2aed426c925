import pytest
from playwright.sync_api import expect

from tests.browser import conftest
from tests.product import command, serving
from tests.samples import WIDGET

# For this module only: Django refuses queries while Playwright's event loop runs.
browser = pytest.fixture(scope="module")(conftest.browser.__wrapped__)
page = conftest.page


@pytest.fixture(scope="module")
def site(browser, new_home):
    home = new_home()
    command(home, "user", "add", "ada", "--password-stdin", stdin="correct horse", check=True)
    with serving(home, CRD_EXPLORER_LOGIN=1) as running:
        yield running


def test_a_link_survives_signing_in_and_a_lost_session_keeps_what_was_typed(page, site):
    page.goto("/?search=deploy#part")
    for password in ("wrong", "correct horse"):
        page.get_by_label("User name").fill("ada")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url(f"{site.url}/?search=deploy#part")

    text = page.locator("#import textarea")
    text.fill(WIDGET)
    page.context.clear_cookies(name="crd_explorer_session")
    page.locator("#import button.primary").click()
    expect(page.locator("#job")).to_contain_text("Only signed-in users")
    expect(text).to_have_value(WIDGET)


def test_the_api_docs_import_a_file_that_is_picked(page, site, tmp_path):
    page.goto("/api/docs/")
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Password").fill("correct horse")
    page.get_by_role("button", name="Sign in").click()
    operation = page.locator("#operations-sources-sources_create")
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    (tmp_path / "picked.yaml").write_text(WIDGET, encoding="utf-8")
    row = operation.locator("tr[data-property-name=files]")
    row.get_by_role("button", name="Add").click()
    row.locator("input[type=file]").set_input_files(tmp_path / "picked.yaml")
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"source": "picked"')
