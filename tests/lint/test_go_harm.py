"""The rules about Go's zero values and about what Go cannot decode."""

from typing import NamedTuple

import pytest

from schemas.apiserver.release import Release
from schemas.documents import write_yaml
from schemas.fixes import apply_fix
from schemas.generators.preview import PreviewOptions
from schemas.generators.verdicts import judged
from schemas.lint.selection import select_rules
from schemas.linting import lint_preview
from schemas.linting.webhooks import Webhooks
from schemas.loaders import InputFile
from tests.generators.advice.cases import go_file
from tests.generators.previews import preview, schema

ZERO, DEFAULT, OMITTED = "zero-value-refused", "zero-becomes-default", "required-field-omitted"
INTEGER, DURATION, QUANTITY = (
    f"{each}-undecodable" for each in ("integer", "duration", "quantity")
)
ROUND_TRIP = "round-trip-refused"
RULES = select_rules([ZERO, DEFAULT, OMITTED, INTEGER, DURATION, QUANTITY, ROUND_TRIP], ["harm"])
V = "+kubebuilder:validation:"
REF = f'type Ref struct {{\n\t// {V}MinLength=1\n\tName string `json:"name"`\n}}\n'


class Case(NamedTuple):
    """A spec with the one field F."""

    code: str | None
    go_type: str
    markers: str = ""
    options: str = ",omitempty"
    types: str = ""
    path: str = "spec.f"
    release: Release | None = None

    @property
    def files(self):
        comments = "".join(f"\t// {each}\n" for each in self.markers.split())
        field = f'{comments}\tF {self.go_type} `json:"f{self.options}"`\n'
        return {"types.go": go_file(f"type Spec struct {{\n{field}}}\n\n{self.types}")}


def struct(name, *lines):
    return f"type {name} struct {{\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"


HARMFUL = {
    "struct": Case(ZERO, "Ref", types=REF),
    "struct_marked": Case(ZERO, "Ref", "+optional", "", REF),
    "struct_inlining": Case(ZERO, "Outer", types=struct("Outer", 'Ref `json:",inline"`') + REF),
    "struct_innermost": Case(
        ZERO, "Outer", types=struct("Outer", 'R Ref `json:"r,omitempty"`') + REF, path="spec.f.r"
    ),
    "struct_nil_list": Case(ZERO, "Outer", types=struct("Outer", 'L []string `json:"l"`')),
    "struct_rule": Case(
        ZERO,
        "Outer",
        f'{V}XValidation:rule="has(self.a)"',
        types=struct("Outer", 'A string `json:"a,omitempty"`'),
    ),
    "struct_duration": Case(ZERO, "metav1.Duration", f"{V}Type=string {V}Enum=1m0s;5m0s"),
    "enum_always_written": Case(ZERO, "string", f"+optional {V}Enum=a;b", ""),
    "default_true": Case(DEFAULT, "bool", "+kubebuilder:default=true"),
    "default_number": Case(DEFAULT, "int64", "+kubebuilder:default=1", ",omitzero"),
    "default_enum": Case(DEFAULT, "string", f'+kubebuilder:default=a {V}Enum=a;""'),
    "required_flag": Case(OMITTED, "bool", "+required"),
    "required_number": Case(OMITTED, "int64", f"{V}Required {V}Minimum=0"),
    "required_text": Case(OMITTED, "string", "+required"),
    "required_list": Case(OMITTED, "[]string", "+required"),
    "small": Case(INTEGER, "int8"),
    "port": Case(INTEGER, "*uint16", f"{V}Minimum=1"),
    "unsigned": Case(INTEGER, "uint32"),
    "unsigned_wide": Case(INTEGER, "uint64", f"{V}Maximum=10"),
    "stepped": Case(INTEGER, "uint8", f"{V}Minimum=0 {V}MultipleOf=10"),
    "int32_unenforced": Case(INTEGER, "int32", release=Release(34)),
    "small_items": Case(INTEGER, "[]int16", path="spec.f[]"),
    "small_named": Case(INTEGER, "Level", types="type Level uint8\n"),
    "duration": Case(DURATION, "*metav1.Duration"),
    "duration_format": Case(DURATION, "metav1.Duration", f"{V}Type=string {V}Format=duration"),
    "duration_days": Case(DURATION, "*metav1.Duration", f"{V}Type=string {V}Pattern=^[0-9]+[hd]$"),
    "quantity": Case(QUANTITY, "*resource.Quantity", f"{V}Schemaless {V}Type=string"),
}
FROZEN = f'{V}XValidation:rule="self==oldSelf"'
HOURS = f"{V}Type=string {V}Pattern=^([0-9]+[smh])+$"


