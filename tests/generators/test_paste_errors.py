"""Source as people save, paste and name it gives the preview, or one finding with the cause."""

import pytest

from schemas.fixes import apply_fix
from tests.generators.previews import code_names, only, preview, schema, struct

GO = "// Package v1 has toys.\npackage v1\n\n" + struct("FooSpec", "Size int", "Tags []string")
PYTHON = "class FooSpec(BaseModel):\n    some_size: int\n    # Said.\n    tags: list[str]\n"
SOURCES = {"types.go": GO, "models.py": PYTHON}
sources = pytest.mark.parametrize("name", SOURCES)


def test_python_with_cr_line_ends_is_previewed_and_fixed():
    saved, clean = {"models.py": PYTHON.replace("\n", "\r")}, {"models.py": PYTHON}
    assert preview(saved).crds == preview(clean).crds

    def fixed(files):
        fixes = [fix for each in preview(files).findings for fix in each.fixes]
        return [apply_fix(files, fix)["models.py"].splitlines() for fix in fixes]

    assert fixed(saved) == fixed(clean) != []


@pytest.mark.parametrize("text", [GO, GO.partition("\n")[2], GO + "\n"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_go_with_cr_line_ends_names_the_cause(text, end):
    files = {"types.go": text.replace("\n", "\r") + end}
    (finding,) = preview(files).findings
    assert "carriage return" in finding.message
    assert preview(apply_fix(files, finding.fixes[0])).crds == preview({"types.go": GO}).crds


@sources
@pytest.mark.parametrize("space", ["\u00a0", "\u2003", "\u3000"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_unusual_spaces_give_one_finding_that_names_them(name, space, newline):
    text = SOURCES[name].replace("\t", "    ").replace("\n", newline)
    files = {name: text.replace("    ", space * 4)}
    (finding,) = preview(files).findings
    assert f"U+{ord(space):04X}" in finding.message
    assert finding.line == (5 if name == "types.go" else 2)
    assert apply_fix(files, finding.fixes[0]) == {name: text}


def test_a_non_breaking_space_in_a_comment_or_a_string_is_text():
    go = GO.replace("\tSize", "\t// In\u00a0cm.\n\tSize") + 'const unit = "\u00a0cm"\n'
    assert schema(preview({"types.go": go}), "spec.size")["description"] == "In\u00a0cm."
    (finding,) = preview({"models.py": "x = '\u00a0'  # \u00a0\ny = (\n"}).findings
    assert "U+00A0" not in finding.message


@pytest.mark.parametrize(
    ("files", "language", "words"),
    [
        ({"types.go": PYTHON}, "go", "This is Python, and it was read as Go"),
        ({"types.go": "from a import b\n"}, None, "This is Python"),
        ({"models.py": GO}, "python", "This is Go, and it was read as Python"),
        ({"models.py": PYTHON}, "go", "This is Python"),
    ],
)
def test_the_other_language_is_named(files, language, words):
    (finding,) = preview(files, language).findings
    assert (finding.code.name, words in finding.message) == ("wrong-language", True)


@pytest.mark.parametrize("other", ["shared", "shared.txt"])
@pytest.mark.parametrize(
    ("name", "main", "shared"),
    [
        ("types.go", struct("FooSpec", "Ref Ref"), struct("Ref", "A int")),
        ("types.go", struct("FooSpec", "Ref Ref"), "type Ref string\n"),
        ("models.py", "class FooSpec:\n    ref: Ref\n", "class Ref:\n    a: int\n"),
    ],
)
def test_a_file_with_no_extension_is_read_by_what_it_says(name, main, shared, other):
    assert preview({name: main, other: shared}).to_json()["passed"]


@pytest.mark.parametrize("other", ["types.go.orig", "notes", "models.py"])
def test_a_file_that_is_not_read_is_named(other):
    result = preview({"types.go": GO, other: GO if "orig" in other else "", "go.mod": "module a"})
    assert only(result, "file-left-out").file == other
    assert "declared-twice" not in code_names(result)
