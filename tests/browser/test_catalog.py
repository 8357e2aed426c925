import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import write
from tests.catalog.servers import web_server
from tests.product import serving
from tests.samples import STRING, WIDGET, as_bytes, crd_yaml, obj

DEPLOYMENT = "/kinds/kubernetes/1.36/apps/v1/Deployment/"


def test_import_a_file_find_its_free_form_fields_open_one_and_preview_a_model(page, tmp_path):
    (tmp_path / "widgets.yaml").write_text(WIDGET, encoding="utf-16")
    page.goto("/")
    page.locator("#files").set_input_files(tmp_path / "widgets.yaml")
    expect(page.locator("#job")).to_contain_text("2 kinds, 15 fields")
    page.locator("#sources").get_by_role("link", name="widgets").click()
    page.locator(".totals a[href$='preserve-unknown-fields']").click()
    found = page.locator(".field-table a")
    expect(found).to_have_text(["spec.manifests[]", "spec.ports[].settings", "spec.values"])

    found.nth(1).click()
    expect(page.locator(".tree [aria-current]")).to_have_text("settings")
    expect(page.locator("#panel")).to_contain_text("Undeclared fields here are kept")

    page.get_by_role("link", name="Preview").click()
    expect(page.locator("#yaml")).to_contain_text("CustomResourceDefinition")
    page.get_by_label("Language").select_option("python")
    write(page, "from typing import TypedDict\nclass ToySpec(TypedDict):\n    n: int\n")
    expect(page.locator("#yaml")).to_contain_text("toys.example.com")


def test_a_folder_keeps_its_paths(page, tmp_path):
    (tmp_path / "kept/shop.io").mkdir(parents=True)
    (tmp_path / "kept/shop.io/cart_v1.json").write_bytes(as_bytes(obj(total=STRING)))
    page.goto("/")
    page.locator("#folder").set_input_files(tmp_path / "kept")
    page.locator("#job").get_by_role("link", name="kept@default").click()
    expect(page.locator("#grid")).to_contain_text("shop.io/v1")


def test_dropping_a_file(page):
    page.goto("/")
    script = """text => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "dropped.yaml"));
        return transfer;
    }"""
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(script, crd_yaml())})
    expect(page.locator("#job")).to_contain_text("Imported dropped@default")


def test_pasted_text_stays_until_it_imports(page):
    page.goto("/")
    paste = page.get_by_label("Or paste")
    paste.fill("a: 1\nb: }")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#job")).to_contain_text("pasted:2")
    expect(paste).to_have_value("a: 1\nb: }")
    paste.fill(crd_yaml())
    page.get_by_role("button", name="Import").click()
    expect(paste).to_have_value("")


def test_a_kubernetes_release_in_one_click_with_progress(page):
    page.goto("/")
    page.get_by_label("Or paste").fill("unsent")
    page.get_by_role("button", name="1.25").dblclick()
    expect(page.locator("#job progress")).to_be_visible()
    expect(page.locator("#job")).to_contain_text("Imported kubernetes@1.25")
    expect(page.locator(".import .job", has_text="kubernetes@1.25")).to_have_count(1)
    expect(page.get_by_label("Or paste")).to_have_value("unsent")
    page.locator("#sources").get_by_role("link", name="1.25").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove this release").click()
    expect(page.get_by_role("button", name="1.25")).to_be_visible()
    expect(page.locator("#removed")).to_have_text("Removed kubernetes@1.25.")
    page.go_back()
    expect(page.locator("main")).to_contain_text("kubernetes has no release 1.25")


def test_url_imports_outlive_a_reload_and_can_be_cancelled_and_dismissed(browser, new_home):
    with (
        web_server() as remote,
        serving(new_home(), CRD_EXPLORER_IMPORT_HOSTS=remote.host) as site,
        browser.new_page(base_url=site.url) as page,
    ):
        page.goto("/")
        for path in ("slow.yaml", "<b>absent.yaml", "widget.yaml"):
            page.get_by_label("Or fetch").fill(f"{remote.url}/{path}")
            with page.expect_response("**/import/"):
                page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator(".job progress")).to_have_count(3)
        page.reload()
        expect(page.locator(".job", has_text="slow@")).to_contain_text(
            f"Fetching {remote.url}/slow.yaml"
        )
        page.get_by_role("button", name="Cancel slow@default").click()
        expect(page.locator(".job.cancelled")).to_contain_text("slow@default")
        expect(page.locator("#sources")).to_contain_text("widget")
        page.reload()
        expect(page.locator(".job")).to_contain_text("/<b>absent.yaml")
        page.get_by_role("button", name="Dismiss").click()
        expect(page.locator(".job")).to_have_count(0)


def test_search_and_the_tree_by_keyboard_and_back_keeps_the_place(page):
    page.goto("/sources/kubernetes/")
    page.keyboard.press("/")
    page.keyboard.type("deploy\n")
    page.locator("#results a").first.click()
    expect(page).to_have_url(re.compile(DEPLOYMENT))
    page.locator("[data-path='spec.template']").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-path='spec.template.spec']")).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel h2")).to_have_attribute("data-path", "spec.template.spec")
    page.locator("[data-path='spec.template.spec.volumes']").click()
    expect(page.locator("#panel")).to_contain_text("retainKeys")
    page.go_back()
    expect(page.locator(".tree [aria-current]")).to_have_attribute(
        "data-path", "spec.template.spec"
    )


def test_a_filtered_tree_survives_a_reload(page):
    page.goto(DEPLOYMENT)
    page.get_by_label("Filter fields").fill("maxSurge")
    page.locator(".match [data-path$=maxSurge]").click()
    expect(page).to_have_url(re.compile("path=spec.strategy"))
    page.reload()
    expect(page.get_by_label("Filter fields")).to_have_value("maxSurge")
    expect(page.locator(".match [aria-current]")).to_have_text("maxSurge")


def test_facets_and_search_narrow_together(page):
    page.goto("/fields/?kind=svc&source=kubernetes")
    page.locator(".facets a[href$='key=port']").click()
    expect(page.locator(".field-table a")).to_have_text(["spec.ports"])
    page.get_by_label("Search fields").fill("nothing-like-it")
    expect(page.locator("#count")).to_have_text("0 fields")
    expect(page).to_have_url(re.compile("key=port"))


def test_the_api_docs_render(page):
    page.goto("/api/docs/")
    expect(page.get_by_text("/api/v1/fields/")).to_have_count(2)


@pytest.mark.parametrize(
    "url",
    [
        "/?search=ports",
        "/sources/kubernetes/",
        "/fields/",
        "/preview/",
        "/check/",
        "/dry-run/",
        f"{DEPLOYMENT}?path=spec.template.spec.containers[].env",
    ],
)
def test_nothing_overflows_at_phone_width(page, url):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(url)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_open_branches_survive_a_reload(page):
    page.goto(DEPLOYMENT)
    for name in ("strategy", "rollingUpdate"):
        page.get_by_label(f"Fields of {name}").click()
    expect(page.locator(".tree")).to_contain_text("maxSurge")
    page.reload()
    expect(page.locator(".tree")).to_contain_text("maxSurge")
