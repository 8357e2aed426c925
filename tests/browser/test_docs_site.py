"""The site that `export docs` writes, opened from its folder."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.looks import assert_looks_right
from tests.embedded_types.copying import copy_of
from tests.environment import shared
from tests.product import command
from tests.samples import STRING, WIDGET, crd_yaml, obj

TRICKY = "</script><img src=x onerror=alert(1)> & {{ a }} `b`"
ROUTE = "gateway/kinds/gateway.networking.k8s.io/httproute_v1.html"
PROMETHEUS = "prometheus/kinds/monitoring.coreos.com/prometheus_v1.html"
WIDGET_PAGE = "own/kinds/example.com/widget_v1.html"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    top = tmp_path_factory.mktemp("sites")
    odd = obj(**{"<i>": STRING | {"description": TRICKY, "default": TRICKY}})
    (top / "new").mkdir()
    (top / "new/widget.yaml").write_text(WIDGET)
    runner = crd_yaml("Runner", spec=obj(odd=odd, pod=copy_of("PodSpec", "1.26")))
    (top / "new/runner.yaml").write_text(runner)
    (top / "old.yaml").write_text(WIDGET.replace("[fast, slow]", "[fast, slow, idle]"))
    given = "--schema", top / "new", "--old", top / "old.yaml", "-o", top / "own"
    command(top, "export", "docs", *map(str, given))
    given = "--kubernetes", "1.36", "--kind", "Service", "-o", top / "built in"
    command(top, "export", "docs", *map(str, given))
    return SimpleNamespace(url=f"{top.as_uri()}/", top=top)


@pytest.fixture(scope="module")
def real(site):
    for name, folder in (
        ("gateway", "gateway-api/standard"),
        ("prometheus", "prometheus-operator"),
    ):
        given = "--schema", shared(f"corpus/crds/{folder}"), "-o", site.top / name
        command(site.top, "export", "docs", *map(str, given))


@pytest.fixture
def page(browser, site):
    """It fails its test on a script error, a missing file or a request to anywhere else."""
    faults, page = [], browser.new_page(base_url=site.url, viewport={"width": 1400, "height": 900})
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda each: each.url.startswith(site.url) or faults.append(each.url))
    yield page
    page.close()
    assert faults == []


@pytest.mark.usefixtures("real")
@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("gateway/index.html", ".kind-list"),
        ("prometheus/index.html?search=retention", "#found a"),
        (f"{ROUTE}?path=spec.rules[].matches", "#panel .trail"),
        (f"{PROMETHEUS}?path=spec.containers", "#panel .trail"),
        ("built%20in/kinds/v1/service_v1.html?path=spec.ports", "#panel .trail"),
        ("own/changes.html", ".changed a"),
    ],
)
def test_no_serious_violation(page, address, shown):
    page.goto(address)
    expect(page.locator(shown).first).to_be_visible()
    assert_looks_right(page)


def test_a_search_leads_to_a_field_with_its_markers_and_verdicts(page):
    page.goto("own/index.html")
    page.get_by_role("searchbox").fill("widget ports")
    page.locator("#found a").first.click()
    panel = page.locator("#panel")
    expect(panel.locator("h2")).to_have_text("ports")
    expect(panel).to_contain_text("Server-side apply merge by port, protocol")
    expect(page.locator(".row:has([aria-current]) .badge").first).to_have_text("list: map")
    page.locator(".tree .name", has_text="settings").click()
    expect(panel).to_contain_text("spec.ports[].settings")
    panel.get_by_role("link", name="See why").first.click()
    expect(panel.locator("h2")).to_have_text("ports")
    page.go_back()
    expect(panel.locator("h2")).to_have_text("settings")
    page.get_by_role("link", name="v1beta1").click()
    expect(panel.locator("h2")).to_have_text("spec")


def test_the_tree_is_filtered_and_walked_by_keys(page):
    page.goto(WIDGET_PAGE)
    names = page.locator(".tree .name:visible")
    page.get_by_label("Filter fields").fill("chart")
    expect(names).to_have_text(["spec", "values"])
    page.get_by_label("Filter fields").fill("")
    page.get_by_label("Filter by marker").select_option("list-map-keys")
    expect(names).to_have_text(["spec", "ports"])
    names.last.focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel h2")).to_have_text("port")
    expect(page.locator(".row:has([aria-current]) .required")).to_be_visible()


def test_copies_are_folded_and_text_stays_text(page):
    page.goto("own/kinds/example.com/runner_v1.html")
    page.get_by_label("Own fields").check()
    expect(page.locator(".tree .name:visible")).to_have_text(["spec", "odd", "<i>", "pod"])
    page.get_by_role("link", name="<i>").click()
    expect(page.locator("#panel .description")).to_have_text(TRICKY)
    expect(page.locator("#panel img")).to_have_count(0)
    page.goto("own/kinds/example.com/runner_v1.html?path=spec.pod.containers[].image")
    page.locator("#panel").get_by_role("link", name="PodSpec").click()
    expect(page.locator("#panel")).to_contain_text("containers[].restartPolicy since 1.28")


def test_the_sample_names_its_schema_and_the_changes_are_listed(page, site):
    page.goto(WIDGET_PAGE)
    page.get_by_text("Sample", exact=True).click()
    expect(page.locator("#sample")).to_contain_text(f"{site.url}own/schemas/example.com/widget_v1")
    page.get_by_role("link", name="Changes").click()
    expect(page.locator(".changed li").first).to_contain_text("spec.mode breaking")


def test_it_reads_without_scripts(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto(site.url + WIDGET_PAGE)
    expect(page.get_by_text("How many tables.")).to_be_visible()
    page.close()
