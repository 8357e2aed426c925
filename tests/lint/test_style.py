"""The rules on style, on CRDs, Go and Python."""

import re
from pathlib import Path

import pytest

from schemas.findings import has_errors
from schemas.fixes import apply_fix
from schemas.generators.verdicts import judged
from schemas.lint.selection import select_rules
from scripts.findings_doc import codes_by_area
from tests.generators.previews import preview
from tests.lint.cases import lint_files
from tests.lint.harm_cases import CONDITIONS, INTEGER, STRING, Case, array, obj, version
from tests.lint.test_harm import WITH_STATUS, A, V, go, python
from tests.lint.test_running import as_yaml

STYLE = {x.CODE.name for x in select_rules(["style"])} - {x.CODE.name for x in select_rules()}
PAGE = Path(__file__).parents[2] / "docs" / "style.md"


def crd(status=None, **fields):
    return Case("style", None, [version(obj(**fields) if fields else None, status)]).files


def model(field, classes=""):
    imports = "from datetime import timedelta\nfrom typing import Literal\n\n"
    return python(f"{imports}{classes}\n\nclass WidgetSpec(BaseModel):\n    {field}\n")


def typed(go_type, *markers, tag="a,omitempty", types=""):
    return go("\n".join([*markers, f'A {go_type} `json:"{tag}"`']), types)


def whole(spec):
    return Case("style", None, [version(spec)]).files


PART = f"type Part struct {{\n\t{A}\n}}\n"
PART_CLASS = "class Part(BaseModel):\n    a: str = ''\n"
MODE = 'type Mode string\n\nconst (\n\tOn Mode = "On"\n\tOff Mode = "Off"\n)\n'
# By code, sources with one such finding each, whose fix has edits.
MENDED = {
    "list-type-missing": [crd(a=array(STRING)), typed("[]string"), model("a: list[str]")],
    "nullable-field": [crd(a=STRING | {"nullable": True}), typed("*string", "+nullable")],
    "enum-missing": [typed("Mode", types=MODE)],
    "integer-size-unusual": [crd(a=INTEGER), typed("int"), typed("*uint16")],
    "max-length-missing": [
        crd(a=STRING | {"minLength": 2000}),
        typed("string"),
        typed("[]string"),
        model("a: str"),
    ],
    "max-items-missing": [
        crd(a=array(STRING)),
        typed("[]string"),
        typed("map[string]string"),
        model("a: list[str]"),
    ],
    "min-length-missing": [whole(obj("a", a=STRING)), typed("string", tag="a"), model("a: str")],
    "default-on-required": [
        whole(obj("a", a=STRING | {"default": "x"})),
        typed("string", "+required", "+kubebuilder:default=x"),
    ],
    "omitempty-missing": [
        typed(each, "+optional", tag="a") for each in ("string", "*string", "[]string")
    ],
    "optional-not-pointer": [typed("int32"), typed("bool")],
    "marker-repeated": [
        typed("string", "+optional", "+optional"),
        model(f"# {V}MinLength=1\n    # {V}MinLength=1\n    a: str"),
    ],
    "description-misnames-field": [
        crd(size=STRING | {"description": "Size is the Size."}),
        go('// +optional\n// Max is a limit.\n// Max it is.\nMax string `json:"most"`'),
    ],
}
BY_HAND = {
    "boolean-field": [crd(a={"type": "boolean"}), typed("*bool"), model("a: bool")],
    "float-field": [crd(a={"type": "number"}), model("a: float")],
    "map-of-objects": [
        crd(a={"type": "object", "additionalProperties": obj(b=STRING)}),
        typed("map[string]Part", types=PART),
        model("a: dict[str, Part]", PART_CLASS),
    ],
    "duration-field": [crd(a=STRING | {"format": "duration"}), typed("*metav1.Duration")],
    "phase-field": [
        crd(obj(phase=STRING)),
        go(root=WITH_STATUS, status='P string `json:"podPhase,omitempty"`'),
    ],
    "name-not-conventional": [
        crd(startTimestamp=STRING),
        typed("string", tag="secretReference"),
        model("nodeReferences: str"),
    ],
    "name-not-camel-case": [crd(max_size=STRING), typed("string", tag="Size"), model("Size: str")],
    "enum-not-pascal-case": [
        crd(a=STRING | {"enum": ["best-effort"]}),
        typed("string", f"{V}Enum=on;off"),
        model("a: Literal['on', 'off']"),
    ],
    "items-all-optional": [
        crd(a=array(obj(b=STRING))),
        typed("[]Part", types=PART),
        model("a: list[Part]", PART_CLASS),
    ],
    "field-undocumented": [crd(a=STRING), typed("string"), model("a: str")],
    "conditions-not-standard": [crd(obj(conditions=CONDITIONS))],
    "subresource-without-status": [
        Case("style", None, [version(subresources={"status": {}})]).files,
        go(root=WITH_STATUS),
    ],
}
UNREMARKED = [
    ("boolean-field", crd(obj(ready={"type": "boolean"}))),
    ("map-of-objects", typed("map[string]string")),
    ("name-not-conventional", crd(preferences=STRING, secretRef=STRING)),
    ("name-not-camel-case", crd(requestTTL=STRING)),
    ("enum-not-pascal-case", crd(a=STRING | {"enum": ["ClientIP", "TCP", "v1", "tls.crt", ""]})),
    ("max-length-missing", typed("*metav1.Duration")),
    ("max-length-missing", typed("corev1.PodSpec")),
    ("max-length-missing", as_yaml(typed("corev1.PodSpec"))),
    ("min-length-missing", whole(obj("a", a=STRING | {"pattern": "^a+$"}))),
    ("min-length-missing", whole(obj("a", a=STRING | {"minLength": 0}))),
    ("items-all-optional", typed("[]corev1.Toleration")),
    ("optional-not-pointer", typed("int32", f"{V}Minimum=1")),
    ("description-misnames-field", crd(size=STRING | {"description": "The size."})),
    ("integer-size-unusual", model("a: int")),
]


