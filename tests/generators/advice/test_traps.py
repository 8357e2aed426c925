"""Each trap gets its finding, and each fix removes it. tests/conformance asks the real tools."""

import pytest

from schemas.findings import Code
from schemas.fixes import apply_fix
from schemas.generators.advice import codes
from tests.generators.advice.cases import (
    GALLERY,
    GO,
    PYTHON,
    advice,
    codes_of,
    fixed,
    fixes_on_line,
)

CASES = GO + PYTHON
# What the author meant cannot be told from the source.
WITHOUT_A_FIX = {"copy_skipped_function", "copy_unexported_struct", "lookahead", "crossed_bounds"}


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_case_gets_its_findings_and_no_others(case):
    findings = advice(case.files)
    assert codes_of(case.files) == sorted(case.codes), [each.message for each in findings]
    for finding in findings:
        assert finding.file == case.file
        assert finding.line
        fixes = fixes_on_line(finding, findings)
        assert bool(fixes) is (case.name not in WITHOUT_A_FIX), finding.message


@pytest.mark.parametrize("case", CASES + GALLERY, ids=str)
def test_no_fix_is_listed_twice_on_a_line(case):
    offered = [(each.line, fix) for each in advice(case.files) for fix in each.fixes]
    assert len(offered) == len(set(offered))


def test_every_code_has_a_case():
    declared = {each.name for each in vars(codes).values() if isinstance(each, Code)}
    assert declared - {codes.FIXES_WITHHELD.name} <= {code for case in CASES for code in case.codes}


@pytest.mark.parametrize("case", CASES + GALLERY, ids=str)
def test_each_fix_removes_its_finding_and_leads_to_a_sound_source(case):
    for finding in advice(case.files):
        for fix in finding.fixes:
            after = advice(apply_fix(case.files, fix))
            said = [(each.path, each.message) for each in after]
            assert (finding.path, finding.message) not in said, fix.title
    assert all(each.text != case.text for each in fixed(case))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_file_saved_on_windows_gets_the_same_fixes_in_its_own_line_ends(case):
    def saved(text):
        return "\ufeff" + text.rstrip("\n").replace("\n", "\r\n")

    def results(files):
        return [apply_fix(files, fix)[case.file] for each in advice(files) for fix in each.fixes]

    theirs = [text.removesuffix("\r\n") for text in results({case.file: saved(case.text)})]
    assert theirs == [saved(text) for text in results(case.files)]
