import pytest

from schemas.generators.verdicts import with_verdicts
from tests.generators.previews import code_names, only, preview, struct

BASE = struct("Base", "Name string", "Tags []string")


def embedding(*lines):
    fields = (f'\t{each} `json:",inline"`' if " " not in each else each for each in lines)
    return "type FooSpec struct {\n" + "\n".join(fields) + "\n}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            embedding("Base", 'Own string `json:"name"`') + BASE,
            "FooSpec.Own shadows the embedded Base.Name",
        ),
        (embedding("corev1.EnvVar", 'Own string `json:"name"`'), "the embedded EnvVar.Name"),
        (embedding("Base", "*Other") + BASE + struct("Other", "Name string"), "writes neither"),
    ],
)
def test_both_fields_are_named(text, words):
    finding = only(preview({"types.go": text}), "field-not-serialised")
    assert (words in finding.message, finding.path) == (True, "spec.name")


def test_other_names_are_left_alone():
    text = embedding("Base", 'Own string `json:"own"`') + BASE
    assert "field-not-serialised" not in code_names(preview({"types.go": text}))


def test_no_line_is_printed_twice():
    text = embedding("Base", 'Own []string `json:"tags"`') + BASE
    findings = with_verdicts(preview({"types.go": text})).findings
    lines = [(each.line, each.path, each.message) for each in findings]
    assert len(lines) == len(set(lines))
    assert any(each.severity == "error" for each in findings)
