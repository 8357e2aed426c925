"""The release control, the strips of releases, and the folding of built-in defaults."""

from playwright.sync_api import expect

from tests.browser.editing import settle, text_in, write
from tests.browser.links import share_fragment
from tests.browser.looks import assert_looks_right
from tests.samples import crd_yaml, obj

ADDRESS = {"type": "string", "maxLength": 45, "x-kubernetes-validations": [{"rule": "isIP(self)"}]}
CRD = crd_yaml(spec=obj(address=ADDRESS))
POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n"


def release_control(page):
    return page.get_by_role("combobox", name="Kubernetes")


def test_a_release_in_the_strip_tells_why_it_fails_and_links_carry_it(page):
    page.goto("/dry-run/")
    write(page, POD)
    expect(page.locator("#findings h3")).to_contain_text("Pod a")
    page.goto("/check/" + share_fragment({"files": {"crd.yaml": CRD}}))
    expect(page.locator(".verdict summary").first).to_contain_text("is accepted")
    expect(page.locator(".verdict")).to_contain_text("oldest release 1.31")
    expect(page.locator(".strip .fails")).to_have_text(["✕ 1.29 fails", "✕ 1.30 fails"])
    assert_looks_right(page)
    page.get_by_role("button", name="1.30 fails").click()
    expect(page.locator(".verdict summary").first).to_contain_text("is refused")
    page.get_by_role("link", name="Dry run").click()
    expect(release_control(page)).to_have_value("1.30")
    expect(page.locator("#findings h3")).to_contain_text("by Kubernetes 1.30 · checked in full")
    assert text_in(page) == POD


def test_the_installed_crd_makes_a_check_an_update(page):
    page.goto("/check/")
    write(page, CRD)
    page.get_by_role("button", name="installed.yaml").click()
    write(page, CRD.replace("Namespaced", "Cluster"))
    expect(page.locator(".verdict summary").first).to_contain_text("is refused as an update")


def test_a_preview_takes_its_release_to_the_dry_run(page):
    page.goto("/preview/?kubernetes=1.33")
    expect(page.locator(".strip .asked")).to_contain_text("1.33")
    settle(page)
    page.get_by_role("button", name="Dry run").click()
    expect(page.locator("#findings h3")).to_contain_text("Backup")
    expect(release_control(page)).to_have_value("1.33")


def test_a_dry_run_folds_built_in_defaults(page):
    state = {
        "text": POD + "  hostnameOverride: b\n",
        "strict": True,
        "kubernetes": ["1.33", "1.36"],
    }
    page.goto("/dry-run/" + share_fragment(state))
    expect(page.locator(".strip li")).to_have_text(["✕ 1.33 fails", "✓ 1.36 passes"])
    expect(page.locator("#stored .ace_fold").first).to_contain_text("default")
    expect(page.locator("#stored")).not_to_contain_text("dnsPolicy")
    page.get_by_label("Show all defaults").check()
    expect(page.locator("#stored")).to_contain_text("dnsPolicy: ClusterFirst")
    assert_looks_right(page)


def test_a_merge_folds_built_in_defaults(page):
    patch = POD.replace("image: a", "image: b")
    state = {"base": POD, "patch": patch, "engine": "strategic", "kubernetes": "1.35-1.36"}
    page.goto("/merge/" + share_fragment(state))
    expect(page.locator(".card .strip .passes")).to_have_count(2)
    default = page.locator(".listing").get_by_text("dnsPolicy: ClusterFirst")
    expect(page.locator(".listing").get_by_text("image: b")).to_be_visible()
    expect(default).to_be_hidden()
    assert_looks_right(page)
    page.get_by_label("Show all defaults").check()
    expect(default).to_be_visible()


def test_immutable_fields_are_found_and_explained(page):
    page.goto("/fields/?kind=Deployment&source=kubernetes")
    page.get_by_role("navigation", name="Filters").get_by_role("link", name="immutable").click()
    expect(page.locator("#found .chip").filter(has_text="immutable")).to_be_visible()
    page.get_by_role("link", name="spec.selector", exact=True).click()
    expect(page.locator("#panel .badge.immutable")).to_be_visible()
    expect(page.locator("#panel")).to_contain_text("Rules of Kubernetes 1.36")
