import re

from playwright.sync_api import expect

from schemas.documents import write_yaml
from tests.browser.editing import write
from tests.environment import ROOT
from tests.samples import STRING, WIDGET, crd, crd_yaml, obj, of_kind, ref

NARROWER = WIDGET.replace("enum: [fast, slow]", "enum: [fast]")
MANIFEST = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {mode: slow}\n"


def choose(page, selector, **texts):
    files = [
        {"name": f"{name}.yaml", "mimeType": "text/yaml", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    page.locator(selector).set_input_files(files)


def compare(page, old, new):
    page.goto("/compare/")
    expect(page.locator(".empty")).to_be_visible()
    choose(page, "#old-open", crd=old)
    choose(page, "#new-open", crd=new)
    return page.locator("#findings [role=status]")


def downloaded(page, name):
    with page.expect_download() as saved:
        page.get_by_role("button", name=name).click()
    return saved.value.path().read_text()


def test_accepted_changes_fill_their_tab_and_add_up(page):
    status = compare(page, WIDGET, NARROWER)
    page.get_by_text("Try your manifests").click()
    choose(page, "#open", mine=MANIFEST)
    expect(page.locator("#findings")).to_contain_text("Of 1: 1 refused")
    first = downloaded(page, "As changes to accept") + "  reason: Nobody is slow.\n"
    choose(page, "#open", accepted=first)
    expect(status).to_have_text("0 breaking, 1 accepted")
    expect(page.locator("#file-tabs button")).to_have_text(["accepted.yaml", "mine.yaml"])
    choose(page, "#new-open", crd=NARROWER.replace("default: 3", "default: 4"))
    both = downloaded(page, "As changes to accept")
    assert both.startswith(first) and "default-changed" in both
    choose(page, "#open", accepted=both)
    expect(status).to_have_text("0 breaking, 2 accepted")


def test_a_sides_files_stay_while_a_release_is_chosen(page):
    status = compare(page, WIDGET, NARROWER)
    expect(status).to_have_text("1 breaking")
    page.locator("#old").select_option("1.36")
    expect(page.locator("#findings")).to_contain_text("kind-removed")
    page.reload()
    expect(page.locator("#old")).to_have_value("1.36")
    page.locator("#old").select_option("")
    expect(status).to_have_text("1 breaking")


def test_what_is_hidden_unread_or_refused_is_never_green(page):
    status = compare(page, WIDGET, NARROWER)
    page.get_by_label("Category").select_option("merge")
    expect(status).to_contain_text("hides 1 breaking")
    expect(status).not_to_have_class("accepted")
    page.get_by_role("button", name="Show the 1 hidden").click()
    expect(status).to_have_text("1 breaking")

    choose(page, "#new-open", crd=WIDGET.replace("[port, protocol]", "[nmae]", 1))
    expect(page.locator(".changes").first).to_contain_text(re.compile("crd-refused.*nmae", re.S))

    choose(page, "#old-open", more=crd_yaml())
    choose(page, "#new-open", crd=WIDGET, more="a: 1\nspec: [\n")
    expect(status).to_contain_text("No verdict")
    expect(status).to_have_class("refused")
    expect(page.locator(".coverage")).to_contain_text("Not all was judged")


def test_a_syntax_error_marks_its_own_side(page):
    compare(page, WIDGET, "a: 1\n b: 2\n")
    expect(page.locator("#new-editor .ace_error")).to_have_count(1)
    expect(page.locator("#old-editor .ace_error")).to_have_count(0)
    choose(page, "#new-open", crd=f"a: 1\n b: 2\n---\n{WIDGET}")
    expect(page.locator("#findings [role=status]")).to_contain_text("No verdict")
    expect(page.locator("#new-editor .ace_error")).to_have_count(1)
    expect(page.locator("#old-editor .ace_error")).to_have_count(0)
    page.locator(".findings button.place").first.click()
    expect(page.locator("#new-editor textarea")).to_be_focused()


def test_every_breaking_change_and_place_can_be_reached(page):
    def api(most, **lid):
        limits = {f"f{n}": STRING | {"maxLength": most + n} for n in range(120)}
        kinds = {"Pot": obj(a=ref("Lid"), b=ref("Lid"), **limits), "Pan": obj(c=ref("Lid"))}
        named = {name: of_kind(name, schema) for name, schema in kinds.items()}
        return write_yaml({"swagger": "2.0", "definitions": named | {"Lid": obj(x=STRING, **lid)}})

    expect(compare(page, api(500, knob=STRING), api(1))).to_have_text("121 breaking")
    expect(page.locator(".entry")).to_have_count(121)
    page.get_by_text("Also at 2 other places").click()
    markdown = downloaded(page, "Download as Markdown")
    for path in ("a.knob", "b.knob", "c.knob", "f119"):
        expect(page.locator(".entry code", has_text=path)).to_be_visible()
        assert f"`{path}`" in markdown


def test_a_link_is_read_as_the_api_reads_it(page, site):
    query = "old=v1.28&new=kubernetes@1.36&kind=ingress&only=merge&only=fields&descriptions=1"
    page.goto(f"/compare/?{query}")
    count = site.json(f"/api/v1/diff/?{query}")["summary"]["breaking"]
    expect(page.locator("#findings [role=status]")).to_contain_text(f"{count} breaking")
    expect(page.locator("#old")).to_have_value("1.28")
    expect(page.get_by_label("Descriptions too")).to_be_checked()
    expect(page).to_have_url(re.compile("only=merge&only=fields&descriptions=true"))
    page.goto("/compare/?old=nowhere&new=1.36")
    expect(page.locator("#findings")).to_contain_text("nowhere")


def test_pasted_go_is_previewed_and_the_catalog_says_that_it_has_no_copy(page):
    models = (ROOT / "examples/types.go").read_text(encoding="utf-8")
    models = models.replace("example.com", "rare.example.com")
    page.goto("/compare/")
    expect(page.locator(".empty")).to_be_visible()
    write(page, models.replace('json:"spec', 'json:"wanted'), "#new-editor")
    expect(page.locator(".empty")).to_contain_text("The catalog has no copy of Release")
    write(page, models, "#old-editor")
    expect(page.locator("#findings")).to_contain_text("field-removed")
    expect(page.locator(".entry button.place").first).to_contain_text("new.yaml:")


def test_a_removed_field_leads_to_the_old_group_and_its_history(page, site):
    for release, each in enumerate((crd("Oar", "old.io", a=STRING), crd("Oar", "new.io")), 1):
        site.json("/api/v1/sources/", {"name": "oars", "release": str(release), "files": each})
    page.goto("/compare/?old=oars@1&new=oars@2")
    page.locator(".entry a.mono").click()
    expect(page.locator("#panel h2")).to_have_text("a")
    expect(page.locator("#panel")).to_contain_text("old.io/v1 is gone, and new.io/v1 lacks it")


def test_history_shows_a_changed_default(page, site):
    for release in "12":
        files = crd("Mast", a=STRING | {"default": f"size-{release}"})
        site.json("/api/v1/sources/", {"name": "masts", "release": release, "files": files})
    page.goto("/kinds/masts/2/example.com/v1/Mast/?path=a")
    expect(page.locator("#panel")).to_contain_text('default changes from "size-1" to "size-2"')


def test_options_for_models_and_examples_survive_a_reload(page):
    models = (ROOT / "examples/types.go").read_text(encoding="utf-8")
    page.goto("/compare/")
    expect(page.locator(".empty")).to_be_visible()
    write(page, models, "#old-editor")
    write(page, models.replace('json:"spec', 'json:"wanted'), "#new-editor")
    page.get_by_label("Examples").check()
    page.get_by_text("Options for Go and Python").click()
    page.get_by_label("API group").fill("other.example.org")
    page.locator("#patch").fill("- {op: replace, path: /spec/versions/0/name, value: v7}")
    expect(page.locator(".entry pre").first).to_contain_text("apiVersion: other.example.org/v7")
    page.reload()
    expect(page.get_by_label("API group")).to_be_visible()
    expect(page.locator(".entry pre").first).to_contain_text("apiVersion: other.example.org/v7")
    assert '"ruleId": "field-removed"' in downloaded(page, "As SARIF")


def test_the_gate_on_manifests_decides_the_verdict(page):
    status = compare(page, WIDGET, NARROWER)
    page.get_by_text("Try your manifests").click()
    choose(page, "#open", mine=MANIFEST.replace("slow", "fast"))
    page.get_by_label("Fail on").select_option("manifests")
    expect(status).to_contain_text("The upgrade harms none of 1 object tried")
    expect(status).to_have_class("accepted")
    choose(page, "#open", mine=MANIFEST)
    expect(status).to_contain_text("The upgrade harms 1 of 1 object tried")
    assert "<failure" in downloaded(page, "As JUnit")


def test_a_folder_of_manifests_is_judged_and_a_harmed_file_opens(page, tmp_path):
    (tmp_path / "apps").mkdir()
    for count in range(14):
        (tmp_path / f"apps/{count}.yaml").write_text(MANIFEST.replace("slow", "fast"))
    (tmp_path / "apps/slow.yaml").write_text(MANIFEST)
    (tmp_path / "settings.yaml").write_text("no: manifest\n")
    status = compare(page, WIDGET, NARROWER)
    page.get_by_text("Try your manifests").click()
    page.get_by_label("Fail on").select_option("manifests")
    page.locator("#open-folder").set_input_files(tmp_path)
    expect(status).to_contain_text("The upgrade harms 1 of 15 objects tried")
    page.get_by_role("button", name="apps/slow.yaml:1").click()
    expect(page.locator("#editor")).to_contain_text("mode: slow")
