import pytest

from schemas.apiserver.release import (
    MODELLED_RELEASE,
    RELEASES,
    ByRelease,
    Feature,
    Release,
    in_words,
    parse_release,
    parse_releases,
)
from schemas.builtin.releases import DEFAULT_RELEASE
from schemas.findings import InputError


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("", "1.36"),
        ("v1.34.3", "1.34"),
        ("1.35, 1.30,1.35", "1.30, 1.35"),
        (["1.30-1.32", "1.33"], "1.30 to 1.33"),
        ("1.35-", "1.35 to 1.37"),
        ("all", "1.29 to 1.37"),
    ],
)
def test_lists_and_ranges(written, expected):
    assert in_words(parse_releases(written)) == expected


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("latest", "is no Kubernetes release"),
        ("1." + "9" * 5000, "is no Kubernetes release"),
        ("1.3", "1.29 to 1.37 are"),
        ("1.30-1.38", "of 1.38 is not modelled"),
        ("1.33-1.31", "older release first"),
        ("1.30,1.31", "Name one"),
    ],
)
def test_what_names_no_one_release_is_refused(written, words):
    with pytest.raises(InputError) as refusal:
        parse_release(written)
    assert words in refusal.value.findings[0].message


def test_the_default_schemas_are_the_default_servers():
    assert str(MODELLED_RELEASE) == DEFAULT_RELEASE


def test_work_is_repeated_only_where_it_or_a_part_of_it_could_differ():
    runs = []

    def whole(release):
        runs.append(release.minor)
        return part.at(release) and release.has(Feature.NAME_FORMATS)

    part = ByRelease(lambda release: release.has(Feature.RATCHETING))
    part.at(Release(33))
    results = list(map(ByRelease(whole).at, RELEASES))
    assert results == [each >= Release(35) for each in RELEASES]
    assert runs == [29, 30, 35]
