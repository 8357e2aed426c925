import zipfile

from playwright.sync_api import expect

from tests.browser.editing import downloaded, open_files, settle, text_in
from tests.review.projects import SAMPLE, SIZE, TYPES, UNSETTABLE, kubebuilder, sample, types

COLUMN = '// +kubebuilder:printcolumn:name=Size,type=integer,JSONPath=".spec.szie"\n'


def drop_folder(page, folder):
    """A script cannot make a dropped folder, but Chromium can."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 400, "data": data})


def test_a_folder_is_reviewed_against_an_archive_and_a_proof_opens_as_a_dry_run(page, tmp_path):
    for name, text in (kubebuilder(SIZE.replace("9", "5")) | {SAMPLE: sample(size=7)}).items():
        (tmp_path / "now" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "now" / name).write_text(text)
    with zipfile.ZipFile(tmp_path / "before.zip", "w") as archive:
        for name, text in kubebuilder().items():
            archive.writestr(f"operator/{name}", text)
    page.goto("/review/")
    settle(page)
    drop_folder(page, tmp_path / "now")
    expect(page.locator("#verdict")).to_contain_text("1 error in 1 CRD and 1 sample")
    expect(page.locator("#file-tabs button")).to_have_count(4)
    page.locator("#findings").get_by_role("button", name=SAMPLE).click()
    assert "size: 7" in text_in(page)
    page.locator("#open-base-folder").set_input_files(tmp_path / "now")
    expect(page.locator("#verdict")).to_contain_text("No new error")
    page.locator("#open-base").set_input_files(tmp_path / "before.zip")
    expect(page.locator("#verdict")).to_contain_text("1 breaking change")
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("1 breaking change")
    settle(page)
    page.get_by_role("button", name="Open the proof in Dry run").click()
    page.wait_for_url("**/dry-run/*")
    expect(page.locator("#findings")).to_contain_text("is not valid")
    assert "kind: Widget" in text_in(page)


def test_safe_fixes_are_applied_and_undone(page):
    source = types(SIZE + UNSETTABLE).replace("type Widget", f"{COLUMN}type Widget")
    page.goto("/review/")
    settle(page)
    open_files(page, {TYPES.rpartition("/")[2]: source})
    expect(page.locator("#verdict")).to_contain_text("2 warnings in 1 CRD.")
    settle(page)
    page.get_by_role("button", name="Apply 1 safe fix").click()
    expect(page.locator("#verdict")).to_contain_text("1 warning in 1 CRD.")
    assert text_in(page) == source.replace("szie", "size")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#verdict")).to_contain_text("2 warnings")


def test_a_dropped_folders_project_file_counts_and_junit_is_saved(page, tmp_path):
    ignore = '[[ignore]]\ncode = "no-valid-value"\nreason = "Nobody sets it."\n'
    for name, text in (kubebuilder(SIZE + UNSETTABLE) | {"crd-explorer.toml": ignore}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    page.goto("/review/")
    settle(page)
    drop_folder(page, tmp_path)
    expect(page.locator("#verdict")).to_contain_text("Not listed: 1 ignored.")
    report = downloaded(page, page.get_by_role("button", name="Save as JUnit"))
    assert f'<testcase name="{SAMPLE}"' in report
