"""The rules about harm that need only the schema, on CRDs, Go and Python."""

import json

import pytest
import yaml

from schemas.check.crds import check_crd
from schemas.documents import Document, read_documents
from schemas.findings import has_errors
from schemas.generators.verdicts import judged
from tests.generators.advice.cases import go_file
from tests.generators.previews import preview
from tests.lint.cases import fixed, lint_files
from tests.lint.harm_cases import HARMFUL, SOUND

V = "+kubebuilder:validation:"
IMMUTABLE = f'{V}XValidation:rule="self == oldSelf"'
LAYOUTS = {
    "block": lambda crd: yaml.safe_dump(json.loads(json.dumps(crd))),
    "flow": lambda crd: yaml.safe_dump(json.loads(json.dumps(crd)), default_flow_style=None),
    "json": lambda crd: json.dumps(crd, indent=2),
    "crlf": lambda crd: yaml.safe_dump(json.loads(json.dumps(crd))).replace("\n", "\r\n"),
}


def errors_in(crd):
    return [each for each in check_crd(Document(crd, "")).findings if each.severity == "error"]


@pytest.mark.parametrize("case", HARMFUL, ids=str)
def test_a_harmful_crd_has_one_proved_warning(case):
    (finding,) = lint_files(case.files)
    assert (finding.code.name, finding.severity) == (case.code, "warning")
    assert finding.to_json()["proof"]["object"]["kind"] == "Widget"
    assert errors_in(case.crd) == []


@pytest.mark.parametrize("case", SOUND, ids=str)
def test_a_well_made_crd_has_none(case):
    assert lint_files(case.files) == []
    assert errors_in(case.crd) == []


@pytest.mark.parametrize("case", HARMFUL, ids=str)
def test_a_fix_removes_its_finding_in_any_layout(case):
    results = []
    for layout in LAYOUTS.values():
        files = {"crd.yaml": layout(case.crd)}
        after = fixed(files, lint_files(files)[0])
        results.append(read_documents(after["crd.yaml"], "crd.yaml")[0].value)
    assert lint_files(after) == []
    assert errors_in(results[0]) == []
    assert all(each == results[0] for each in results)


def go(spec="", types="", root="", status=None):
    def struct(name, fields):
        lines = (f"\t// {x}\n" if x[0] == "+" else f"\t{x}\n" for x in fields.splitlines())
        return f"type {name} struct {{\n{''.join(lines)}}}\n\n"

    fields = 'metav1.TypeMeta `json:",inline"`\nmetav1.ObjectMeta `json:"metadata,omitempty"`\n'
    fields += 'Spec Spec `json:"spec"`' + (
        '\nStatus Status `json:"status,omitempty"`' * bool(status)
    )
    markers = "".join(f"// +kubebuilder:{x}\n" for x in ["object:root=true", *root.split()])
    text = markers + struct("Widget", fields) + struct("Spec", spec or 'A string `json:"a"`')
    return {"types.go": go_file(text + (struct("Status", status) if status else "") + types)}


def python(text):
    return {"models.py": f"from pydantic import BaseModel, Field\n\n\n{text}"}


