from playwright.sync_api import expect

from schemas.documents import write_yaml, write_yaml_documents
from tests.browser.editing import write
from tests.browser.links import share_fragment
from tests.samples import STRING, WIDGET, crd_yaml


def marked(page, editor, class_name):
    script = """([id, name]) => {
        const { session } = ace.edit(id);
        const markers = Object.values(session.getMarkers()).filter(({ clazz }) => clazz === name);
        return markers.map(({ range }) => session.getTextRange(range));
    }"""
    return page.evaluate(script, [editor, class_name])


def test_pruned_text_is_struck_out_defaults_are_marked_and_strict_refuses(page):
    page.goto("/dry-run/")
    expect(page.locator("#findings")).to_contain_text("is not valid")
    assert marked(page, "editor", "pruned") == [
        *("intreval: 5m", "apiVersion: v1", "kind: ConfigMap", "data:", "colour: blue")
    ]
    assert marked(page, "stored", "defaulted") == ["replicas: 1"]
    expect(page.locator("#editor .pruned").first).to_be_visible()
    expect(page.locator("#editor .ace_error").first).to_be_visible()
    page.get_by_label("Strict").uncheck()
    expect(page.locator("#findings")).to_contain_text("is valid")
    page.reload()
    expect(page.locator("#findings")).to_contain_text("is valid")


def test_a_syntax_error_is_in_the_gutter(page):
    page.goto("/dry-run/")
    expect(page.locator("#stored")).to_contain_text("Bundle")
    write(page, "a: 1\nb: }")
    expect(page.locator("#editor .ace_error")).to_have_count(1)
    expect(page.locator("#stale")).to_be_visible()


def test_an_imported_kind_shows_its_verdict_and_opens_a_valid_sample(page, site):
    site.json("/api/v1/sources/", {"name": "tried", "text": WIDGET})
    page.goto("/kinds/tried/default/example.com/v1/Widget/")
    expect(page.locator("#verdict")).to_contain_text("is accepted")
    page.get_by_role("link", name="Try it in a dry run").click()
    expect(page.locator("#findings h3")).to_contain_text("is valid")
    expect(page.locator("#editor")).to_contain_text("kind: Widget")


def test_a_preview_opens_a_valid_sample(page):
    page.goto("/preview/")
    page.get_by_role("button", name="Dry run").click()
    expect(page.locator("#findings h3")).to_contain_text("is valid")
    expect(page.locator("#findings h3")).to_contain_text("Backup")


def test_the_check_page_gives_errors_a_chart_and_the_converted_crd(page):
    page.goto("/check/")
    expect(page.locator("#findings")).to_contain_text("Paste or open")
    write(page, WIDGET.replace("apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"))
    expect(page.locator(".verdict summary").first).to_contain_text("is refused")
    expect(page.locator(".chart progress").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    write(page, download.value.path().read_text(encoding="utf-8"))
    expect(page.locator(".verdict summary").first).to_contain_text("is accepted")


def opened(page, route, **state):
    page.goto(f"/{route}/{share_fragment(state)}")
    return page.locator("#findings")


def gadget(name="a", **fields):
    return {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": name}, **fields}


def test_check_is_strict_and_a_link_from_before_that_is_not(page):
    misspelt = WIDGET.replace("minimum", "minimun")
    page.goto("/check/")
    write(page, misspelt)
    expect(page.locator("#findings")).to_contain_text("is refused")
    page.get_by_label("Strict").uncheck()
    expect(page.locator("#findings")).to_contain_text("is accepted")
    page.get_by_label("Strict").check()
    expect(page.locator("#findings")).to_contain_text("is refused")
    expect(opened(page, "check", files={"crd.yaml": misspelt})).to_contain_text("is accepted")
    state = {"text": write_yaml(gadget(b=1)), "schema": crd_yaml(), "source": "", "strict": False}
    expect(opened(page, "dry-run", **state)).to_contain_text("is valid")


def test_a_summary_leads_to_the_one_refusal_among_the_files_opened(page):
    page.goto("/check/")
    texts = [crd_yaml(f"Kind{n}", a={} if n == 14 else STRING) for n in range(15)]
    files = [
        {"name": f"{n}.yaml", "mimeType": "text/yaml", "buffer": text.encode()}
        for n, text in enumerate(texts)
    ]
    page.locator("#open").set_input_files(files[:5])
    expect(page.locator(".summary")).to_contain_text("5 CRDs")
    page.locator("#open").set_input_files(files[5:])
    expect(page.locator(".summary")).to_contain_text("15 CRDs: 1 refused, 14 accepted")
    expect(page.locator(".summary")).to_be_in_viewport()
    page.locator(".summary").get_by_role("link", name="kind14s.example.com").click()
    expect(page.locator("#result-15 .findings")).to_be_in_viewport()


def test_a_summary_leads_to_the_one_object_that_is_not_valid(page):
    text = write_yaml_documents(gadget(f"n{n}", a=1 if n == 29 else "") for n in range(30))
    findings = opened(page, "dry-run", text=text, schema=crd_yaml(a=STRING), strict=True)
    expect(findings.locator(".summary")).to_contain_text("30 objects: 1 not valid, 29 valid")
    findings.get_by_role("link", name="Gadget n29").click()
    expect(page.locator("#result-30")).to_be_in_viewport()


def test_a_misspelt_kind_is_shown_at_its_line_and_nothing_is_green(page):
    second = crd_yaml("Other").replace("CustomResourceDefinition", "CustomResourceDefintion")
    findings = opened(page, "check", files={"crd.yaml": f"{second}---\n{crd_yaml()}"})
    expect(findings.locator("li.warning").first).to_contain_text("crd.yaml:2")
    expect(findings).to_contain_text("Not all was judged")
    expect(findings.locator(".accepted")).to_have_count(0)


def test_a_dry_run_says_what_became_of_the_schema_that_was_typed(page, site):
    site.json("/api/v1/sources/", {"name": "rivals", "text": crd_yaml("Rival")})
    text = write_yaml(gadget(kind="Rival"))
    findings = opened(page, "dry-run", text=text, schema=crd_yaml("Rival", group="exmaple.com"))
    expect(findings).to_contain_text("schema.yaml went unused")
    expect(findings.locator("h3")).to_contain_text("by rivals@default")
    misspelt = crd_yaml("Rival", a=STRING | {"x-kubernetes-validation": []})
    findings = opened(page, "dry-run", text=text, schema=misspelt)
    expect(findings.locator("li.warning").first).to_contain_text(
        "Did you mean x-kubernetes-validations?"
    )


def test_a_dry_run_shows_create_or_update_and_how_to_try_the_other(page):
    schema = crd_yaml(a=STRING | {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]})
    text = write_yaml(gadget(a="x"))
    findings = opened(page, "dry-run", text=text, schema=schema)
    expect(findings.locator("h3")).to_contain_text("as a create")
    expect(findings).to_contain_text("put the stored object in old.yaml")
    expect(findings).to_contain_text("the rules that compare with oldSelf do not run")
    findings = opened(page, "dry-run", text=text, schema=schema, old=text)
    expect(findings.locator("h3")).to_contain_text("as an update")
    expect(findings).to_contain_text("To try a create, empty old.yaml")


def test_the_examples_go_advice_is_for_a_lists_items(page):
    page.goto("/dry-run/")
    advice = page.locator("#findings li", has_text="spec.manifests[0].kind")
    expect(advice).to_contain_text("+kubebuilder:validation:items:XEmbeddedResource")
