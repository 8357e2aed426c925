"""`--format sarif` and `github`, as GitHub's documentation asks for them."""

import pytest

from schemas import reports
from schemas.codes import BAD_ARGUMENT
from schemas.documents.codes import KEY_RETYPED
from scripts.findings_doc import codes_by_area
from tests.samples import WIDGET

BROKEN = WIDGET.replace("scope: Namespaced", "scope: Nowhere")


def places(log):
    return [each["locations"][0]["physicalLocation"] for each in log["runs"][0]["results"]]


@pytest.mark.parametrize("line", ["diff 1.35 1.36", "check empty.yaml", "check --no-such-option"])
def test_every_result_has_a_file_and_a_line(cli, tmp_path, line):
    (tmp_path / "empty.yaml").write_text("a: 1")
    found = places(cli(f"{line} --format sarif").json)
    assert found
    assert all(each["artifactLocation"]["uri"] and each["region"]["startLine"] for each in found)


def test_every_rule_has_the_three_texts_within_their_length():
    findings = [code.at("a").to_json() for codes in codes_by_area().values() for code in codes]
    rules = reports.sarif_log(findings)["runs"][0]["tool"]["driver"]["rules"]
    assert len(rules) == len(findings)
    for rule in rules:
        for key in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[key]["text"]) <= 1024, rule["id"]


@pytest.mark.parametrize("given", ["a.yaml", "./a.yaml", "../crds/a.yaml", "{}/a.yaml", "."])
def test_paths_start_at_the_repositorys_root(cli, tmp_path, monkeypatch, given):
    (tmp_path / ".git").mkdir()
    (folder := tmp_path / "config/crds").mkdir(parents=True)
    (folder / "a.yaml").write_text(BROKEN)
    monkeypatch.chdir(folder)
    line = f"check {given.format(folder)} --format"
    uris = {each["artifactLocation"]["uri"] for each in places(cli(f"{line} sarif").json)}
    assert uris == {"config/crds/a.yaml"}
    assert "::error file=config/crds/a.yaml," in cli(f"{line} github").out


def test_past_githubs_limit_the_most_severe_are_kept(monkeypatch):
    monkeypatch.setattr(reports, "SARIF_RESULTS", 2)
    findings = [code.at("a").to_json() for code in (KEY_RETYPED, KEY_RETYPED, BAD_ARGUMENT)]
    (run,) = reports.sarif_log(findings)["runs"]
    assert [each["level"] for each in run["results"]] == ["error", "warning"]
    assert "2 most severe of 3" in str(run["invocations"])
