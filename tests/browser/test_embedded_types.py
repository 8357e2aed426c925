"""The Kind page, for a CRD that holds one of Kubernetes' types."""

import pytest
from playwright.sync_api import expect

from tests.embedded_types.copying import copy_of
from tests.product import command, serving
from tests.samples import STRING, as_bytes, crd, obj


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    runner = crd("Runner", spec=obj(pool=obj(size=STRING, pod=copy_of("PodSpec", "1.26"))))
    command(home, "import", "-", "--name", "a", stdin=as_bytes(runner).decode())
    with serving(home) as running:
        yield running


def test_a_copy_is_folded_under_its_name_and_says_what_it_lacks(page):
    page.goto("/kinds/a/default/example.com/v1/Runner/")
    page.get_by_label("Own fields").check()
    expect(page.locator(".tree .name")).to_have_text(["spec", "pool", "pod", "size"])
    expect(page.locator(".tree .row", has_text="PodSpec")).to_contain_text("1.26")
    page.locator(".tree .name", has_text="pod").click()
    panel = page.locator("#panel")
    expect(panel).to_contain_text("containers[].restartPolicy since 1.28")
    expect(panel).to_contain_text("volumes by name")