def frozen(code, field, types=""):
    return Case(code, "Outer", FROZEN, "", struct("Outer", field) + types, "spec.f.a")


REWRITTEN = {
    "false_dropped": frozen(ROUND_TRIP, 'A bool `json:"a,omitempty"`'),
    "zero_dropped": frozen(ROUND_TRIP, 'A int32 `json:"a,omitempty"`'),
    "choice_dropped": Case(
        ROUND_TRIP,
        "Outer",
        f'{V}XValidation:rule="has(self.a)"',
        "",
        struct("Outer", f"// {FROZEN}", 'A bool `json:"a,omitempty"`'),
        "spec.f.a",
    ),
    "struct_added": frozen(
        ROUND_TRIP, 'A Inner `json:"a,omitempty"`', struct("Inner", 'B string `json:"b,omitempty"`')
    ),
    "duration_respelt": Case(ROUND_TRIP, "*metav1.Duration", f"{HOURS} {FROZEN}"),
}
WELL_MADE = {
    "frozen_pointer": frozen(None, 'A *bool `json:"a,omitempty"`'),
    "frozen_text": frozen(None, 'A string `json:"a,omitempty"`'),
    "frozen_default": frozen(None, '// +kubebuilder:default=false\n\tA bool `json:"a,omitempty"`'),
    "frozen_while_there": Case(None, "bool", FROZEN),
    "frozen_duration": Case(
        None, "*metav1.Duration", f'{HOURS} {V}XValidation:rule="duration(self)==duration(oldSelf)"'
    ),
    "pointer": Case(None, "*Ref", types=REF),
    "omitzero": Case(None, "Ref", options=",omitzero", types=REF),
    "required_struct": Case(None, "Ref", options="", types=REF),
    "valid_zero": Case(None, "Outer", types=struct("Outer", 'A string `json:"a"`')),
    "time": Case(None, "metav1.Time"),
    "nil_list": Case(None, "[]string", f"+optional {V}MinItems=1", ""),
    "rule_takes_zero": Case(
        None,
        "Outer",
        f'{V}XValidation:rule="!has(self.a)||self.a.size()>1"',
        types=struct("Outer", 'A string `json:"a,omitempty"`'),
    ),
    "own_json": Case(
        None, "Ref", types=REF + "func (Ref) MarshalJSON() ([]byte, error) { return nil, nil }\n"
    ),
    "default_pointer": Case(None, "*bool", "+kubebuilder:default=true"),
    "default_false": Case(None, "bool", "+kubebuilder:default=false"),
    "default_positive": Case(None, "int32", f"+kubebuilder:default=1 {V}Minimum=1"),
    "default_text": Case(None, "string", "+kubebuilder:default=a"),
    "required_pointer": Case(None, "*bool", "+required"),
    "required_filled": Case(None, "string", f"+required {V}MinLength=1"),
    "required_by_rule": Case(None, "string", f'+required {V}XValidation:rule="self.size()>0"'),
    "bounded": Case(None, "uint8", f"{V}Minimum=0 {V}Maximum=255"),
    "listed": Case(None, "uint8", f"{V}Enum=1;2"),
    "bounded_by_rule": Case(None, "uint64", f'{V}XValidation:rule="self>=0"'),
    "bytes": Case(None, "[]byte"),
    "int32": Case(None, "int32"),
    "duration": Case(None, "*metav1.Duration", f"{V}Type=string {V}Pattern=^([0-9]+[smh])+$"),
    "duration_rule": Case(
        None, "*metav1.Duration", f"{V}XValidation:rule=\"duration(self)>duration('0s')\""
    ),
    "quantity": Case(None, "resource.Quantity"),
}


def findings(files, release=None):
    made = preview(files)
    made.kubernetes = (release,) if release else made.kubernetes
    return [each.finding for each in lint_preview(made, RULES).findings]


