"""The import form and the Source page lose nothing, and say what happened."""

import pytest
from playwright.sync_api import expect

from tests.browser.editing import write
from tests.samples import STRING, WIDGET, crd_yaml


def kinds_of(site, reference):
    return sorted(
        {row["kind"] for row in site.json(f"/api/v1/kinds/?source={reference}")["results"]}
    )


def drop(page, **files):
    payloads = [
        {"name": f"{name}.yaml", "mimeType": "text/yaml", "buffer": text.encode()}
        for name, text in files.items()
    ]
    page.locator("#files").set_input_files(payloads)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def tidy(site):
    """Removes the sources that a test adds, which others' lists and searches would meet."""

    def names():
        return {each["name"] for each in site.json("/api/v1/sources/")["results"]}

    before = names()
    yield
    for name in names() - before:
        site.fetch(f"/api/v1/sources/{name}/", method="DELETE")


pytestmark = pytest.mark.usefixtures("tidy")


def test_a_name_that_is_taken_gets_a_choice(page, site):
    site.json("/api/v1/sources/", {"name": "taken", "release": "v1", "text": crd_yaml("First")})
    page.goto("/")
    for kind, choice, outcome, current in (
        ("Second", "Add to it", "taken@v1: 2 kinds", ["First", "Second"]),
        ("Third", "Keep both", "taken@default: 1 kind", ["First", "Second"]),
        ("Fourth", "Replace it", "taken@v1: 1 kind", ["Fourth"]),
    ):
        page.get_by_label("Source name").fill("taken")
        drop(page, one=crd_yaml(kind))
        expect(page.locator("#job")).to_contain_text("taken@v1 exists")
        press(page, choice)
        expect(page.locator("#job")).to_contain_text(outcome)
        assert kinds_of(site, "taken") == current
    drop(page, taken=crd_yaml("Fifth"))
    expect(page.locator("#job")).to_contain_text("Imported taken-2@default")
    drop(page, kubernetes=crd_yaml("Sixth"))
    expect(page.locator("#job")).to_contain_text("Imported kubernetes-2@default")


def test_a_second_drop_under_one_name_while_the_first_is_sent(page, site):
    page.goto("/")
    held = []
    page.route("**/import/", lambda route: held.append(route), times=1)
    page.get_by_label("Source name").fill("twice")
    drop(page, one=crd_yaml("First"))
    drop(page, two=crd_yaml("Second"))
    held[0].continue_()
    press(page, "Add to it")
    expect(page.locator("#job")).to_contain_text("2 kinds")
    assert kinds_of(site, "twice") == ["First", "Second"]


def test_saving_previews_displaces_nothing(page, site):
    site.json("/api/v1/sources/", {"name": "models", "text": WIDGET})
    page.goto("/preview/")
    for kind in ("Toy", "Game"):
        write(page, f'type {kind}Spec struct {{\n\tN int32 `json:"n"`\n}}\n')
        expect(page.locator("#yaml")).to_contain_text(f"kind: {kind}")
        if not page.get_by_label("Source name").is_visible():
            page.get_by_text("Save to catalog").click()
        page.get_by_label("Source name").fill("models")
        press(page, "Save")
        if kind == "Game":
            press(page, "Add to it")
        expect(page.locator("#job")).to_contain_text("Imported models@preview")
    assert kinds_of(site, "models@preview") == ["Game", "Toy"]
    assert kinds_of(site, "models") == ["Widget"]


