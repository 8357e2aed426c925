"""Previews equal what each release of controller-gen was recorded to make."""

from copy import deepcopy

import pytest

from schemas.documents import read_documents
from schemas.generators.markers import DEFINITIONS, lookup
from schemas.generators.preview import PreviewOptions
from schemas.generators.releases import VERSIONS
from tests.environment import shared
from tests.generators.go_cases import (
    GO_MOD,
    case_files,
    cases,
    generator_errors,
    options_for,
    ours,
    recorded,
)
from tests.generators.previews import only, preview

EVERY = [(file, name) for file in case_files() for name in cases(file)]
# For each case, the recorded release whose outcome an earlier patch release has.
PATCH_RELEASES = {
    "0.17.2": {"rule-with-optional-old-self": "0.16", "length-of-int-or-string": "0.17"},
}


@pytest.mark.parametrize(("file", "name"), EVERY)
def test_each_release(file, name):
    for release in VERSIONS:
        options, expected = options_for(file, release), recorded(name, release)
        if name == "text-marshaler-of-bytes" and release < "0.17":
            # These describe net.IP by its comment, which the bundled table lacks.
            expected = deepcopy(expected)
            spec = expected[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"][
                "spec"
            ]
            del spec["properties"]["a"]["description"]
            assert only(preview(cases(file)[name], options=options), "description-missing")
        assert ours(cases(file)[name], options) == expected


def test_a_patch_release_is_followed():
    for version, outcomes in PATCH_RELEASES.items():
        for name, like in outcomes.items():
            assert ours(cases("older")[name], PreviewOptions(version)) == recorded(name, like)


@pytest.mark.parametrize(("file", "name"), [each for each in EVERY if "failures" in each[0]])
def test_a_failure_has_a_code_a_line_and_a_partial_crd(file, name):
    result = preview(GO_MOD | cases(file)[name])
    errors = generator_errors(result)
    assert {error.code.name for error in errors} == {name.rpartition("-")[0]}
    assert all(error.file == f"{name}/types.go" and error.line > 6 for error in errors)
    assert len(result.crds) == 1


def test_the_cases_use_every_marker():
    texts = [text for file, name in EVERY for text in cases(file)[name].values()]
    written = {line[line.index("+") :] for t in texts for line in t.splitlines() if "+" in line}
    used = {lookup(text, target) for text in written for target in ("field", "type", "package")}
    assert set(DEFINITIONS) - used == set()


def test_the_free_form_cases():
    folder = shared("cases/go")
    (expected,) = read_documents((folder / "expected.yaml").read_text(), "expected.yaml")
    for name, outcome in expected.value.items():
        options = PreviewOptions("0.21", max_description_length=0)
        result = preview([folder / f"{name}.go"], options=options)
        if outcome["crd"] == "fails":
            assert generator_errors(result), name
        else:
            schema = result.crds[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
            assert schema["properties"]["spec"] == outcome["spec"], name
