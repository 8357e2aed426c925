import pytest

from explorer.services.known_codes import every_code
from schemas.project_file.comments import comments_in
from schemas.project_file.ignores import Ignore
from scripts.findings_doc import codes_by_area

SAY = "crd-explorer:ignore"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.go", f"A int\n// Doc.\n// +{SAY}=x why\n// +optional\nB int\nC int", [("x", 2, 5)]),
        (
            "a.go",
            f"A int // a\n// +optional\nB int // {SAY} x, y why\nC",
            [("x", 2, 3), ("y", 2, 3)],
        ),
        ("a.go", f'A = `\n// {SAY} x\n`\nB = "// {SAY} x"\n/*\n// {SAY} x */', []),
        ("a.go", f"A int /* {SAY} x*/ // a\nB int", [("x", 1, 1)]),
        ("a.go", f"/* {SAY} x */ A int\nB int", [("x", 1, 1)]),
        ("a.go", f"A int\n/* {SAY} x why */\n// +optional\nB int\nC int", [("x", 2, 4)]),
        ("a.go", f"/*\r\n * Doc.\r\n\r\n * +{SAY}=x\r\n */\r\nA int", [("x", 1, 6)]),
        ("a.go", f'A = "/* {SAY} x */"\n/* B int // {SAY} x */', []),
        ("a.py", f'"""\n# {SAY} x\n"""\na = "#"  # noqa  # {SAY} y\r\n', [("y", 4, 4)]),
        ("a.yaml", f"a: it's  # {SAY} x\nb: '1 # {SAY} y'\nc: d#{SAY} z", [("x", 1, 1)]),
        ("a.yaml", f"- a: |\n\n    # {SAY} x\n  # {SAY} y\n  b: 1", [("y", 4, 5)]),
        ("a.yaml", f"# {SAY}\na: 1", [("", 1, 2)]),
    ],
)
def test_a_comment_covers_its_declaration_and_a_string_is_no_comment(name, text, expected):
    assert [(x.code, x.covers[0], x.covers[-1]) for x in comments_in(name, text)] == expected


@pytest.mark.parametrize(
    ("wanted", "path", "matches"),
    [
        ("spec.a", "spec.a.b", True),
        ("spec.a", "spec.a{}", True),
        ("spec.a", "spec.ab", False),
        ("spec.a", "spec", False),
        ("spec.a[].b", "spec.a[3].b", True),
        ("spec.a[1]", "spec.a[3]", False),
        (".", "spec", False),
        (".", ".", True),
    ],
)
def test_a_path_holds_what_is_below_it(wanted, path, matches):
    assert Ignore("x", "why", "a.toml", 1, path=wanted).is_for("Widget", path) is matches


def test_a_file_is_named_from_the_project_file():
    ignore = Ignore("x", "why", "../crd-explorer.toml", 1, file="deploy")
    assert [ignore.is_for_file(x) for x in ("../deploy/a", "deploy/a", "")] == [True, False, False]


def test_no_code_of_the_engine_is_taken_for_a_misspelt_one():
    areas = codes_by_area()
    theirs = ("The catalog and the server", "The API", "Access")
    declared = {code.name for area in areas if area not in theirs for code in areas[area]}
    assert declared - set(every_code()) == set()