A = 'A string `json:"a,omitempty"`'
WITH_STATUS = "subresource:status"
USER = 'type User struct {\n\tName string `json:"name"`\n}\n'
RETRY = 'type Retry struct {\n\t// +kubebuilder:default=3\n\tN *int32 `json:"n,omitempty"`\n}\n'
SOURCES = [
    ("immutability-escaped", go(f"{IMMUTABLE}\n{A}"), "oldSelf"),
    ("status-without-subresource", go(status=A), "Status Status"),
    ("status-field-required", go(root=WITH_STATUS, status=f'{A}\nB bool `json:"b"`'), "B bool"),
    (
        "status-field-required",
        go(root=WITH_STATUS, status=f'{A}\n+required\nB bool `json:"b"`'),
        "B bool",
    ),
    (
        "conditions-not-map",
        go(root=WITH_STATUS, status='Conditions []metav1.Condition `json:"conditions,omitempty"`'),
        "Conditions",
    ),
    ("list-not-shared", go('Users []User `json:"users"`', USER), "Users"),
    ("pattern-unanchored", go(f"{V}Pattern=`\\d+`\n{A}"), "Pattern"),
    ("pattern-unanchored", go(f'{V}items:Pattern="[a-z]+"\nA []string `json:"a"`'), "Pattern"),
    (
        "pattern-unanchored",
        go('A Name `json:"a"`\nB []Name `json:"b"`', f"// {V}Pattern=a|bc\ntype Name string\n"),
        "Pattern",
    ),
    ("default-never-applied", go('Retry Retry `json:"retry,omitempty"`', RETRY), "Retry Retry"),
    ("column-always-empty", go(root='printcolumn:name=A,type=integer,JSONPath=".spec.a"'), "print"),
    (
        "scale-path-unknown",
        go(
            'Size int32 `json:"size"`',
            root=f"{WITH_STATUS} subresource:scale:specpath=.spec.siez,statuspath=.status.n",
            status='N int32 `json:"n,omitempty"`',
        ),
        "specpath",
    ),
    (
        "scale-path-unknown",
        go(
            'Size *string `json:"size"`',
            root=f"{WITH_STATUS} subresource:scale:specpath=.spec.size,statuspath=.status.n",
            status='N int32 `json:"n,omitempty"`',
        ),
        "specpath",
    ),
    ("no-valid-value", go(f"{V}MinLength=9\n{V}MaxLength=1\n{A}"), "MinLength"),
    (
        "immutability-escaped",
        python(
            f"# +kubebuilder:object:root=true\nclass Widget(BaseModel):\n    spec: 'Spec'\n\n\n"
            f"class Spec(BaseModel):\n    # {IMMUTABLE}\n    a: str | None = None\n"
        ),
        "oldSelf",
    ),
    (
        "pattern-unanchored",
        python('class WidgetSpec(BaseModel):\n    a: str = Field(pattern="[a-z]+")\n'),
        "pattern=",
    ),
    (
        "list-not-shared",
        python(
            "class User(BaseModel):\n    name: str\n\n\n"
            "class WidgetSpec(BaseModel):\n    users: list[User]\n"
        ),
        "users",
    ),
]


def harm_in(files):
    return [each for each in lint_files(files) if each.code.name in {x.code for x in HARMFUL}]


@pytest.mark.parametrize(("code", "files", "words"), SOURCES, ids=[x[0] for x in SOURCES])
def test_source_is_told_at_its_line_and_mended(code, files, words):
    (finding,) = harm_in(files)
    assert finding.code.name == code
    assert finding.proof
    assert words in files[finding.file].split("\n")[finding.line - 1]
    after = fixed(files, finding)
    assert harm_in(after) == []
    assert not has_errors(judged(preview(after)).findings)


@pytest.mark.parametrize(
    "files",
    [
        go('Retry *Retry `json:"retry,omitempty"`', RETRY),
        go('Off *Off `json:"off,omitempty"`', "type Off struct{}\n"),
        go('Pod corev1.PodSpec `json:"pod"`'),
    ],
)
def test_well_made_go_has_no_warning(files):
    assert harm_in(files) == []


@pytest.mark.parametrize(("method", "count"), [("", 1), ("func (*Widget) Hub() {}\n", 0)])
def test_a_kind_with_conversion_code_is_taken_to_have_its_webhook(method, count):
    stored = go(root="storageversion", types=method)["types.go"]
    newer = go(f'{A}\nB string `json:"b"`')["types.go"].replace("package v1", "package v2")
    findings = harm_in({"v1/types.go": stored, "v2/types.go": newer})
    assert [(x.code.name, x.path) for x in findings] == [("version-loses-fields", "spec.b")] * count


def test_the_defaults_of_the_scaffolds_optional_spec_are_a_note():
    files = go('+kubebuilder:default=3\nN *int32 `json:"n,omitempty"`')
    source = files["types.go"].replace('json:"spec"', 'json:"spec,omitempty"')
    (finding,) = harm_in({"types.go": source})
    assert (finding.code.name, finding.severity) == ("default-never-applied", "info")


def test_a_list_with_patch_tags_is_warned_of_once():
    files = go('Users []User `json:"users" patchStrategy:"merge" patchMergeKey:"name"`', USER)
    found = [*preview(files).findings, *lint_files(files)]
    assert [x.code.name for x in found if x.severity == "warning"] == ["patch-marker-ignored"]


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        (go(f"+Optional\n{A}"), "info"),
        (go('+Optional\nA string `json:"a"`'), "warning"),
        (go(f"+Required\n{A}"), "warning"),
        (go(f"{V}type=string\n{A}"), "info"),
        (go(f"{V}type=integer\n{A}"), "warning"),
        (go(types="// +kubebuilder:object:generate:false\n\ntype Store interface{}\n"), "info"),
        (go(types="// +kubebuilder:object:generate:false\ntype Store struct{}\n"), "warning"),
    ],
)
def test_a_misspelt_marker_is_a_warning_only_if_it_would_change_something(files, severity):
    found = preview(files).findings
    assert [x.severity for x in found if x.code.name == "marker-unknown"] == [severity]
