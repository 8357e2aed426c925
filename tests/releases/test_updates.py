"""`check --old` and `diff`, beyond the updates that real servers have judged."""

import pytest

from schemas.apiserver.release import Release
from schemas.check.crds import check_files
from schemas.diff.comparing import CompareOptions, compare
from schemas.diff.side_files import side_of_files
from schemas.generators.options import PreviewOptions
from tests.apiserver.crd.building import changed, field, names, protected, spec
from tests.conformance.releases.updates import as_live
from tests.releases.cases import CRDS, MOVED_UPDATES, UPDATES
from tests.samples import STRING, codes, crd, inputs


def verdict(old, new):
    return check_files(inputs({"new.json": new}), old=inputs({"old.json": old})).results[0]


def compared(old, new, minor=36):
    sides = (side_of_files(inputs({"crd.json": each}), PreviewOptions()) for each in (old, new))
    return compare(*sides, CompareOptions(releases=(Release(minor),)))


def breaking(comparison):
    return [each.code.name for each in comparison.changes if each.breaking]


def test_an_unserved_version_that_is_still_stored_cannot_be_dropped():
    *history, new = UPDATES["unserved_stored_version_dropped"]
    (finding,) = verdict(as_live(*history), new).findings
    assert (finding.code.name, finding.server_path) == (
        "crd-stored-version",
        "status.storedVersions[0]",
    )
    assert breaking(compared(as_live(*history), new)) == ["version-removed"]
    migrated = as_live(history[-1])
    assert verdict(migrated, new).accepted
    assert breaking(compared(migrated, new)) == []


def test_a_short_name_that_is_the_singular_is_not_accepted_in_an_update():
    old, new = UPDATES["short_name_is_the_singular"]
    result = verdict(old, new)
    assert (result.accepted, result.is_update) == (True, True)
    assert codes(result.findings) == ["crd-names-not-accepted"]
    assert "crd-names-not-accepted" in codes(compared(old, new).findings)
    assert check_files(inputs({"new.json": new})).results[0].findings == []


def test_installed_crds_keep_their_names():
    other = changed(crd("Gizmo"), "spec", "names", shortNames=["g"])
    new = names(shortNames=["g"])
    assert codes(verdict(other, new).findings) == ["crd-names-taken", "crd-not-installed"]
    assert codes(verdict([other, field(STRING)], new).findings) == ["crd-names-not-accepted"]


def test_diff_reports_an_immutable_field_once():
    assert breaking(compared(*UPDATES["scope"])) == ["scope-changed"]


def test_diff_judges_the_update_on_the_release():
    old, new = UPDATES["new_rule_with_a_library"]
    assert "new-crd-refused" in breaking(compared(old, new, 33))
    assert "new-crd-refused" not in breaking(compared(old, new, 34))
    assert breaking(compared(*MOVED_UPDATES["costly_schema_kept"][1:])) == []
    assert "new-crd-refused" in breaking(compared(*UPDATES["placeholder_bundle_added"]))


def test_diff_calls_a_new_range_breaking_unless_the_bounds_lay_within_it():
    plain, narrow = {"type": "integer"}, {"format": "int32"}
    assert breaking(compared(field(plain), field(plain | narrow))) == ["format-tightened"]
    plain |= {"minimum": 0, "maximum": 9}
    assert breaking(compared(field(plain), field(plain | narrow))) == []


def test_an_old_file_that_no_release_takes_excuses_nothing():
    made = CRDS["includes"]
    assert verdict(made, made).oldest is None
    assert verdict(as_live(made), made).oldest == Release(37)


@pytest.mark.parametrize("made", [spec(preserveUnknownFields=True), protected()])
def test_a_live_crd_keeps_what_only_v1beta1_let_in(made):
    assert verdict(as_live(made), made).accepted
    assert verdict(made, made).refused


def test_an_update_of_a_live_crd_that_is_not_structural_is_not_judged():
    result = verdict(as_live(field({})), field({"description": "Anything."}))
    assert (result.accepted, result.refused) == (False, False)
    assert codes(result.findings) == ["crd-fault-kept"]


@pytest.mark.parametrize("junk", [None, 1, "a", [], [1], {"a": 1}, [{"name": []}]])
@pytest.mark.parametrize("key", ["versions", "names", "group", "conversion", "status"])
def test_a_malformed_old_crd_is_no_crash(key, junk):
    old = as_live(CRDS["sort"])
    old = old | {key: junk} if key == "status" else changed(old, "spec", **{key: junk or 0})
    result = verdict(old, CRDS["sort"])
    assert result.is_update
    assert result.releases[Release(29)] is False