def test_text_and_files_are_sent_only_when_meant(page, site):
    page.goto("/")
    paste, job = page.get_by_label("Or paste"), page.locator("#job")
    half_broken = f"{crd_yaml('Good')}---\nkind: CustomResourceDefinition\nspec: ]\n"
    paste.fill(half_broken)
    drop(page, beside=crd_yaml("Dropped"))
    expect(job).to_contain_text("Imported beside@default: 1 kind")
    press(page, "Import")
    expect(job).to_contain_text("Imported only part of")
    page.reload()
    expect(paste).to_have_value(half_broken)

    page.get_by_label("Source name").fill("a/b")
    drop(page, refused=WIDGET)
    expect(job).to_contain_text("cannot be a source's name")
    expect(page.locator("#waiting")).to_contain_text("refused.yaml")
    page.get_by_label("Source name").fill("alone")
    paste.fill(crd_yaml("Pasted"))
    press(page, "Import")
    expect(job).to_contain_text("Imported alone@default: 1 kind")
    expect(paste).to_have_value("")
    press(page, "Clear")
    expect(page.locator("#waiting")).to_be_hidden()

    held = []
    page.route("**/import/", lambda route: held.append(route), times=1)
    page.get_by_label("Source name").fill("typing")
    paste.fill(crd_yaml("Sent"))
    press(page, "Import")
    paste.fill("typed meanwhile")
    held[0].continue_()
    expect(job).to_contain_text("Imported typing@default")
    expect(paste).to_have_value("typed meanwhile")


def test_what_was_left_out_is_in_view_and_waits_for_whoever_left(page):
    page.set_viewport_size({"width": 1366, "height": 657})
    page.goto("/")
    page.get_by_label("Source name").fill("faulty")
    page.keyboard.press("End")
    with page.expect_response("**/import/"):
        drop(
            page,
            three=f"{crd_yaml('One')}---\nspec: ]\n---\n{crd_yaml('Three')}",
            absent="404: Not Found",
            typo=crd_yaml("Typo").replace("Definition", "Defintion"),
            cut=crd_yaml("Cut", a=STRING).removesuffix("            type: string\n"),
        )
    expect(page.locator("#job .outcome")).to_be_in_viewport()
    page.goto("/check/")
    page.go_back()
    card = page.locator(".job.done", has_text="faulty@default")
    for said in ("3 kinds", "is left out", "404", "typo.yaml:2", "would refuse the CRD of Cut"):
        expect(card).to_contain_text(said)
    expect(page.locator("#sources tr", has_text="faulty")).to_contain_text("error")
    page.get_by_role("button", name="Dismiss faulty@default").click()
    page.locator("#sources tr", has_text="faulty").locator(".tag").click()
    expect(page.locator("#findings")).to_contain_text("would refuse the CRD of Cut")


def test_renaming_choosing_and_a_long_name_on_a_phone(page, site):
    unserved = WIDGET.replace("served: true", "served: false", 1)
    site.json("/api/v1/sources/", {"name": "argo", "text": unserved})
    site.json("/api/v1/sources/", {"name": "argo", "release": "v0.8.3", "text": WIDGET})
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/sources/argo/default/")
    expect(page.locator(".grid tr", has_text="v1beta1")).to_contain_text("not served")
    page.get_by_text("Rename", exact=True).click()
    page.get_by_label("Release", exact=True).fill("v0.8.3")
    press(page, "Save names")
    expect(page.locator("#renaming")).to_contain_text("argo@v0.8.3 exists")
    page.get_by_label("Source name").fill(name := "w" * 100)
    page.get_by_label("Release", exact=True).fill("v1.9.1")
    press(page, "Save names")
    tabs = page.get_by_role("navigation", name="Releases").get_by_role("link")
    expect(tabs).to_have_text(["v1.9.1 current", "v0.8.3"])
    tabs.last.click()
    press(page, "Make current")
    expect(tabs).to_have_text(["v1.9.1", "v0.8.3 current"])
    for url in (
        f"/sources/{name}/",
        "/",
        "/?search=widget",
        f"/kinds/{name}/v1.9.1/example.com/v1/Widget/",
        f"/fields/?source={name}",
    ):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, url


@pytest.mark.parametrize("width", [1280, 1600])
def test_the_grids_headings_stay_in_view(page, width):
    page.set_viewport_size({"width": width, "height": 657})
    page.goto("/sources/kubernetes/")
    page.locator(".grid tbody tr").last.scroll_into_view_if_needed()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.locator(".grid thead th").first).to_be_in_viewport()
