"""Fixes leave the rest of a file as its author would have."""

import pytest

from schemas.fixes import apply_fix
from tests.generators.advice.cases import advice, codes_of

RUNTIME = '"k8s.io/apimachinery/pkg/runtime"'
SPEC = 'type KiteSpec struct {\n\tF %s `json:"f"`\n}\n'


def as_object(text):
    files = {"types.go": text}
    fix = next(fix for each in advice(files) for fix in each.fixes if fix.way == "object")
    return apply_fix(files, fix)["types.go"]


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("", "", "runtime."),
        ("package v1\n\n", f"package v1\n\nimport {RUNTIME}\n\n", "runtime."),
        ('import "fmt"\n', f'import "fmt"\nimport {RUNTIME}\n', "runtime."),
        ('import (\n\t"fmt"\n)\n', f'import (\n\t"fmt"\n\n\t{RUNTIME}\n)\n', "runtime."),
        (f"import kr {RUNTIME}\n", f"import kr {RUNTIME}\n", "kr."),
        (f"import . {RUNTIME}\n", f"import . {RUNTIME}\n", ""),
        ('import "runtime"\n', f'import "runtime"\nimport k8sruntime {RUNTIME}\n', "k8sruntime."),
    ],
)
def test_an_import_is_added_only_where_needed_and_under_a_free_name(before, after, name):
    assert as_object(before + SPEC % "any") == after + SPEC % f"{name}RawExtension"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('import js "encoding/json"\n', f"import {RUNTIME}\n"),
        ('import (\n\tjs "encoding/json"\n)\n', f"import (\n\t{RUNTIME}\n)\n"),
        (f'import (\n\tjs "encoding/json"\n\n\t{RUNTIME}\n)\n', f"import (\n\t{RUNTIME}\n)\n"),
    ],
)
def test_an_import_goes_when_only_a_comment_or_a_string_mentions_it(before, after):
    rest = '\n// Once a js.RawMessage.\nconst old = "js.RawMessage"\n'
    fixed = as_object(before + SPEC % "js.RawMessage" + rest)
    assert fixed == after + SPEC % "runtime.RawExtension" + rest


def test_columns_count_characters():
    text = 'type KiteSpec struct {\n\tGröße any `json:"größe"` // 🪁\n}\n'
    assert as_object(text) == text.replace("any", "runtime.RawExtension")


def test_a_fix_reaches_into_the_file_of_the_key():
    files = {
        "spec.go": "type KiteSpec struct {\n\t// +listType=map\n\t// +listMapKey=id\n"
        '\tTails []Tail `json:"tails"`\n}\n',
        "tail.go": 'type Tail struct {\n\tID string `json:"id,omitempty"`\n}\n',
    }
    (finding,) = advice(files)
    assert (finding.file, finding.line, finding.path) == ("tail.go", 2, "spec.tails[].id")
    assert codes_of(apply_fix(files, finding.fixes[0])) == []


def test_fixes_stop_at_a_limit_and_findings_do_not(monkeypatch):
    monkeypatch.setattr("schemas.generators.advice.review.MAX_LINES_REWRITTEN", 50)
    fields = "".join(f"\tF{n} string\n" for n in range(30))
    note, *findings = advice({"types.go": f"type KiteSpec struct {{\n{fields}}}\n"})
    assert note.code.name == "fixes-withheld"
    assert len(findings) == 30
    assert findings[0].fixes
    assert not findings[-1].fixes
