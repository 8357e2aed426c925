"""The Merge and Export pages lose no text, act on no stale result, and put the verdict first."""

import pytest
from playwright.sync_api import expect

from schemas.documents import write_yaml
from tests.browser.editing import unreachable, write
from tests.browser.links import share_fragment
from tests.browser.looks import assert_looks_right
from tests.merge.test_engines import TCP, UDP, manifest, pod, widget
from tests.samples import STRING, WIDGET, crd_yaml, obj

PAIR = {"base": write_yaml(widget(ports=[TCP, UDP])), "patch": write_yaml(widget(ports=[UDP]))}
STRINGS = {"type": "array", "items": STRING}


def opened(page, path, state):
    page.goto(path + share_fragment(state))
    expect(page.locator("#outcome")).to_be_attached()
    return settled(page)


def settled(page):
    expect(page.locator("#findings")).not_to_have_attribute("aria-busy", "true")
    return page.locator("#findings")


def editor_text(page):
    return page.evaluate("ace.edit('editor').getValue()")


def downloaded(page, control="#download"):
    with page.expect_download() as saved:
        page.locator(control).click()
    return saved.value.path().read_text()


def upload(name, text):
    return {"name": name, "mimeType": "text/yaml", "buffer": text.encode()}


def test_a_summary_leads_to_each_loss_and_a_bad_key_leaves_the_results(page):
    opened(page, "/merge/", PAIR | {"schema": WIDGET})
    summary = page.get_by_role("navigation", name="Summary")
    expect(summary).to_be_in_viewport(ratio=1)
    expect(summary.locator("li").first).to_contain_text("kustomize loses 1 spec.ports[0]")
    expect(page.locator(".coverage summary")).to_contain_text("Schemas from schema")
    assert_looks_right(page)
    summary.get_by_role("link", name="JSON merge patch").click()
    expect(page.locator("[data-engine=merge-patch] .cause")).to_be_in_viewport()
    page.get_by_label("Merge keys").fill("Widget:spec.por")
    expect(summary).to_contain_text("lacks a merge key")
    expect(page.locator(".cards .listing")).to_have_count(4)


def test_what_is_stored_is_shown_and_broken_input_is_never_green(page):
    state = PAIR | {"patch": write_yaml(widget(size=None)), "schema": WIDGET}
    opened(page, "/merge/", state)
    expect(page.locator("[data-engine=merge-patch] ins")).to_have_text("  size: 3default")
    maps = dict.fromkeys(("base", "patch"), write_yaml(manifest("ConfigMap", "v1")))
    opened(page, "/merge/", maps | {"schema": f"{WIDGET}---\na: ["})
    expect(page.locator("#findings > .findings .error").first).to_contain_text("schema.yaml:")
    expect(page.locator("#findings .good")).to_have_count(0)
    page.get_by_role("button", name="openapi.yaml").click()
    page.locator("#patch-open").set_input_files(upload("openapi.json", ""))
    expect(page.locator("#findings")).to_contain_text("The openapi file is empty")


@pytest.mark.parametrize("place", ["catalog", "base"])
def test_the_link_gives_the_file_that_gave_the_result(page, site, place):
    kind = f"From{place}"
    crd, item = crd_yaml(kind, hosts=STRINGS), manifest(kind, "example.com/v1")
    base, patch = (write_yaml(item | {"hosts": [host]}) for host in "ab")
    if place == "catalog":
        site.json("/api/v1/sources/", {"name": "hosts", "files": {"crd.yaml": crd}})
    state = {"base": f"{crd}---\n{base}" if place == "base" else base, "patch": patch}
    opened(page, "/merge/", state | {"merge_key": [f"{kind}:hosts"]})
    expect(page.locator("[data-engine=kustomize-export]")).to_contain_text("loses nothing")
    page.get_by_role("link", name="Get the file for your kustomization").click()
    again = state | {"engine": "kustomize", "openapi": downloaded(page)}
    assert site.json("/api/v1/merge/", again)["object"]["hosts"] == ["b", "a"]


def test_typed_text_survives_an_example_and_the_other_tab(page):
    opened(page, "/merge/", PAIR)
    write(page, "mine: 1")
    page.get_by_label("Examples").select_option("A JSON patch")
    page.get_by_role("button", name="Undo").click()
    assert editor_text(page) == "mine: 1"
    page.get_by_role("link", name="Field managers").click()
    expect(page.locator("#steps li")).to_have_count(4)
    page.get_by_role("link", name="Base and patch").click()
    expect(page.locator("#editor")).to_contain_text("mine: 1")