def each_case(table):
    return [
        pytest.param(code, files, id=f"{code}-{number}")
        for code, sources in table.items()
        for number, files in enumerate(sources)
    ]


def found(code, files):
    return [each for each in lint_files(files, [code]) if each.code.name == code]


@pytest.mark.parametrize(("code", "files"), each_case(MENDED))
def test_a_note_is_ended_by_its_fix(code, files):
    (finding,) = found(code, files)
    assert (finding.severity, bool(finding.line)) == ("info", True)
    after = apply_fix(files, finding.fixes[0])
    assert found(code, after) == []
    assert "crd.yaml" in after or not has_errors(judged(preview(after)).findings)


@pytest.mark.parametrize(("code", "files"), each_case(BY_HAND))
def test_a_note_says_what_only_the_author_can_do(code, files):
    (finding,) = found(code, files)
    assert (finding.severity, bool(finding.line)) == ("info", True)
    assert [(bool(x.title), x.edits) for x in finding.fixes] == [(True, ())]


@pytest.mark.parametrize(("code", "files"), UNREMARKED, ids=[each[0] for each in UNREMARKED])
def test_what_follows_the_conventions_or_is_not_the_authors_gets_no_note(code, files):
    assert found(code, files) == []


def test_marking_requiredness_changes_no_crd():
    files = go(f'{A}\nB string `json:"b"`')
    before, titles = preview(files).crds, []
    for _ in range(3):
        (fix,) = found("requiredness-unmarked", files)[0].fixes
        files, titles = apply_fix(files, fix), [*titles, fix.title]
    assert titles == ["Add +required", "Add +optional", "Add +required"]
    assert found("requiredness-unmarked", files) == []
    assert preview(files).crds == before


@pytest.mark.parametrize(
    ("name", "better"),
    [("max_size", "maxSize"), ("MAX-SIZE", "maxSize"), ("URLPath", "urlPath"), ("IPs", "ips")],
)
def test_a_name_is_offered_in_camel_case(name, better):
    (finding,) = found("name-not-camel-case", crd(**{name: STRING}))
    assert finding.fixes[0].title.startswith(f"Name it {better},")


@pytest.mark.parametrize("written", [dict, as_yaml])
def test_a_well_made_type_gets_nothing(written):
    files = go(
        f"// image is what runs.\n+required\n{V}MinLength=1\n{V}MaxLength=255\n"
        'Image string `json:"image"`\n'
        f"// replicas is how many run.\n+optional\n{V}Minimum=0\n+kubebuilder:default=1\n"
        'Replicas *int32 `json:"replicas,omitempty"`\n'
        '// pod is how they run.\n+optional\nPod *corev1.Affinity `json:"pod,omitempty"`',
        root=WITH_STATUS,
        status="// conditions are what was seen.\n+optional\n+listType=map\n+listMapKey=type\n"
        f'{V}MaxItems=8\nConditions []metav1.Condition `json:"conditions,omitempty"`',
    )
    source = files["types.go"].replace("\tSpec Spec", "\t// +required\n\tSpec Spec")
    source = source.replace("\tStatus Status", "\t// +optional\n\tStatus Status")
    assert lint_files(written({"types.go": source}), ["style"]) == []


def test_each_rule_has_a_case_and_a_row_in_the_docs():
    assert {*MENDED, *BY_HAND, "requiredness-unmarked"} == STYLE
    rules = PAGE.read_text(encoding="utf-8").split("\n## ")[0]
    assert set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", rules)) == STYLE


def test_each_code_that_the_docs_name_exists():
    known = {code.name for codes in codes_by_area().values() for code in codes}
    named = set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", PAGE.read_text(encoding="utf-8")))
    assert named - known == set()
    assert named > STYLE
