"""Every page, light and wide, and dark at a phone's width: axe, and no sideways scrolling."""

import pytest
from playwright.sync_api import expect

from tests.browser.looks import assert_looks_right
from tests.samples import WIDGET

OLDER = WIDGET.replace("x-kubernetes-list-type: atomic", "x-kubernetes-list-type: set")
# Each page, and something that it shows only once it has loaded.
PAGES = {
    "/": "#sources",
    "/?search=ports": ".field-table",
    "/sources/looks/": "#grid table",
    "/kinds/looks/2/example.com/v1/Widget/?path=spec.ports": "#verdict .accepted",
    "/fields/?merge=disagree&kind=svc": ".field-table",
    "/fields/?search=nothing-has-this": ".empty",
    "/fields/files/": ".empty",
    "/preview/": "#findings #outcome",
    "/check/?source=looks": ".verdict",
    "/check/": ".empty",
    "/dry-run/": "#findings h3",
    "/merge/": ".cards",
    "/merge/managers/": ".cards",
    "/compare/": ".empty",
    "/compare/?old=looks@1&new=looks@2": ".changes",
    "/review/": "#verdict",
    "/exports/kustomize/?source=looks": "#findings table",
    "/exports/patch-table/": "#table h2",
    "/exports/sample/": "#table h2",
    "/exports/jsonschema/": "#table h2",
    "/exports/go/?source=looks": "#table h2",
    "/exports/python/": ".empty",
    "/exports/docs/?source=looks": "#table h2",
    "/no-such-page/": ".findings",
}


@pytest.fixture(scope="module", autouse=True)
def looks(site):
    for release, text in (("1", OLDER), ("2", WIDGET)):
        site.json("/api/v1/sources/", {"name": "looks", "release": release, "text": text})


@pytest.mark.parametrize("address", PAGES)
def test_no_serious_violation(page, address):
    page.goto(address)
    expect(page.locator(PAGES[address]).first).to_be_attached()
    assert_looks_right(page)