def test_steps_are_added_and_removed_one_at_a_time_and_undone(page):
    page.goto("/merge/managers/")
    steps = page.locator("#steps li")
    expect(steps).to_have_count(4)
    first = editor_text(page)
    write(page, "mine: 1")
    page.get_by_role("button", name="Add a step").click()
    page.get_by_role("button", name="Remove").first.dblclick()
    expect(steps).to_have_count(4)
    page.keyboard.press("ControlOrMeta+Z")
    expect(steps).to_have_count(5)
    page.keyboard.press("ControlOrMeta+Z")
    expect(steps).to_have_count(4)
    assert editor_text(page) == "mine: 1"
    page.keyboard.press("ControlOrMeta+Z")
    assert editor_text(page) == first


def test_owners_stay_in_view_and_reasons_are_true(page):
    mine = pod(containers=[{"name": "a", "image": "registry.example.com/" + "x" * 200}])
    live = mine | {"metadata": {"name": "a", "uid": "1", "labels": {"a": "b"}}}
    steps = [
        {"manager": "helm", "object": write_yaml(live)},
        {"manager": "ci", "object": write_yaml(mine), "operation": "update"},
    ]
    opened(page, "/merge/managers/", {"steps": steps})
    expect(page.locator(".cards h2").first).to_contain_text("1. The live object")
    expect(page.locator(".cards .cause")).to_contain_text("ci's update leaves it out")
    assert_looks_right(page)
    listing = page.locator(".listing").first
    assert listing.evaluate("(each) => each.scrollWidth <= each.clientWidth")
    expect(listing.locator("i").last).to_have_text("helm")


def test_refusals_are_in_the_pages_words(page):
    steps = [{"manager": "", "object": PAIR["base"]}]
    expect(opened(page, "/merge/managers/", {"steps": steps})).to_contain_text("Step 1: Manager is")
    expect(opened(page, "/merge/", {"base": ""})).to_contain_text("Paste an object into base.yaml")


def test_files_are_added_and_keyless_lists_offered(page):
    page.goto("/exports/kustomize/")
    expect(page.locator(".empty")).to_be_visible()
    rules = {"type": "array", "items": obj(id=STRING) | {"required": ["id"]}}
    page.locator("#open").set_input_files(upload("a.yaml", WIDGET))
    page.locator("#open").set_input_files(upload("b.yaml", crd_yaml(rules=rules)))
    expect(page.locator("#file-tabs button")).to_have_text(["a.yaml", "b.yaml"])
    page.locator("#merge-keys").fill("Other:spec.items=name")
    expect(page.locator("#findings .error")).to_contain_text("No kind is named Other")
    page.locator("#keyless").get_by_role("button", name="id", exact=True).click()
    expect(page.locator("#merge-keys")).to_have_value("Other:spec.items=name\nGadget:rules=id")
    text = downloaded(page)
    assert "Widget" in text
    assert '"x-kubernetes-patch-merge-key":"id"' in text
    assert_looks_right(page)
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#file-tabs button")).to_have_text(["a.yaml"])


def test_download_waits_for_the_text_and_a_refused_crd_gives_no_file(page):
    opened(page, "/exports/kustomize/", {"schema": WIDGET})
    write(page, crd_yaml("Latest", hosts=STRINGS))
    assert "Latest" in downloaded(page)
    with unreachable(page, "**/exports/kustomize/result/"):
        write(page, crd_yaml("Retried", hosts=STRINGS))
        expect(page.locator("#offline")).to_be_visible()
    assert "Retried" in downloaded(page)
    write(page, WIDGET.replace("[port, protocol]", "[nmae]"))
    expect(page.locator("#findings .error").first).to_contain_text("nmae")
    expect(page.locator("#download")).to_have_count(0)


def test_the_patch_tables_link_is_read_as_the_api_reads_it(page):
    page.goto("/exports/patch-table/?kubernetes=v1.28&verify=false&list_kinds=0&kustomize_refs=on")
    ticked = page.locator("form :checked[type=checkbox]")
    assert ticked.evaluate_all("(all) => all.map(({name}) => name)") == [
        "kubernetes",
        "kustomize_refs",
    ]
    expect(page.get_by_label("1.28", exact=True)).to_be_checked()
    page.get_by_label("1.27", exact=True).check()
    newest = downloaded(page, "#table .button")
    expect(page.locator("#table")).to_contain_text("The table follows Kubernetes 1.28")
    with unreachable(page, "**/exports/patch-table/?*"):
        page.get_by_label("Where they differ").select_option("1.27")
        expect(page.locator("#offline")).to_be_visible()
    assert downloaded(page, "#table .button") != newest
    expect(page.locator("#table")).not_to_contain_text("The table follows Kubernetes 1.28")
    page.reload()
    expect(page.get_by_label("Where they differ")).to_have_value("1.27")


def test_a_link_may_name_several_sources(page, site):
    for name in ("Left", "Right"):
        site.json("/api/v1/sources/", {"name": name.lower(), "files": {"c.yaml": crd_yaml(name)}})
    page.goto("/exports/kustomize/?source=left&source=right")
    text = downloaded(page)
    assert ("v1.Left" in text, "v1.Right" in text) == (True, True)
