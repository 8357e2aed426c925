from playwright.sync_api import expect

from tests.browser.editing import write
from tests.repository.objects import CONFIG_MAP, deployment


def test_a_folder_opens_on_its_summary_and_a_finding_leads_to_its_line(page, tmp_path):
    files = {"a.yaml": CONFIG_MAP, "apps/web.yaml": deployment("many"), "notes.yaml": "a: b\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    page.goto("/dry-run/")
    findings = page.locator("#findings")
    expect(findings).to_contain_text("is not valid")
    page.locator("#open-folder").set_input_files(tmp_path)
    expect(findings).to_contain_text("2 objects: 1 not valid, 1 valid")
    expect(findings).to_contain_text("3 files: 2 checked, 1 skipped")
    expect(page.locator("#stored")).to_be_hidden()
    findings.get_by_role("button", name="apps/web.yaml:6").click()
    expect(page.locator("#editor")).to_contain_text("replicas: many")
    write(page, deployment())
    expect(findings).to_contain_text("2 objects: 2 valid")
    page.reload()
    expect(findings).to_contain_text("2 objects: 2 valid")
    page.get_by_role("button", name="Close the folder").click()
    expect(page.locator("#stored")).to_contain_text("Bundle")