@pytest.mark.parametrize("case", HARMFUL.values(), ids=HARMFUL)
def test_a_harm_is_proved_once_and_each_fix_ends_it(case):
    (finding,) = findings(case.files, case.release)
    assert (finding.code.name, finding.path) == (case.code, case.path)
    assert finding.proof.outcome == ("refused" if case.code in (ZERO, OMITTED) else "accepted")
    assert finding.fixes
    for fix in finding.fixes:
        mended = apply_fix(case.files, fix)
        assert findings(mended, case.release) == []
        assert [x for x in judged(preview(mended)).findings if x.severity == "error"] == []


@pytest.mark.parametrize("name", REWRITTEN)
def test_an_immutable_value_that_go_rewrites_is_proved_and_mended(name):
    case = REWRITTEN[name]
    (finding,) = findings(case.files)
    assert (finding.code.name, finding.path) == (ROUND_TRIP, case.path)
    assert finding.proof.outcome == "refused"
    if name != "duration_respelt":
        assert findings(apply_fix(case.files, finding.fixes[0])) == []


@pytest.mark.parametrize("case", WELL_MADE.values(), ids=WELL_MADE)
def test_a_well_made_field_gets_no_warning(case):
    assert [x for x in judged(preview(case.files)).findings if x.severity == "error"] == []
    assert findings(case.files) == []


def test_two_days_are_stored_in_a_duration_with_no_pattern():
    (finding,) = findings(HARMFUL["duration"].files)
    assert finding.proof.stored["spec"] == {"f": "2d"}
    assert "cannot decode" in finding.message


def test_an_int32_overflows_only_before_its_format_is_enforced():
    files = WELL_MADE["int32"].files
    assert [each.code.name for each in findings(files, Release(35))] == [INTEGER]
    assert findings(files, Release(36)) == []


def test_what_only_the_controller_writes_and_the_scaffolds_spec_are_left_alone():
    widget = struct(
        "Widget",
        'metav1.TypeMeta `json:",inline"`',
        'metav1.ObjectMeta `json:"metadata,omitempty"`',
        'Spec Ref `json:"spec,omitempty"`',
        'Status Status `json:"status,omitempty"`',
    )
    status = struct("Status", 'N uint8 `json:"n"`', 'D *metav1.Duration `json:"d,omitempty"`')
    source = go_file(f"// +kubebuilder:object:root=true\n{widget}{status}{REF}")
    assert findings({"types.go": source}) == []


def test_the_fields_that_controller_gen_gives_an_embedded_object_meta_are_left_alone():
    template = struct("Template", 'metav1.ObjectMeta `json:"metadata,omitempty"`')
    files = Case(None, "*Template", types=template).files
    made = preview(files, options=PreviewOptions(embedded_metadata=True))
    assert "finalizers" in schema(made, "spec.f.metadata")["properties"]
    assert lint_preview(made, RULES).findings == []


def webhook(name="config/webhook/manifests.yaml", rule=None, **hook):
    matched = {"apiGroups": ["example.com"], "resources": ["widgets"]}
    rules = [matched | {"operations": ["CREATE", "UPDATE"]} | (rule or {})]
    value = {"kind": "ValidatingWebhookConfiguration", "webhooks": [{"rules": rules, **hook}]}
    return InputFile.of(name, write_yaml(value).encode())


@pytest.mark.parametrize(
    ("case", "manifest", "severity"),
    [
        ("duration", webhook(), "info"),
        ("small", webhook(rule={"resources": ["*"], "operations": ["*"]}), "info"),
        ("default_true", webhook(), "warning"),
        ("duration", webhook(failurePolicy="Ignore"), "warning"),
        ("duration", webhook(objectSelector={"matchLabels": {"a": "b"}}), "warning"),
        ("duration", webhook(rule={"operations": ["CREATE"]}), "warning"),
        ("duration", webhook(rule={"resources": ["gadgets"]}), "warning"),
        ("duration", webhook("examples/webhook.yaml"), "warning"),
        ("duration", InputFile.of("config/webhook/manifests.yaml", b"a: ["), "warning"),
    ],
)
def test_what_a_webhook_would_fail_to_decode_first_is_a_note(case, manifest, severity):
    (finding,) = findings(HARMFUL[case].files)
    assert Webhooks([manifest]).softened(finding, ["widgets.example.com"]).severity == severity
