import pytest

from schemas.generators.gallery import EXAMPLES
from tests.generators.advice.cases import fixes_on_line
from tests.generators.previews import preview

EXPECTED = {
    "go-starter": [],
    "python-starter": [],
    "free-form-map": ["type-interface"],
    "deep-copy": ["deep-copy-fails"],
    "raw-message": ["raw-message-is-base64", "type-conflict"],
    "unstructured": ["content-pruned"],
    "inline-interface": ["inline-loses-data"],
    "yaml-tags": ["json-tag-missing", "json-tag-missing"],
    "patch-markers": ["patch-marker-ignored"],
    "unique-items": ["unique-items-refused"],
    "optional-key": ["list-key-refused"],
    "recursion": ["recursive-type"],
    "misspelt-marker": ["marker-unknown"],
    "enum-override": ["enum-overridden"],
    "nested-metadata": ["nested-metadata-pruned"],
    "python-list": ["patch-marker-ignored"],
}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_shows_its_trap_with_a_fix_and_nothing_else(example):
    result = preview(example.files, example.language)
    assert len(result.crds) == 1
    assert sorted(each.code.name for each in result.findings) == EXPECTED[example.name]
    assert all(fixes_on_line(each, result.findings) and each.path for each in result.findings)


@pytest.mark.parametrize("language", ["go", "python"])
def test_the_first_example_in_a_language_is_sound(language):
    first = next(each for each in EXAMPLES if each.language == language)
    assert EXPECTED[first.name] == []
