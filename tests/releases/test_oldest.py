"""`check` and `preview` on several releases."""

import pytest

from schemas.apiserver.crd.validation import CrdCheck
from schemas.apiserver.release import RELEASES, Release, in_words, parse_releases
from schemas.check.crds import check_crd, check_files
from schemas.documents import Document, write_yaml
from schemas.generators.options import PreviewOptions
from schemas.generators.verdicts import with_verdicts
from tests.apiserver.crd.building import field, ruled, selectable
from tests.conformance.releases import recording
from tests.conformance.releases.suites import SUITES
from tests.generators.advice.cases import go_file
from tests.generators.previews import only, preview
from tests.releases.cases import CRDS
from tests.samples import STRING, codes, inputs


def checked(made, releases="", strict=False):
    files = inputs({"crd.yaml": write_yaml(made)})
    return check_files(files, strict, releases=parse_releases(releases))


def accepting(support):
    return in_words(release for release, accepts in support.items() if accepts)


def test_one_check_tells_what_each_real_server_said():
    recorded = {release: recording.read("crds", release) for release in RELEASES}
    for name, made in SUITES["crds"].written.items():
        verdict = check_crd(Document(made, ""), with_oldest=True)
        assert verdict.releases == {x: recorded[x][name]["accepted"] for x in RELEASES}, name


def test_the_rule_that_needs_a_release_is_named_at_its_line():
    result = checked(CRDS["semver"])
    (finding,) = result.results[0].findings
    assert (finding.code.name, finding.severity) == ("crd-needs-release", "info")
    assert finding.message.startswith("The CRD needs Kubernetes 1.34. On 1.29 to 1.33: ")
    assert "the semver library" in finding.message
    assert "isSemver(self)" in write_yaml(CRDS["semver"]).splitlines()[finding.line - 1]
    written = result.to_json()
    assert (written["passed"], written["results"][0]["oldest"]) == (True, "1.34")
    assert list(written["results"][0]["releases"].values()) == [False] * 5 + [True] * 4


def test_a_crd_must_pass_on_each_release_that_is_named():
    result = checked(CRDS["ip"], "1.30-1.32")
    (finding,) = result.results[0].findings
    assert (finding.severity, finding.message[:9]) == ("error", "On 1.30: ")
    assert result.results[0].oldest == Release(31)
    assert len(result.to_json()["coverage"]["answers_as"]) == 3
    assert checked(CRDS["ip"], "1.31-").results[0].accepted


def test_a_newer_release_that_refuses_is_warned_of():
    (verdict,) = checked(CRDS["default_over_int32"], "1.34").results
    assert verdict.accepted
    assert codes(verdict.findings) == ["crd-refused-by-newer"]
    assert accepting(verdict.releases) == "1.29 to 1.35"


def test_a_field_that_a_release_does_not_know_counts_under_strict_validation():
    made = selectable(".spec.x")
    assert [checked(made, strict=x).results[0].oldest for x in (False, True)] == list(RELEASES[:2])
    assert codes(checked(made, "1.30").results[0].findings) == ["crd-field-dropped"]


@pytest.mark.parametrize(
    ("rule", "expected"), [("self +", False), ("google.protobuf.BoolValue{value: true}", None)]
)
def test_no_release_is_named_for_a_crd_that_is_refused_or_not_judged(rule, expected):
    (verdict,) = checked(field(ruled(STRING, rule))).results
    assert (verdict.oldest, set(verdict.releases.values())) == (None, {expected})


def test_a_crd_that_meets_no_difference_is_checked_once(monkeypatch):
    runs, problems = [], CrdCheck.problems
    monkeypatch.setattr(CrdCheck, "problems", lambda *args: runs.append(1) or problems(*args))
    (verdict,) = checked(field(ruled(STRING | {"default": "a"}, "self != ''"))).results
    assert (verdict.oldest, len(runs)) == (RELEASES[0], 1)


def test_a_bound_outside_the_formats_range_is_warned_of():
    (verdict,) = checked(
        field({"type": "integer", "format": "int32", "maximum": 2**32 - 1})
    ).results
    assert codes(verdict.findings) == ["no-valid-value"]


@pytest.mark.parametrize(
    ("releases", "code"), [("", "crd-needs-release"), ("1.30,1.36", "rule-type")]
)
def test_a_preview_has_the_oldest_release(releases, code):
    marker = '// +kubebuilder:validation:XValidation:rule="isIP(self)"'
    source = go_file(f'type Spec struct {{\n\t{marker}\n\tF string `json:"f"`\n}}\n')
    options = PreviewOptions(kubernetes=parse_releases(releases))
    result = with_verdicts(preview({"types.go": source}, options=options))
    assert "F string" in source.splitlines()[only(result, code).line - 1]
    assert list(result.to_json()["oldest"].values()) == ["1.31"]
    assert list(map(accepting, result.releases.values())) == ["1.31 to 1.37"]
